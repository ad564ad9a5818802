/* From keys to the slots of their bins, with one copy for each instruction set. */
#ifndef RDX_KEYS_INDEX_KERNELS_H
#define RDX_KEYS_INDEX_KERNELS_H

#include "base/isa.h"

struct rdx_key_range {
    uint64_t lowest, highest;
};

/* Sets index[i] to keys[i] + spread[i] for at least one unsigned key, and returns their range. */
typedef struct rdx_key_range rdx_index_fn(const void *keys, unsigned count, const uint32_t *spread,
                                          uint32_t *restrict index);

struct rdx_index_kernels {
    rdx_index_fn *by_size[sizeof(uint64_t) + 1];
};
RDX_ISA_DECLARE(struct rdx_index_kernels, rdx_index_kernels);

#endif
