/* The long accumulator: a fixed-point number wide enough for 2^64 products of any two f64, so that adding to
 * it never rounds. Everything here needs the default floating-point mode (base/fpmode.h).
 *
 * To sum terms exactly: start from a struct rdx_exact_sum of zeros, one for each thread; add to it with the
 * functions here and in dense.h; merge; and round once with round.h. */
#ifndef RDX_EXACT_SUM_H
#define RDX_EXACT_SUM_H

#include "model/scalar.h"

/* Digit i has weight 2^(RDX_EXACT_BOTTOM + 32 i). */
enum { RDX_EXACT_BOTTOM = -2176, RDX_EXACT_DIGITS = 135, RDX_EXACT_DIGIT_BITS = 32 };

/* What the digits cannot say. The saved form and ptx/exact/ have the same bits. */
enum {
    RDX_EXACT_PLUS_ZERO = 1, /* a total of zero is +0: set by any positive term, and by no term of -0 */
    RDX_EXACT_PLUS_INFINITY = 2,
    RDX_EXACT_MINUS_INFINITY = 4,
    RDX_EXACT_NAN = 8,
    RDX_EXACT_ALL_FLAGS = 15
};

static inline uint32_t rdx_exact_flags_of(double term)
{
    if (isfinite(term))
        return signbit(term) ? 0 : RDX_EXACT_PLUS_ZERO;
    return isnan(term) ? RDX_EXACT_NAN : term > 0 ? RDX_EXACT_PLUS_INFINITY : RDX_EXACT_MINUS_INFINITY;
}

/* A finite f64 is significand * 2^exponent. */
struct rdx_unpacked {
    int64_t significand;
    int exponent;
};

static inline struct rdx_unpacked rdx_exact_unpack(double x)
{
    const uint64_t bits = to_bits_F64(x), one = UINT64_C(1) << FRACTION_F64;
    const int field = (int)(bits >> FRACTION_F64) & (2 * BIAS_F64 + 1);
    const int64_t size = (int64_t)((bits & (one - 1)) | (field ? one : 0)), sign = (int64_t)bits >> 63;
    return (struct rdx_unpacked){(size ^ sign) - sign, field + !field - BIAS_F64 - FRACTION_F64};
}

/* Neighbouring bins, of which the lowest counts in units of 2^unit; see split.h. */
struct rdx_exact_window {
    int unit;
    unsigned bins;
};

struct rdx_exact_sum {
    int64_t digit[RDX_EXACT_DIGITS]; /* the upper halves hold carries that have not been passed on */
    uint32_t flags;
    uint32_t deposits;               /* since the carries were last passed on */
    struct rdx_exact_window hint[2]; /* what suited the latest terms, and the latest products' low halves */
};

/* The real and imaginary parts of a reduction. */
struct rdx_exact_total {
    struct rdx_exact_sum part[2];
    uint64_t terms;
};

/* Adds value * 2^exponent. */
void rdx_exact_add_scaled(struct rdx_exact_sum *sum, int64_t value, int exponent);
void rdx_exact_add(struct rdx_exact_sum *sum, double term);
void rdx_exact_add_product(struct rdx_exact_sum *sum, double a, double b);

/* Passes the carries on: every digit ends in [0, 2^32), but for the last, which has the sign. */
void rdx_exact_carry(struct rdx_exact_sum *sum);

/* Both may be the same. */
void rdx_exact_merge(struct rdx_exact_sum *sum, const struct rdx_exact_sum *other);
void rdx_exact_merge_totals(struct rdx_exact_total *total, const struct rdx_exact_total *other);

#endif
