/* From a long accumulator to a float. ptx/exact/round.ptx does the same arithmetic on the GPU. */
#ifndef RDX_EXACT_ROUND_H
#define RDX_EXACT_ROUND_H

#include "redux.h"
#include "sum.h"

/* Stores a sum of `terms` terms as an f32 or f64, at any alignment, rounded to nearest even. Without terms it
 * is +0. If `flags` has REDUX_MEAN or REDUX_SQRT, the sum is instead rounded to 53 bits with an exponent of
 * any size, and then divided or its root taken. */
void rdx_exact_round(const struct rdx_exact_sum *sum, uint64_t terms, unsigned flags, redux_type type,
                     void *result);

/* The same for each part of a real or complex result. */
void rdx_exact_round_total(const struct rdx_exact_total *total, unsigned flags, redux_type type,
                           void *result);

#endif
