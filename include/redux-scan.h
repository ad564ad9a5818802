/* Scans: one result for each element, from the terms up to it. redux.h includes this file.
 *
 * results[i] is the reduction of terms 0 to i, or with REDUX_EXCLUSIVE of those before i. A result without
 * terms is options->empty, or else the operator's identity. The operator must have one, and the flags may not
 * include REDUX_MEAN, REDUX_SQRT or REDUX_EXACT.
 *
 * `results` has room for n results (see redux_result_type), and is aligned for their type. It may be x
 * itself, if the stride is 1 and a result has the size of an element. Otherwise it overlaps no input. */
#ifndef REDUX_SCAN_H
#define REDUX_SCAN_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

REDUX_API redux_status redux_scan(redux_op op, redux_type type, const void *x, size_t n, void *results,
                                  const redux_options *options);

/* Starts again at each of the count + 1 offsets, which are as for redux_reduce_by_offsets. Any elements
 * before the first offset, or from the last one on, are segments too. */
REDUX_API redux_status redux_scan_by_offsets(redux_op op, redux_type type, const void *x, size_t n,
                                             redux_type offset_type, const void *offsets, size_t count,
                                             void *results, const redux_options *options);

/* Starts again after every `length` elements. */
REDUX_API redux_status redux_scan_by_length(redux_op op, redux_type type, const void *x, size_t n,
                                            size_t length, void *results, const redux_options *options);

#ifdef __cplusplus
}
#endif

#endif
