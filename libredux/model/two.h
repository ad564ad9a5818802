/* A number as the sum of two f64, and its rounding, without branches. */
#ifndef RDX_MODEL_TWO_H
#define RDX_MODEL_TWO_H

#include "recipe.h"
#include "scalar.h"

/* A total, and what rounding has left out of it. */
struct rdx_two {
    double sum, lost;
};

RDX_INLINE struct rdx_two rdx_add_two(double a, double b)
{
    const double sum = a + b, taken = sum - a;
    return (struct rdx_two){sum, (a - (sum - taken)) + (b - taken)};
}

/* An inexact total becomes its neighbour with an odd last bit, which any coarser rounding treats as it would
 * the exact one. */
RDX_INLINE double rdx_to_odd(struct rdx_two x)
{
    const uint64_t bits = to_bits_F64(x.sum), inexact = x.lost != 0;
    return from_bits_F64((bits - ((bits ^ to_bits_F64(x.lost)) >> 63 & inexact)) | inexact);
}

/* The total of a state of RDX_FOLD_PAIR, ready to be an f32 if `single`; or NaN if it has failed. */
RDX_INLINE double rdx_round_pair(double high, double low, bool single)
{
    const struct rdx_two total = rdx_add_two(high, low == 0 ? -0.0 : low);
    const double value = single ? rdx_to_odd(total) : total.sum;
    return isnan(total.sum) ? NAN : value;
}

/* Whether that is the result, for any output with terms. */
static inline bool rdx_is_plain_pair(const struct rdx_recipe *r)
{
    return r->fold->kind == RDX_FOLD_PAIR && !(r->flags & (REDUX_MEAN | REDUX_SQRT | REDUX_SKIP_NAN));
}

RDX_INLINE void rdx_store_pair(void *results, size_t i, double high, double low, bool single)
{
    if (single)
        ((float *)results)[i] = (float)rdx_round_pair(high, low, true);
    else
        ((double *)results)[i] = rdx_round_pair(high, low, false);
}

#endif
