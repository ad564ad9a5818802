/* The CPU's inner loops, as tables with one copy for each instruction set. Most handle at most a tile. */
#ifndef RDX_CPU_KERNELS_H
#define RDX_CPU_KERNELS_H

#include "base/isa.h"
#include "model/tables.h"

/* Reads elements `step` bytes apart, at any alignment, into a dense array of the work type. */
typedef void rdx_widen_fn(const char *from, ptrdiff_t step, unsigned count, void *restrict work);
/* From dense arrays of the work type to dense terms. */
typedef void rdx_map_fn(const void *x, const void *y, unsigned count, void *restrict terms);

struct rdx_term_kernels {
    rdx_widen_fn *widen[RDX_TYPES][RDX_TYPES]; /* by element and work type */
    rdx_map_fn *map[RDX_MAPS][RDX_TYPES];      /* by work type */
};
RDX_ISA_DECLARE(struct rdx_term_kernels, rdx_term_kernels);

/* Leaves the state of dense terms, of which the first has the given position. */
typedef void rdx_fold_fn(const void *terms, unsigned count, uint64_t position, struct rdx_state *state);

struct rdx_fold_kernels {
    /* By kind, term type, and whether NaN is skipped. */
    rdx_fold_fn *tile[RDX_FOLD_KINDS][RDX_TYPES][2];     /* in tile order */
    rdx_fold_fn *in_order[RDX_FOLD_KINDS][RDX_TYPES][2]; /* left to right */
};
RDX_ISA_DECLARE(struct rdx_fold_kernels, rdx_fold_kernels);

/* Leaves the state of dense, aligned elements, with positions that count from 0. Returns false for rare data
 * that needs the general kernels. */
typedef bool rdx_fused_fn(const void *x, const void *y, unsigned count, struct rdx_state *state);

enum { RDX_FUSED_MOST = 64 * RDX_TILE };

struct rdx_fused {
    rdx_fused_fn *run;      /* up to RDX_FUSED_MOST elements, in tile order */
    rdx_fused_fn *in_order; /* left to right */
};

struct rdx_fused_kernels {
    /* By fold, map, element type, and whether f32 is widened to f64. NULL where there is none. */
    const struct rdx_fused *of[RDX_FOLD_KINDS][RDX_MAPS][RDX_TYPES][2];
};
RDX_ISA_DECLARE(struct rdx_fused_kernels, rdx_fused_kernels);

#endif
