/* The CPU's unit of work: one tile of terms for each output of a strip, which is a run of neighbours in the
 * innermost loop of the outputs. Every way to walk it gives the same bits. */
#ifndef RDX_AXES_STRIP_H
#define RDX_AXES_STRIP_H

#include "axes.h"
#include "bank.h"
#include "cpu/source.h"

struct rdx_strip {
    struct rdx_cursor first; /* among the outputs */
    size_t count;
};

struct rdx_strip_walk {
    const struct rdx_axes *axes;
    const struct rdx_bank_loops *loops;
    rdx_row_sums_fn *row_sums; /* NULL unless the fold has one */
    struct rdx_source source;  /* steps along the terms or across the outputs, as suits `tile` */
    size_t width;              /* the most outputs in a strip */
    size_t room;               /* the states that `tile` needs */
    /* Leaves the state of `count` terms from `start` on for each output, at the front of the bank. */
    void (*tile)(const struct rdx_strip_walk *walk, const struct rdx_strip *strip, uint64_t start,
                 unsigned count, const struct rdx_bank *bank);
};

/* Chooses the walk that follows memory best. */
void rdx_strip_walk_init(struct rdx_strip_walk *walk, const struct rdx_axes *axes);

#endif
