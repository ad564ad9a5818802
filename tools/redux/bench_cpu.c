/* The CPU's part of redux bench. */
#include "config.h"

#include "base/clock.h"
#include "base/isa.h"
#include "base/pool.h"
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PIECE = BENCH_GRAIN / 4, PIECE_WORDS = PIECE / sizeof(uint32_t) };

/* Each task takes an equal part of the data. */
struct parts {
    const char *data;
    size_t size;
};

/* In the widest registers that the CPU has, or the ceiling of cached data would be too low. */
#define READER(name, vector_bytes, ...)                                                                      \
    __VA_ARGS__ static void name(void *context, uint64_t part, unsigned worker)                              \
    {                                                                                                        \
        typedef uint32_t vector __attribute__((vector_size(vector_bytes), may_alias));                       \
        const struct parts *parts = context;                                                                 \
        const vector *at = (const vector *)(parts->data + part * parts->size);                               \
        vector bits = {0};                                                                                   \
        (void)worker;                                                                                        \
        for (const vector *end = at + parts->size / sizeof *at; at < end; at += 4)                           \
            bits ^= (at[0] ^ at[1]) ^ (at[2] ^ at[3]);                                                       \
        volatile vector sink __attribute__((unused)) = bits;                                                 \
    }
READER(read_generic, 16, )
#ifdef HAVE_X86_SIMD
READER(read_avx2, 32, __attribute__((target("avx2"))))
READER(read_avx512, 64, __attribute__((target("avx512f"))))
#endif

static rdx_task *reader(void)
{
#ifdef HAVE_X86_SIMD
    if (rdx_cpu_isa() != RDX_ISA_GENERIC)
        return rdx_cpu_isa() == RDX_ISA_AVX512 ? read_avx512 : read_avx2;
#endif
    return read_generic;
}

static void read_all(const char *data, size_t bytes)
{
    enum { CACHED_BYTES_PER_NS = 64, PARTS_PER_THREAD = 8, MOST_PARTS = BENCH_GRAIN / 256 };
    const unsigned threads = rdx_pool_threads((double)bytes / CACHED_BYTES_PER_NS, 0);
    const unsigned count =
        threads == 1 ? 1 : RDX_MIN(1U << rdx_log2_up(threads * PARTS_PER_THREAD), MOST_PARTS);
    rdx_pool_run(threads, count, reader(), &(struct parts){data, bytes / count});
}

static void fill(void *data, uint64_t piece, unsigned worker)
{
    (void)worker;
    for (size_t i = 0; i < PIECE_WORDS; i++)
        ((uint32_t *)data)[piece * PIECE_WORDS + i] = bench_word(piece * PIECE_WORDS + i);
}

static redux_status time_cpu(struct bench_device *device, const struct bench_work *work, unsigned calls,
                             double *seconds)
{
    const uint64_t began = rdx_now_ns();
    redux_status status = REDUX_OK;
    char result[RDX_MAX_RESULT_SIZE];
    for (unsigned i = 0; i < calls && status == REDUX_OK; i++) {
        if (work->recipe)
            status = bench_reduce(device, work, (redux_options){.device = REDUX_DEVICE_CPU}, result);
        else
            read_all(device->data, work->bytes);
    }
    *seconds = (double)(rdx_now_ns() - began) / 1e9;
    return status;
}

static void close_cpu(struct bench_device *device)
{
    free(device->data);
}

redux_status bench_open_cpu(struct bench_device *device, size_t bytes)
{
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    bytes = RDX_MIN(bytes, memory / 4 / BENCH_GRAIN * BENCH_GRAIN);
    *device = (struct bench_device){.label = "cpu",
                                    .data = aligned_alloc(BENCH_GRAIN, bytes),
                                    .bytes = bytes,
                                    .time = time_cpu,
                                    .close = close_cpu};
    snprintf(device->name, sizeof device->name, "%u threads, %s", rdx_pool_size(),
             rdx_isa_names[rdx_cpu_isa()]);
    if (!device->data)
        return rdx_out_of_memory();
    rdx_pool_run(rdx_pool_size(), bytes / PIECE, fill, device->data);
    return REDUX_OK;
}
