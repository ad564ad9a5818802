/* A source is the CPU's plan for a recipe and its operands: the kernels that turn any run of elements into
 * terms, and those into a state. Every shape reads through one. */
#ifndef RDX_CPU_SOURCE_H
#define RDX_CPU_SOURCE_H

#include "kernels.h"
#include "model/problem.h"

#include <stdalign.h>

struct rdx_source {
    const struct rdx_recipe *recipe;
    struct rdx_operand x, y;
    rdx_widen_fn *widen;
    bool x_ready, y_ready; /* already dense and of the work type */
    rdx_map_fn *map;
    rdx_fold_fn *tile, *in_order;
    rdx_fused_fn *fused;            /* for a tile of the work type */
    const struct rdx_fused *direct; /* for the operands as they lie in memory */
};

/* Room for a tile's worth of the widest type, at each stage. */
struct rdx_term_buffers {
    alignas(64) double x[2 * RDX_TILE], y[2 * RDX_TILE], terms[2 * RDX_TILE];
};

void rdx_source_init(struct rdx_source *source, const struct rdx_recipe *recipe, struct rdx_operand x,
                     struct rdx_operand y);

/* Dense terms for at most a tile of elements from `first` on. They may lie in the buffers or in x itself. */
const void *rdx_source_terms(const struct rdx_source *source, uint64_t first, unsigned count,
                             struct rdx_term_buffers *buffers);

/* The state of at most a tile of elements from `first` on, in tile order or left to right. */
void rdx_source_tile(const struct rdx_source *source, uint64_t first, unsigned count, uint64_t position,
                     struct rdx_state *state);
void rdx_source_in_order(const struct rdx_source *source, uint64_t first, unsigned count, uint64_t position,
                         struct rdx_state *state);

/* The same by one of the kernels in source->direct, for as many elements as it takes. It may decline. */
bool rdx_source_direct(const struct rdx_source *source, rdx_fused_fn *kernel, uint64_t first, unsigned count,
                       uint64_t position, struct rdx_state *state);

/* A rough time for n elements on one core. It is a whole number, so planning raises no inexact flag. */
double rdx_source_ns(const struct rdx_source *source, uint64_t n);

#endif
