/* What the libFuzzer targets share. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, it cannot be compiled away. */
static inline void insist(int condition)
{
    if (!condition)
        abort();
}

#endif
