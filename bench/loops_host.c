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

static double nest(const double *x, const double *y, long n)
{
    const long columns = n / NEST_ROWS;
    double s = 0;
    REDUCE_ROWS(+ : s)
    for (long i = 0; i < NEST_ROWS; i++) {
        REDUCE_ROW(+ : s)
        for (long j = 0; j < columns; j++)
            s += x[i * columns + j] * y[j];
    }
    return s;
}

const struct host_loop TABLE[HOST_LOOPS] = {
    {"sum", sum},     {"dot", dot},   {"fmax", largest},        {"sqrt", roots}, {"if", conditional},
    {"count", count}, {"nest", nest}, {"histogram", histogram}, {"exact", exact}};
