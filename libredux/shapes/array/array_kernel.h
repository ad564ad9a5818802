/* Which parts of ptx/array.ptx suit a recipe and a layout, and what launching them takes. */
#ifndef RDX_ARRAY_ARRAY_KERNEL_H
#define RDX_ARRAY_ARRAY_KERNEL_H

#include "cuda/bind.h"
#include "cuda/module.h"

struct rdx_array_kernel {
    const struct rdx_recipe *recipe;
    enum rdx_layout layout;
    /* The kernel makes its own later passes (ptx/range.ptx). A blocking call launches them from the host, and
     * so need not compile that code. */
    bool revises;
};

/* The result points at *kind. */
struct rdx_module_source rdx_array_module(const struct rdx_array_kernel *kind);

/* How many leaves of ptx/grid.ptx's tree n elements make. */
uint64_t rdx_array_leaves(struct rdx_array_kernel kind, uint64_t n);

/* The unrollings that the module has: powers of two, ORed together. */
unsigned rdx_array_unrollings(struct rdx_array_kernel kind);

/* Bytes of shared memory for each warp to stage narrow elements in, or 0 if they are loaded directly. */
unsigned rdx_array_shared_per_warp(struct rdx_array_kernel kind);

#endif
