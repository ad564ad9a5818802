/* Wall-clock timing and random data for the benchmarks, in C and C++. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double bench_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static inline int bench_compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double bench_median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, bench_compare);
    return samples[count / 2];
}

/* The median time of one call, over batches that each last about a millisecond or one call; slow calls get
 * fewer. It first sleeps until the previous contender's threads have stopped spinning, and then warms this
 * one's up. */
static inline double bench_us(void (*call)(void *), void *context)
{
    enum { SAMPLES = 15, FEWEST_SAMPLES = 5, ENOUGH_US = 40000, SETTLE_NS = 20000000, WARM_UP_US = 10000 };
    const struct timespec settle = {0, SETTLE_NS};
    double samples[SAMPLES];
    long calls = 0;
    nanosleep(&settle, NULL);
    for (const double began = bench_now_us(); bench_now_us() - began < WARM_UP_US; calls++)
        call(context);
    const long batch = calls / (WARM_UP_US / 1000) + 1;
    size_t s = 0;
    for (const double first = bench_now_us();
         s < SAMPLES && (s < FEWEST_SAMPLES || bench_now_us() - first < ENOUGH_US); s++) {
        const double began = bench_now_us();
        for (long i = 0; i < batch; i++)
            call(context);
        samples[s] = (bench_now_us() - began) / (double)batch;
    }
    return bench_median(samples, s);
}

/* Random bits that depend only on the index, so that any thread can make any element. */
#ifdef __CUDACC__
__host__ __device__
#endif
    static inline uint64_t
    bench_random(uint64_t index)
{
    uint64_t z = (index + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* In [0, 1). */
static inline double bench_uniform(uint64_t index)
{
    return (double)(bench_random(index) >> 11) * 0x1p-53;
}

/* A figure for a wrong answer is worthless, so one ends the benchmark. */
static inline void bench_require(int holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "benchmark failed: %s\n", what);
    exit(EXIT_FAILURE);
}

#endif
