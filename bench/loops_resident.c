/* Loops over data on the GPU: under OpenMP target offload if OpenMP is on, through device pointers if
 * DEVICEPTR is defined, and otherwise in a data region. */
#include "loops.h"

#include <math.h>

#ifdef _OPENMP
#define REDUX(clauses, ...)
#define OFFLOAD(...) PRAGMA(omp target teams distribute parallel for simd __VA_ARGS__)
#define UNLESS_OFFLOADED(loop) 0
#elif defined DEVICEPTR
#define REDUX(clauses, ...) PRAGMA(redux clauses deviceptr(__VA_ARGS__))
#else
#define REDUX(clauses, ...) PRAGMA(redux clauses)

void in_region(const float *x, float *y, long n, void (*work)(void *), void *context)
{
// clang-format off
#pragma redux data independent in(x[0:n]) inout(y[0:n])
    // clang-format on
    {
        work(context);
    }
}
#endif
#ifndef _OPENMP
#define OFFLOAD(...)
#define UNLESS_OFFLOADED(loop) loop
#endif

static double distance(const float *x, float *y, long n)
{
    float s = 0;
    OFFLOAD(reduction(+ : s))
    REDUX(sum(s), x, y)
    for (long i = 0; i < n; i++)
        s += (x[i] - y[i]) * (x[i] - y[i]);
    return s;
}

static double dot(const float *x, float *y, long n)
{
    float s = 0;
    OFFLOAD(reduction(+ : s))
    REDUX(sum(s), x, y)
    for (long i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

static double conditional(const float *x, float *y, long n)
{
    float s = 0;
    OFFLOAD(reduction(+ : s))
    REDUX(sum(s), x, y)
    for (long i = 0; i < n; i++)
        if (x[i] > 0.5F)
            s += x[i] * y[i];
    return s;
}

static double several(const float *x, float *y, long n)
{
    float s = 0, squares = 0, low = INFINITY, high = -INFINITY;
    (void)y;
    OFFLOAD(reduction(+ : s, squares) reduction(min : low) reduction(max : high))
    REDUX(sum(s, squares) min(low) max(high), x)
    for (long i = 0; i < n; i++) {
        s += x[i];
        squares += x[i] * x[i];
        low = fminf(low, x[i]);
        if (x[i] > high)
            high = x[i];
    }
    return (s + squares) * (high - low);
}

static double position(const float *x, float *y, long n)
{
    float best = 0;
    long at = -1;
    (void)y;
    REDUX(argmax(best, at), x)
    for (long i = 0; i < n; i++)
        if (x[i] > best) {
            best = x[i];
            at = i;
        }
    return best + (double)at;
}

struct particle {
    float vx, vy, vz, mass;
};

static double fields(const float *x, float *y, long n)
{
    const struct particle *p = (const struct particle *)x;
    float energy = 0;
    (void)y;
    OFFLOAD(reduction(+ : energy))
    REDUX(sum(energy), p)
    for (long i = 0; i < n / 4; i++)
        energy += p[i].mass * (p[i].vx * p[i].vx + p[i].vy * p[i].vy + p[i].vz * p[i].vz);
    return energy;
}

static double exponential(const float *x, float *y, long n)
{
    float s = 0;
    (void)y;
    OFFLOAD(reduction(+ : s))
    REDUX(sum(s), x)
    for (long i = 0; i < n; i++)
        s += expf(x[i]);
    return s;
}

static double nest(const float *x, float *y, long n)
{
    const long columns = n / NEST_ROWS;
    float s = 0;
    (void)y;
    OFFLOAD(collapse(2) reduction(+ : s))
    REDUX(sum(s), x)
    for (long i = 0; i < NEST_ROWS; i++)
        for (long j = 0; j < columns; j++)
            s += x[i * columns + j] * x[i * columns + j];
    return s;
}

static double histogram(const float *x, float *y, long n)
{
    int h[256] = {0};
    (void)y;
    REDUX(sum(h), x)
    for (long i = 0; i < n; i++)
        h[(int)(x[i] * 256) & 255]++;
    return 1.0 + h[0] + 2.0 * h[255];
}

static double exact_dot(const float *x, float *y, long n)
{
    float s = 0;
    REDUX(sum(s) exact, x, y)
    for (long i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

static double stencil(const float *x, float *y, long n)
{
    const long side = (long)sqrt((double)n);
    float change = 0;
    OFFLOAD(collapse(2) reduction(max : change))
    REDUX(max(change), x, y)
    for (long i = 1; i < side - 1; i++)
        for (long j = 1; j < side - 1; j++) {
            const long k = i * side + j;
            y[k] = 0.25F * (x[k - side] + x[k + side] + x[k - 1] + x[k + 1]);
            change = fmaxf(change, fabsf(y[k] - x[k]));
        }
    return change;
}

/* The stencil comes last, since it changes y. */
const struct resident_loop TABLE[RESIDENT_LOOPS] = {{"squared distance", 2, distance},
                                                    {"dot", 2, dot},
                                                    {"conditional dot", 2, conditional},
                                                    {"four accumulators", 1, several},
                                                    {"argmax", 1, UNLESS_OFFLOADED(position)},
                                                    {"struct fields", 1, fields},
                                                    {"expf", 1, exponential},
                                                    {"200 long rows", 1, nest},
                                                    {"256-bin section", 1, UNLESS_OFFLOADED(histogram)},
                                                    {"exact dot", 2, UNLESS_OFFLOADED(exact_dot)},
                                                    {"2-D stencil with max", 2, stencil}};
