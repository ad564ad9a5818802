/* The terms that the benchmarks of exact sums add. */
#ifndef BENCH_EXACT_DATA_H
#define BENCH_EXACT_DATA_H

#include "timing.h"

#include <math.h>

#ifdef __CUDACC__
#define ON_BOTH_DEVICES __host__ __device__
#else
#define ON_BOTH_DEVICES
#endif

/* A random sign and fraction, with an exponent from -spread to spread. */
ON_BOTH_DEVICES static inline double spread_term(uint64_t index, int spread)
{
    const uint64_t bits = bench_random(2 * index);
    const int exponent = (int)(bench_random(2 * index + 1) % (uint64_t)(2 * spread + 1)) - spread;
    return ldexp((bits & 1 ? -1 : 1) * (1 + (double)(bits >> 12) * 0x1p-52), exponent);
}

#endif
