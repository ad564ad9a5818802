/* What the GPU benchmarks in C share. They use the driver alone, so they need no CUDA toolkit. */
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include "gpu.h"
#include "report.h"

/* Starts the driver and names the card, or says that there is none and returns false. */
static inline bool bench_start_gpu(const char *title)
{
    const bool found = gpu_start();
    if (found)
        GPU_CALL("cuDeviceGetName", (char *, int, int), bench_hardware, sizeof bench_hardware, 0);
    if (title)
        printf("\n## %s: %s\n", title, found ? bench_hardware : "skipped, no GPU");
    return found;
}

/* Uniform in [0, 1). Drawing is slow, so a long array repeats itself, with a period that is prime. */
static inline float *bench_fill(float *x, size_t n)
{
    enum { PERIOD = 1000003 };
    bench_require(x != NULL, "out of memory");
    for (size_t i = 0; i < n && i < PERIOD; i++)
        x[i] = (float)bench_uniform(i);
    for (size_t i = PERIOD; i < n; i += PERIOD)
        memcpy(x + i, x, (n - i < PERIOD ? n - i : PERIOD) * sizeof *x);
    return x;
}

/* Random floats on the GPU; n is a power of two. */
static inline float *bench_device_floats(size_t n)
{
    const size_t first = n < 1 << 20 ? n : 1 << 20;
    float *x = gpu_alloc(n * sizeof *x), *host = bench_fill(malloc(first * sizeof *x), first);
    gpu_write(x, host, first * sizeof *x);
    for (size_t done = first; done < n; done *= 2)
        GPU_CALL("cuMemcpyDtoD_v2", (void *, void *, size_t), x + done, x, done * sizeof *x);
    gpu_read(host, x, sizeof *x); /* waits for the copies */
    free(host);
    return x;
}

/* The program's argument, if it has one: how many times to halve its usual sizes. */
static inline int bench_halvings(int argc, char **argv)
{
    char *end = NULL;
    const long halvings = argc > 1 ? strtol(argv[1], &end, 10) : 0;
    bench_require(argc == 1 || (argc == 2 && !*end && halvings >= 0 && halvings <= 16),
                  "the argument says how often to halve the sizes, from 0 to 16");
    return (int)halvings;
}

#endif
