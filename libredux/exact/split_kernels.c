/* The kernels of split.h. Compiled for each instruction set. */
#include "config.h"

#include "cpu/vector.h"
#include "model/scalar.h"
#include "model/tables.h"
#include "split.h"

typedef double doubles __attribute__((vector_size(VECTOR_SIZE)));
typedef uint64_t longs __attribute__((vector_size(VECTOR_SIZE)));
typedef uint32_t words __attribute__((vector_size(VECTOR_SIZE)));

/* Each step takes two vectors of f64, which hides the latency of a bin. */
enum { WIDTH = VECTOR_SIZE / sizeof(double), STEP = 2 * WIDTH, PREFETCH_BYTES = 2048 };

RDX_INLINE words greater(words a, words b)
{
#if VECTOR_SIZE == 64
    return (words)_mm512_max_epu32((__m512i)a, (__m512i)b);
#elif VECTOR_SIZE == 32
    return (words)_mm256_max_epu32((__m256i)a, (__m256i)b);
#else
    return a ^ ((a ^ b) & (words)(b > a));
#endif
}

RDX_INLINE words lesser(words a, words b)
{
#if VECTOR_SIZE == 64
    return (words)_mm512_min_epu32((__m512i)a, (__m512i)b);
#elif VECTOR_SIZE == 32
    return (words)_mm256_min_epu32((__m256i)a, (__m256i)b);
#else
    return a ^ ((a ^ b) & (words)(b < a));
#endif
}

RDX_INLINE doubles load(bool wide, const char *from)
{
    doubles v;
    if (wide)
        return memcpy(&v, from, sizeof v), v;
#if VECTOR_SIZE == 64
    return _mm512_cvtps_pd(_mm256_loadu_ps((const float *)from));
#elif VECTOR_SIZE == 32
    return _mm256_cvtps_pd(_mm_loadu_ps((const float *)from));
#else
    return (doubles){((const float *)from)[0], ((const float *)from)[1]};
#endif
}

/* The top 32 bits of the greatest magnitude, and of one less than the least, so that zero does not count. */
struct extremes {
    words most, least;
};

RDX_INLINE void measure(bool wide, const char *from, struct extremes *seen)
{
    words bits;
    memcpy(&bits, from, sizeof bits);
    const words size = wide ? (words)((longs)bits << 1) : bits << 1;
    seen->most = greater(seen->most, size);
    seen->least = lesser(seen->least, wide ? (words)((longs)size - 1) : size - 1);
}

RDX_INLINE void report(bool wide, struct extremes seen, struct rdx_split *split)
{
    const int fraction = wide ? FRACTION_F64 : FRACTION_F32, bias = wide ? BIAS_F64 : BIAS_F32;
    const unsigned shift = wide ? 21 : 24;
    uint32_t most = 0, least = UINT32_MAX;
    for (unsigned l = 0; l < (wide ? WIDTH : STEP); l++) {
        most = RDX_MAX(most, wide ? (uint32_t)(((longs)seen.most)[l] >> 32) : seen.most[l]);
        least = RDX_MIN(least, wide ? (uint32_t)(((longs)seen.least)[l] >> 32) : seen.least[l]);
    }
    const int top_field = (int)(most >> shift);
    split->low = RDX_MAX((int)(least >> shift), 1) - bias - fraction;
    split->high = top_field > 2 * bias ? RDX_WINDOW_LIMIT + 1 : top_field - bias + 1;
}

RDX_INLINE void pour(unsigned bins, doubles term, doubles *bin)
{
    UNROLLED for (unsigned b = bins; b-- > 0;)
    {
        const doubles before = bin[b];
        bin[b] += term;
        term -= bin[b] - before;
    }
}

RDX_INLINE void split_terms(bool wide, unsigned bins, const char *from, size_t count, int unit,
                            struct rdx_split *split)
{
    const size_t size = wide ? sizeof(double) : sizeof(float);
    struct extremes seen = {(words){0}, ~(words){0}};
    longs empty[RDX_MAX_BINS], total[RDX_MAX_BINS];
    UNROLLED for (unsigned b = 0; b < bins; b++)
    {
        const int field = unit + (int)b * RDX_BIN_BITS + FRACTION_F64 + BIAS_F64;
        empty[b] = (longs){0} + ((uint64_t)(2 * field + 1) << (FRACTION_F64 - 1));
        total[b] = (longs){0};
    }
    for (const char *end = from + count * size; from < end;) {
        doubles first[RDX_MAX_BINS], second[RDX_MAX_BINS];
        UNROLLED for (unsigned b = 0; b < bins; b++) first[b] = second[b] = (doubles)empty[b];
        const char *full = from + RDX_MIN((size_t)(end - from), RDX_BIN_TERMS * STEP * size);
        for (; from < full; from += STEP * size) {
            UNROLLED for (size_t line = 0; line < STEP * size; line += 64)
                __builtin_prefetch((const void *)((uintptr_t)from + PREFETCH_BYTES + line));
            measure(wide, from, &seen);
            if (wide)
                measure(wide, from + WIDTH * size, &seen);
            pour(bins, load(wide, from), first);
            pour(bins, load(wide, from + WIDTH * size), second);
        }
        UNROLLED for (unsigned b = 0; b < bins; b++) total[b] +=
            (longs)first[b] + (longs)second[b] - 2 * empty[b];
    }
    UNROLLED for (unsigned b = 0; b < bins; b++)
    {
        uint64_t by_parity[2] = {0};
        UNROLLED for (unsigned l = 0; l < WIDTH; l++) by_parity[l % 2] += total[b][l];
        memcpy(split->total[b], by_parity, sizeof by_parity);
    }
    report(wide, seen, split);
}

/* Below 2^-968 a product's low half may underflow. */
static bool multiply(const double *a, const double *b, size_t count, double *restrict high,
                     double *restrict low)
{
    int64_t unsafe = 0;
    for (size_t i = 0; i < count; i++) {
        const double product = a[i] * b[i];
        high[i] = product;
        low[i] = fma(a[i], b[i], -product);
        const bool finite = fabs(product) < INFINITY;
        unsafe |= (!finite) | ((fabs(product) < 0x1p-968) & (a[i] != 0) & (b[i] != 0));
    }
    return !unsafe;
}

#define EACH_BIN_COUNT(X, wide) X(wide, 0) X(wide, 1) X(wide, 2) X(wide, 3) X(wide, 4) X(wide, 5) X(wide, 6)
#define KERNEL(wide, bins)                                                                                   \
    static void split_##wide##_##bins(const void *terms, size_t count, int unit, struct rdx_split *split)    \
    {                                                                                                        \
        split_terms(wide, bins, terms, count, unit, split);                                                  \
    }
#define ENTRY(wide, bins) split_##wide##_##bins,
EACH_BIN_COUNT(KERNEL, 0)
EACH_BIN_COUNT(KERNEL, 1)

const struct rdx_split_kernels RDX_ISA_NAME(rdx_split_kernels) = {
    {{EACH_BIN_COUNT(ENTRY, 0)}, {EACH_BIN_COUNT(ENTRY, 1)}}, multiply};
