#include "config.h"

#include "sum.h"

/* A deposit changes a digit by less than 2^32, so two sums with this many can still be added. */
enum { MAX_DEPOSITS = 1 << 29 };

void rdx_exact_carry(struct rdx_exact_sum *sum)
{
    for (unsigned i = 0; i + 1 < RDX_EXACT_DIGITS; i++) {
        sum->digit[i + 1] += sum->digit[i] >> RDX_EXACT_DIGIT_BITS;
        sum->digit[i] &= UINT32_MAX;
    }
    sum->deposits = 1;
}

RDX_INLINE void deposit(struct rdx_exact_sum *sum, int64_t value, int exponent)
{
    const unsigned position = (unsigned)(exponent - RDX_EXACT_BOTTOM),
                   shift = position % RDX_EXACT_DIGIT_BITS;
    int64_t *digit = &sum->digit[position / RDX_EXACT_DIGIT_BITS];
    const int64_t upper = value >> (RDX_EXACT_DIGIT_BITS - shift);
    digit[0] += (uint32_t)value << shift;
    digit[1] += (uint32_t)upper;
    digit[2] += upper >> RDX_EXACT_DIGIT_BITS;
    if (++sum->deposits >= MAX_DEPOSITS)
        rdx_exact_carry(sum);
}

void rdx_exact_add_scaled(struct rdx_exact_sum *sum, int64_t value, int exponent)
{
    deposit(sum, value, exponent);
}

void rdx_exact_add(struct rdx_exact_sum *sum, double term)
{
    sum->flags |= rdx_exact_flags_of(term);
    if (!isfinite(term))
        return;
    const struct rdx_unpacked x = rdx_exact_unpack(term);
    deposit(sum, x.significand, x.exponent);
}

void rdx_exact_add_product(struct rdx_exact_sum *sum, double a, double b)
{
    enum { HALF = 27, LOW_HALF = (1 << HALF) - 1 };
    if (!isfinite(a) || !isfinite(b)) {
        sum->flags |= rdx_exact_flags_of(a * b);
        return;
    }
    const struct rdx_unpacked x = rdx_exact_unpack(a), y = rdx_exact_unpack(b);
    const int64_t x_low = x.significand & LOW_HALF, x_high = x.significand >> HALF;
    const int64_t y_low = y.significand & LOW_HALF, y_high = y.significand >> HALF;
    sum->flags |= !signbit(a) == !signbit(b) ? RDX_EXACT_PLUS_ZERO : 0;
    deposit(sum, x_low * y_low, x.exponent + y.exponent);
    deposit(sum, x_low * y_high + x_high * y_low, x.exponent + y.exponent + HALF);
    deposit(sum, x_high * y_high, x.exponent + y.exponent + 2 * HALF);
}

void rdx_exact_merge(struct rdx_exact_sum *sum, const struct rdx_exact_sum *other)
{
    for (unsigned i = 0; i < RDX_EXACT_DIGITS; i++)
        sum->digit[i] += other->digit[i];
    sum->flags |= other->flags;
    if ((sum->deposits += other->deposits) >= MAX_DEPOSITS)
        rdx_exact_carry(sum);
}

void rdx_exact_merge_totals(struct rdx_exact_total *total, const struct rdx_exact_total *other)
{
    rdx_exact_merge(&total->part[0], &other->part[0]);
    rdx_exact_merge(&total->part[1], &other->part[1]);
    total->terms += other->terms;
}
