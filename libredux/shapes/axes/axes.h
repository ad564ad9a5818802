/* A checked reduction along axes, as plain data. Its axes fall into two nests of loops: one over the outputs,
 * and one over each output's terms. */
#ifndef RDX_AXES_AXES_H
#define RDX_AXES_AXES_H

#include "model/problem.h"

/* The arrays that a loop steps through. */
enum { RDX_X, RDX_Y, RDX_OUT, RDX_STEPPED };

struct rdx_dimension {
    uint64_t extent;
    ptrdiff_t step[RDX_STEPPED]; /* in bytes; 0 for an array that is not read */
};

/* At least one loop, innermost first. Only a lone one can have an extent below 2, and neighbours that could
 * be one loop are. */
struct rdx_nest {
    unsigned depth;
    uint64_t count; /* the product of the extents */
    struct rdx_dimension loop[REDUX_MAX_RANK];
};

struct rdx_axes {
    /* x and y are the first output's first term, with the innermost step of `terms`; n counts all terms. */
    struct rdx_problem problem;
    struct rdx_nest terms;   /* in row-major order, if that fixes the bits */
    struct rdx_nest outputs; /* in the order of x's memory, which cannot affect the bits */
    char *result;
};

/* The arguments of redux_reduce_axes that describe the arrays. */
struct rdx_axes_call {
    const void *x;
    unsigned rank;
    const size_t *shape;
    const ptrdiff_t *strides, *y_strides;
    unsigned axes;
    void *result;
};

/* Checks the call and fills in the rest of `axes`, whose problem has been through rdx_problem_init. */
redux_status rdx_axes_set_arrays(struct rdx_axes *axes, const struct rdx_axes_call *call);

/* Describes the memory of x, y and the result. That of y is empty unless it is read. */
void rdx_axes_arrays(const struct rdx_axes *axes, struct rdx_array arrays[RDX_STEPPED]);

/* A position in a nest: how far it lies into each array, and how many turns of the innermost loop remain. */
struct rdx_cursor {
    ptrdiff_t offset[RDX_STEPPED];
    uint64_t left;
};

static inline struct rdx_cursor rdx_nest_seek(const struct rdx_nest *nest, uint64_t index)
{
    struct rdx_cursor cursor = {0};
    for (unsigned d = 0; d < nest->depth; d++) {
        const struct rdx_dimension *loop = &nest->loop[d];
        const uint64_t outer = index < loop->extent ? 0 : index / RDX_MAX(loop->extent, 1);
        const uint64_t turn = index - outer * loop->extent;
        for (unsigned a = 0; a < RDX_STEPPED; a++)
            cursor.offset[a] += (ptrdiff_t)turn * loop->step[a];
        if (d == 0)
            cursor.left = loop->extent - turn;
        index = outer;
    }
    return cursor;
}

/* How far one turn of a loop moves through x; a loop that stays put is measured in y, or counts as far. */
static inline uint64_t rdx_stride_length(const struct rdx_dimension *loop)
{
    const ptrdiff_t step = loop->step[RDX_X] ? loop->step[RDX_X] : loop->step[RDX_Y];
    return step == 0 ? UINT64_MAX : (uint64_t)(step < 0 ? -step : step);
}

/* Whether neighbouring outputs' elements lie closer than neighbouring terms do, as in sums of columns. */
static inline bool rdx_outputs_are_closer(const struct rdx_axes *axes)
{
    return rdx_stride_length(axes->outputs.loop) < rdx_stride_length(axes->terms.loop);
}

/* Whether `outer` takes up in x and y just where `inner` leaves off. */
static inline bool rdx_continues(const struct rdx_dimension *inner, const struct rdx_dimension *outer)
{
    return outer->step[RDX_X] == inner->step[RDX_X] * (ptrdiff_t)inner->extent &&
           outer->step[RDX_Y] == inner->step[RDX_Y] * (ptrdiff_t)inner->extent;
}

#endif
