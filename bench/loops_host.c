/* Loops over host data: plain, under OpenMP, or annotated. */
#include "loops.h"

#include <math.h>

#if defined ANNOTATED
#define REDUCE(clause) PRAGMA(redux reduction(clause))
#define REDUCE_EXACTLY(clause) PRAGMA(redux reduction(clause) exact)
#define REDUCE_ROWS(clause) REDUCE(clause)
#define REDUCE_ROW(clause)
#elif defined _OPENMP
#define REDUCE(clause) PRAGMA(omp parallel for simd reduction(clause))
#define REDUCE_ROWS(clause) PRAGMA(omp parallel for reduction(clause))
#define REDUCE_ROW(clause) PRAGMA(omp simd reduction(clause))
#else
#define REDUCE(clause)
#define REDUCE_ROWS(clause)
#define REDUCE_ROW(clause)
#endif
#ifndef ANNOTATED
#define REDUCE_EXACTLY(clause) REDUCE(clause)
#endif

enum { BINS = 256 };

static double sum(const double *x, const double *y, long n)
{
    double s = 0;
    (void)y;
    REDUCE(+ : s)
    for (long i = 0; i < n; i++)
        s += x[i];
    return s;
}

static double dot(const double *x, const double *y, long n)
{
    double s = 0;
    REDUCE(+ : s)
    for (long i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

static double largest(const double *x, const double *y, long n)
{
    double m = 0;
    REDUCE(max : m)
    for (long i = 0; i < n; i++)
        m = fmax(m, fabs(x[i] - y[i]));
    return m;
}

static double roots(const double *x, const double *y, long n)
{
    double s = 0;
    (void)y;
    REDUCE(+ : s)
    for (long i = 0; i < n; i++)
        s += sqrt(x[i]);
    return s;
}

static double conditional(const double *x, const double *y, long n)
{
    double s = 0;
    REDUCE(+ : s)
    for (long i = 0; i < n; i++)
        if (x[i] > 0.5)
            s += x[i] * y[i];
    return s;
}

static double count(const double *x, const double *y, long n)
{
    long c = 0;
    REDUCE(+ : c)
    for (long i = 0; i < n; i++)
        c += x[i] > y[i];
    return (double)c;
}

/* The factors are near 1, so that the plain loop never leaves the range of a double. */
static double product(const double *x, const double *y, long n)
{
    double p = 1;
    REDUCE(* : p)
    for (long i = 0; i < n; i++)
        p *= 1 + 0x1p-14 * (x[i] - y[i]);
    return p;
}

static inline double rows_by(const double *x, const double *y, long rows, long columns)
{
    double s = 0;
    REDUCE_ROWS(+ : s)
    for (long i = 0; i < rows; i++) {
        REDUCE_ROW(+ : s)
        for (long j = 0; j < columns; j++)
            s += x[i * columns + j] * y[j];
    }
    return s;
}

static double square(const double *x, const double *y, long n)
{
    const int shift = (63 - __builtin_clzll((unsigned long long)n)) / 2;
    return rows_by(x, y, n >> shift, 1L << shift);
}

static double long_rows(const double *x, const double *y, long n)
{
    return rows_by(x, y, NEST_ROWS, n / NEST_ROWS);
}

static double histogram(const double *x, const double *y, long n)
{
    double h[BINS] = {0};
    REDUCE_ROWS(+ : h [0:BINS])
    for (long i = 0; i < n; i++)
        h[(int)(x[i] * BINS)] += y[i];
    return 1 + h[0] + h[BINS - 1];
}

/* Its peers round at every step. */
static double exact(const double *x, const double *y, long n)
{
    double s = 0;
    REDUCE_EXACTLY(+ : s)
    for (long i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

#ifdef __clang__
#define COMPILER "clang"
#else
#define COMPILER "gcc"
#endif

const struct host_loops TABLE = {COMPILER,
                                 {{"sum", 1, sum},
                                  {"dot", 2, dot},
                                  {"fmax", 2, largest},
                                  {"sqrt", 1, roots},
                                  {"if", 2, conditional},
                                  {"count", 2, count},
                                  {"product", 2, product},
                                  {"nest", 1, square},
                                  {"200 rows", 1, long_rows},
                                  {"histogram", 2, histogram},
                                  {"exact", 2, exact}}};
