/* From a long accumulator to a float. ptx/exact/round.ptx does the same arithmetic on the GPU. */
#ifndef RDX_EXACT_ROUND_H
#define RDX_EXACT_ROUND_H

#include "redux.h"
#include "sum.h"

/* The first 64 bits of a magnitude, the last of them set if any later one is; 0 for a magnitude of zero. */
struct rdx_leading {
    uint64_t bits;
    int exponent; /* of the first */
    bool negative;
};

/* Stores a sum of `terms` terms as an f32 or f64, at any alignment, rounded to nearest even. Without terms it
 * is +0. If `flags` has REDUX_MEAN or REDUX_SQRT, the sum is instead rounded to 53 bits with an exponent of
 * any size, and then divided or its root taken. */
void rdx_exact_round(const struct rdx_exact_sum *sum, uint64_t terms, unsigned flags, redux_type type,
                     void *result);

/* The same for a sum with those leading bits, and with the flags of sum.h in `kinds`. */
void rdx_exact_round_leading(struct rdx_leading x, uint32_t kinds, uint64_t terms, unsigned flags,
                             redux_type type, void *result);

/* Stores the variance, or with REDUX_SQRT the deviation, given the variance times terms^2. It takes
 * REDUX_SAMPLE too. Rounding does not take the result above `most`. */
void rdx_exact_round_spread(struct rdx_leading x, uint64_t terms, unsigned flags, double most,
                            redux_type type, void *result);

/* As rdx_exact_round, for each part of a real or complex result. */
void rdx_exact_round_total(const struct rdx_exact_total *total, unsigned flags, redux_type type,
                           void *result);

#endif
