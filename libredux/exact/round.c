#include "config.h"

#include "model/scalar.h"
#include "model/tables.h"
#include "round.h"

#define TOP_BIT (UINT64_C(1) << 63)

/* Most digits are zero, and are passed over several at a time. */
enum { SKIPPED = 5 };
_Static_assert(RDX_EXACT_DIGITS % SKIPPED == 0, "the digits divide evenly");

static bool are_zero(const int64_t digit[SKIPPED])
{
    return (digit[0] | digit[1] | digit[2] | digit[3] | digit[4]) == 0;
}

static struct rdx_leading leading_bits(const struct rdx_exact_sum *sum)
{
    int first = 0, end = RDX_EXACT_DIGITS, place = 0;
    while (first < end && are_zero(&sum->digit[first]))
        first += SKIPPED;
    while (first < end && are_zero(&sum->digit[end - SKIPPED]))
        end -= SKIPPED;
    int64_t carry = 0;
    for (int i = first; i < end; i++)
        carry = (carry + sum->digit[i]) >> RDX_EXACT_DIGIT_BITS;
    const bool negative = carry < 0;

    /* Going up, `recent` has the last two digits, and `older` all before them, merged. */
    uint64_t recent = 0, next = 0;
    uint32_t older = 0, top = 0, rest = 0;
    carry = 0;
    for (int i = first; i < end || carry != 0; i++) {
        if (i < end)
            carry += negative ? -sum->digit[i] : sum->digit[i];
        const uint32_t digit = (uint32_t)carry;
        carry >>= RDX_EXACT_DIGIT_BITS;
        if (digit != 0) {
            top = digit;
            next = recent;
            rest = older;
            place = i;
        }
        older |= (uint32_t)recent;
        recent = (uint64_t)digit << 32 | recent >> 32;
    }
    if (top == 0)
        return (struct rdx_leading){0};
    const int zeros = __builtin_clz(top);
    const bool inexact = rest != 0 || next << (32 + zeros) != 0;
    return (struct rdx_leading){(uint64_t)top << (32 + zeros) | next >> (32 - zeros) | inexact,
                                RDX_EXACT_BOTTOM + RDX_EXACT_DIGIT_BITS * place + 31 - zeros, negative};
}

/* The bits of the nearest magnitude in a format. A carry out of the fraction rightly raises the exponent. */
static uint64_t nearest(struct rdx_leading x, int fraction, int bias)
{
    const int field = x.exponent + bias, dropped = 63 - fraction + RDX_MAX(1 - field, 0);
    if (field > 2 * bias)
        return (uint64_t)(2 * bias + 1) << fraction;
    if (dropped > 64)
        return 0;
    const uint64_t kept = dropped == 64 ? 0 : x.bits >> dropped, rest = x.bits << (64 - dropped);
    return ((uint64_t)RDX_MAX(field - 1, 0) << fraction) + kept + ((rest | (kept & 1)) > TOP_BIT);
}

static double rounded_once(struct rdx_leading x, redux_type type)
{
    const double size = type == REDUX_F32 ? from_bits_F32((uint32_t)nearest(x, FRACTION_F32, BIAS_F32))
                                          : from_bits_F64(nearest(x, FRACTION_F64, BIAS_F64));
    return x.negative ? -size : size;
}

/* The mean or root of value * 2^exponent, which need not be in range itself. */
static double derived(double value, int exponent, uint64_t terms, unsigned flags)
{
    if (flags & REDUX_MEAN)
        value /= (double)terms;
    if (flags & REDUX_SQRT) {
        value = sqrt(exponent & 1 ? value + value : value);
        exponent >>= 1;
    }
    return scale_F64(value, exponent);
}

static double non_finite(uint32_t flags)
{
    const uint32_t kinds = flags & ~(uint32_t)RDX_EXACT_PLUS_ZERO;
    return kinds == RDX_EXACT_PLUS_INFINITY ? INFINITY : kinds == RDX_EXACT_MINUS_INFINITY ? -INFINITY : NAN;
}

static double value_of(struct rdx_leading x, uint32_t kinds, uint64_t terms, unsigned flags, redux_type type)
{
    if (kinds > RDX_EXACT_PLUS_ZERO)
        return derived(non_finite(kinds), 0, terms, flags);
    if (x.bits == 0)
        return derived(kinds || terms == 0 ? 0.0 : -0.0, 0, terms, flags);
    if (!(flags & (REDUX_MEAN | REDUX_SQRT)))
        return rounded_once(x, type);
    return derived((double)x.bits * (x.negative ? -0x1p-63 : 0x1p-63), x.exponent, terms, flags);
}

static void store(double value, redux_type type, void *result)
{
    const double wide = isnan(value) ? NAN : value;
    const float narrow = (float)wide;
    if (type == REDUX_F32)
        memcpy(result, &narrow, sizeof narrow);
    else
        memcpy(result, &wide, sizeof wide);
}

void rdx_exact_round_leading(struct rdx_leading x, uint32_t kinds, uint64_t terms, unsigned flags,
                             redux_type type, void *result)
{
    store(value_of(x, kinds, terms, flags, type), type, result);
}

void rdx_exact_round_spread(struct rdx_leading x, uint64_t terms, unsigned flags, double most,
                            redux_type type, void *result)
{
    const double value = derived((double)x.bits * 0x1p-63 / (double)terms, x.exponent,
                                 terms - !!(flags & REDUX_SAMPLE), flags | REDUX_MEAN);
    store(value > most ? most : value, type, result);
}

void rdx_exact_round(const struct rdx_exact_sum *sum, uint64_t terms, unsigned flags, redux_type type,
                     void *result)
{
    rdx_exact_round_leading(leading_bits(sum), sum->flags, terms, flags, type, result);
}

void rdx_exact_round_total(const struct rdx_exact_total *total, unsigned flags, redux_type type, void *result)
{
    const redux_type part = rdx_types[type].part;
    for (unsigned p = 0; p < rdx_parts(type); p++)
        rdx_exact_round(&total->part[p], total->terms, flags, part,
                        (char *)result + p * rdx_types[part].size);
}
