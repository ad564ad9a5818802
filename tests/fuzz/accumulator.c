/* The input is a saved accumulator, tried as it is and then with the right checksum. One that loads can be
 * rounded, merged, and saved to bytes that load again. */
#include "config.h"

#include "base/hash.h"
#include "fuzz.h"
#include "redux.h"

#include <string.h>

enum { CHECKSUM_AT = REDUX_EXACT_SAVED_SIZE - 8, MERGES = 70 };

static void use(redux_exact *sum)
{
    static const redux_type types[] = {REDUX_F32, REDUX_F64, REDUX_C32, REDUX_C64};
    unsigned char saved[REDUX_EXACT_SAVED_SIZE];
    double result[2];
    for (unsigned i = 0; i < 16; i++)
        redux_exact_round(sum, types[i % 4], (i & 4 ? REDUX_MEAN : 0) | (i & 8 ? REDUX_SQRT : 0), result);
    insist(redux_exact_save(sum, saved, sizeof saved) == REDUX_OK);
    insist(redux_exact_load(sum, saved, sizeof saved) == REDUX_OK);
}

static void try_bytes(const void *bytes, size_t size)
{
    redux_exact *sum;
    insist(redux_exact_create(&sum) == REDUX_OK);
    if (redux_exact_load(sum, bytes, size) == REDUX_OK) {
        use(sum);
        for (unsigned i = 0; i < MERGES; i++)
            redux_exact_merge(sum, sum);
        use(sum);
    } else {
        insist(redux_exact_count(sum) == 0);
    }
    redux_exact_destroy(sum);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unsigned char sealed[REDUX_EXACT_SAVED_SIZE] = {0};
    try_bytes(data, size);
    memcpy(sealed, data, size < CHECKSUM_AT ? size : CHECKSUM_AT);
    const uint64_t checksum = rdx_hash(sealed, CHECKSUM_AT);
    for (unsigned i = 0; i < 8; i++)
        sealed[CHECKSUM_AT + i] = (unsigned char)(checksum >> 8 * i);
    try_bytes(sealed, sizeof sealed);
    return 0;
}
