/* Any reduction in pieces, which may be in different processes. libredux-mpi is built on this.
 *
 * A partial result keeps what a finished one loses: a product's exponent, a norm's scale, a mean's count, an
 * exact sum's every bit. It is plain data, valid wherever the same release runs with the same byte order. */
#ifndef REDUX_PARTIAL_H
#define REDUX_PARTIAL_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct redux_partial {
    uint64_t opaque[144];
} redux_partial;

/* As redux_reduce without REDUX_ASYNC, but leaves a partial result in host memory. n may always be 0. */
REDUX_API redux_status redux_partial_reduce(redux_op op, redux_type type, const void *x, size_t n,
                                            redux_partial *partial, const redux_options *options);

/* Makes `first` stand for its elements followed by those of `second`, whose positions move up accordingly.
 * Both must come from the same operator, type, map and flags. */
REDUX_API redux_status redux_partial_merge(redux_partial *first, const redux_partial *second);

/* Stores the result, in memory of any kind. Of the options, only device, stream and empty count. */
REDUX_API redux_status redux_partial_finish(const redux_partial *partial, void *result,
                                            const redux_options *options);

#ifdef __cplusplus
}
#endif

#endif
