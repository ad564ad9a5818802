/* Histograms, and reductions by keys that come in any order. Include redux.h, which includes this.
 *
 * Keys are consecutive integers of any one type, each from 0 to bins - 1; bins is at most 2^31. Any other key
 * gives REDUX_ERROR_DATA, through options->status if the call is asynchronous, and no output is written.
 * Keys and outputs must be aligned as their types are. Each array may be in any kind of memory. */
#ifndef REDUX_KEYS_H
#define REDUX_KEYS_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets counts[k] to how many of the n keys are k. The options take no map, stride or flag but REDUX_ASYNC. */
REDUX_API redux_status redux_histogram(redux_type key_type, const void *keys, size_t n, uint64_t *counts,
                                       size_t bins, const redux_options *options);

/* Sets results[k] to the reduction of the elements x[i] for which keys[i] is k. Positions count from x[0]. A
 * bin without terms gets options->empty, or else the identity, position -1, or a mean of NaN.
 * Float sums are correctly rounded, and every result has the same bits on every device. */
REDUX_API redux_status redux_reduce_keys(redux_op op, redux_type type, const void *x, redux_type key_type,
                                         const void *keys, size_t n, void *results, size_t bins,
                                         const redux_options *options);

#ifdef __cplusplus
}
#endif

#endif
