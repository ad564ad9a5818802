/* fma, when rounding to nearest, for a processor that lacks it. The C library's takes tens of times as long,
 * so it gets only the cases that are hard. */
#ifndef RDX_CPU_SOFT_FMA_H
#define RDX_CPU_SOFT_FMA_H

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t rdx_low_bits(double x, int count)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits & ((UINT64_C(1) << count) - 1);
}

/* The upper 26 bits of x, so that products of halves are exact. */
static inline double rdx_upper_half(double x)
{
    const double spread = x * (0x1p27 + 1);
    return spread + (x - spread);
}

/* The result is exactly sum + sum_lo + product_lo. Rounding the last two together can mislead the final
 * addition only by making it a tie, and their total then has few bits. */
static __attribute__((noinline, const)) double rdx_soft_fma(double a, double b, double c)
{
    if (a == 0 || b == 0)
        return a * b + c;
    if (!(isless(fabs(a), 0x1p450) && isless(fabs(b), 0x1p450) && isless(fabs(c), 0x1p900) &&
          isgreater(fabs(a), 0x1p-450) && isgreater(fabs(b), 0x1p-450)))
        return fma(a, b, c);
    const double a_hi = rdx_upper_half(a), a_lo = a - a_hi, b_hi = rdx_upper_half(b), b_lo = b - b_hi;
    const double product = a * b,
                 product_lo = a_hi * b_hi - product + a_hi * b_lo + a_lo * b_hi + a_lo * b_lo;
    const double sum = product + c, taken = sum - product, sum_lo = (product - (sum - taken)) + (c - taken);
    const double rest = sum_lo + product_lo;
    return rdx_low_bits(rest, 49) || sum_lo == 0 || product_lo == 0 ? sum + rest : fma(a, b, c);
}

/* The product is exact as a double. Rounding twice matters only at a tie, or below the normal range. */
static inline float rdx_soft_fmaf(float a, float b, float c)
{
    const double sum = (double)a * b + c;
    return rdx_low_bits(sum, 29) != 1 << 28 && (isgreater(fabs(sum), 0x1p-126) || sum == 0) ? (float)sum
                                                                                            : fmaf(a, b, c);
}

#endif
