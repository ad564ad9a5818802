/* Reductions along the axes of a strided array. Included by redux.h; docs/axes.md is the manual. */
#ifndef REDUX_AXES_H
#define REDUX_AXES_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { REDUX_MAX_RANK = 8 };

/* The member of a set of axes that stands for axis d; join several with |. */
#define REDUX_AXIS(d) (1U << (d))

/* Reduces the set `axes` of an array whose `rank` extents are in `shape`.
 *
 * Element (i, j, ...) is x[i * strides[0] + j * strides[1] + ...]. A stride may be negative, or zero to
 * repeat elements; NULL stands for a dense row-major array. `y_strides` says the same of options->y, if the
 * map reads it. options->stride and options->y_stride must be left at zero.
 *
 * `result` is a dense row-major array over the other axes, aligned for its type, outside the span of the
 * inputs. Each output has the bits that redux_reduce gives for its elements in row-major order, and positions
 * count in that order. A position is options->empty, or else -1, where every term is a skipped NaN. */
REDUX_API redux_status redux_reduce_axes(redux_op op, redux_type type, const void *x, unsigned rank,
                                         const size_t *shape, const ptrdiff_t *strides,
                                         const ptrdiff_t *y_strides, unsigned axes, void *result,
                                         const redux_options *options);

#ifdef __cplusplus
}
#endif

#endif
