#include "config.h"

#include "index_kernels.h"

#define INDEX(bits)                                                                                          \
    static struct rdx_key_range index_##bits(const void *from, unsigned count, const uint32_t *spread,       \
                                             uint32_t *restrict index)                                       \
    {                                                                                                        \
        const uint##bits##_t *keys = from;                                                                   \
        uint##bits##_t lowest = UINT##bits##_MAX, highest = 0;                                               \
        for (size_t i = 0; i < count; i++) {                                                                 \
            lowest = keys[i] < lowest ? keys[i] : lowest;                                                    \
            highest = keys[i] > highest ? keys[i] : highest;                                                 \
            index[i] = (uint32_t)keys[i] + spread[i];                                                        \
        }                                                                                                    \
        return (struct rdx_key_range){lowest, highest};                                                      \
    }
INDEX(8)
INDEX(16)
INDEX(32)
INDEX(64)

const struct rdx_index_kernels RDX_ISA_NAME(rdx_index_kernels) = {
    {[1] = index_8, [2] = index_16, [4] = index_32, [8] = index_64}};
