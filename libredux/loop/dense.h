/* A loop whose sections are dense: see redux/dense.h. One copy starts from the sections' own values. Several
 * start from nothing, and are folded by halves before they join those values. */
#ifndef RDX_LOOP_DENSE_H
#define RDX_LOOP_DENSE_H

#include "loop.h"

struct rdx_dense_shape {
    struct redux_runs each;
    uint64_t width, runs, copies;
};

static inline bool rdx_is_dense(const struct redux_loop *loop)
{
    return loop->redux_traits & REDUX_DENSE;
}

/* It fixes the bits, and depends only on the loop's size. */
struct rdx_dense_shape rdx_dense_shape_of(const struct rdx_run *run);

/* Of `count` copies, those from this one on are merged into the first ones. */
static inline uint64_t rdx_dense_half(uint64_t count)
{
    return (count + 1) / 2;
}

/* As rdx_loop_cpu, unless the walk is serial. */
redux_status rdx_dense_on_cpu(struct rdx_run *run, union redux_word *state);

#endif
