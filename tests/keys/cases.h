/* Keys for the tests to use. */
#ifndef TEST_KEYS_CASES_H
#define TEST_KEYS_CASES_H

#include "gpu.h"
#include "reference.h"
#include "tap.h"

#include <stdlib.h>
#include <string.h>

enum { POISON = 0xff };

enum pattern {
    KEYS_UNIFORM,
    KEYS_SAME,   /* all in the last bin */
    KEYS_RUNS,   /* of several hundred equal keys */
    KEYS_SKEWED, /* half of them in three bins */
    KEY_PATTERNS
};

/* Zeroed. */
static inline void *allocate(size_t bytes)
{
    void *memory = calloc(bytes + 1, 1);
    if (!memory)
        abort();
    return memory;
}

static inline size_t reachable_bins(redux_type key_type, size_t bins)
{
    const size_t bits = 8 * redux_type_size(key_type) - is_signed(key_type);
    return bits < 31 && bins >> bits ? (size_t)1 << bits : bins;
}

static inline uint32_t *choose_bins(enum pattern pattern, size_t n, size_t bins, uint64_t *seed)
{
    uint32_t *bin_of = allocate(n * sizeof *bin_of);
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = tap_random(seed), any = (bits >> 16) % bins;
        if (pattern == KEYS_RUNS && i > 0 && bits % 700 != 0)
            bin_of[i] = bin_of[i - 1];
        else if (pattern == KEYS_SKEWED && bits & 1)
            bin_of[i] = (uint32_t)(any % 3 * (bins - 1) / 2);
        else
            bin_of[i] = (uint32_t)(pattern == KEYS_SAME ? bins - 1 : any);
    }
    return bin_of;
}

static inline void set_key(redux_type key_type, void *keys, size_t i, int64_t key)
{
    switch (redux_type_size(key_type)) {
    case 1: ((int8_t *)keys)[i] = (int8_t)key; break;
    case 2: ((int16_t *)keys)[i] = (int16_t)key; break;
    case 4: ((int32_t *)keys)[i] = (int32_t)key; break;
    default: ((int64_t *)keys)[i] = key;
    }
}

static inline void *keys_of(redux_type key_type, const uint32_t *bin_of, size_t n)
{
    void *keys = allocate(n * redux_type_size(key_type));
    for (size_t i = 0; i < n; i++)
        set_key(key_type, keys, i, bin_of[i]);
    return keys;
}

#endif
