/* Reductions of consecutive segments of an array, one result for each. redux.h includes this file.
 *
 * A segment's result has the very bits that redux_reduce gives for its elements alone, and positions count
 * from its first element. An empty segment gets options->empty, or else the operator's identity, position -1,
 * or NaN for a mean or variance.
 *
 * `results` has room for one result for each segment (see redux_result_type), and overlaps no input. It and
 * the offsets or parents must be aligned for their types, which for the latter are REDUX_I32, REDUX_U32,
 * REDUX_I64 or REDUX_U64. Offsets or parents that decrease or are out of range give REDUX_ERROR_DATA, and no
 * result is stored; an asynchronous call reports that through options->status.
 */
#ifndef REDUX_SEGMENTS_H
#define REDUX_SEGMENTS_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Segment s, of `count`, has the elements from offsets[s] up to offsets[s + 1]. The count + 1 offsets lie
 * from 0 to n, and need not start at the one or end at the other. */
REDUX_API redux_status redux_reduce_by_offsets(redux_op op, redux_type type, const void *x, size_t n,
                                               redux_type offset_type, const void *offsets, size_t count,
                                               void *results, const redux_options *options);

/* Each segment has `length` elements, except that the last has what is left: there are n / length, rounded
 * up. */
REDUX_API redux_status redux_reduce_by_length(redux_op op, redux_type type, const void *x, size_t n,
                                              size_t length, void *results, const redux_options *options);

/* Element i belongs to segment parents[i], of `count`. The n parents are sorted. */
REDUX_API redux_status redux_reduce_by_parents(redux_op op, redux_type type, const void *x, size_t n,
                                               redux_type parent_type, const void *parents, size_t count,
                                               void *results, const redux_options *options);

#ifdef __cplusplus
}
#endif

#endif
