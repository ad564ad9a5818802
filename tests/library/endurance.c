/* The library on a GPU under strain. These tests fill its memory and measure what is free, so the Makefile
 * runs them after all the others. */
#include "config.h"

#include "base/cache.h"
#include "faults/child.h"
#include "gpu.h"
#include "model/tables.h"
#include "tap.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { N = 1 << 18, THREADS = 32, CALLS = 100000, BINS = 16, UNTOUCHED = 42 };

static float host[N], *device;
static char cache_path[] = "/tmp/redux-endurance-XXXXXX";

static bool agrees(redux_op op, size_t n, void *stream)
{
    redux_options on_cpu = REDUX_OPTIONS_INIT, on_gpu = REDUX_OPTIONS_INIT;
    uint64_t want = 0, got = 0;
    on_cpu.device = REDUX_DEVICE_CPU;
    on_gpu.stream = stream;
    if (redux_reduce(op, REDUX_F32, host, n, &want, &on_cpu) == REDUX_OK &&
        redux_reduce(op, REDUX_F32, device, n, &got, &on_gpu) == REDUX_OK)
        return got == want;
    tap_note("%s", redux_last_error());
    return false;
}

static pthread_barrier_t start_line;

static void *first_call(void *passed)
{
    static unsigned arrivals;
    const unsigned number = __atomic_fetch_add(&arrivals, 1, __ATOMIC_RELAXED);
    void *stream = gpu_start() ? gpu_stream() : NULL;
    pthread_barrier_wait(&start_line);
    *(bool *)passed = agrees(number % 2 ? REDUX_SUM : REDUX_ARGMAX, (N >> number / 2 % 4) - number, stream);
    return NULL;
}

static bool cold_cache(void)
{
    pthread_t threads[THREADS];
    bool each[THREADS], passed = true;
    struct rdx_cache cache = {0};
    pthread_barrier_init(&start_line, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, first_call, &each[i]) != 0)
            abort();
    for (size_t i = 0; i < THREADS; i++)
        passed &= pthread_join(threads[i], NULL) == 0 && each[i];
    rdx_cache_read(&cache, cache_path);
    passed &= cache.count >= 2;
    rdx_cache_free(&cache);
    return passed;
}

static int try_alloc(void **memory, size_t bytes)
{
    return ((int (*)(void **, size_t))gpu_function("cuMemAlloc_v2"))(memory, bytes);
}

static bool after_passing_error(void)
{
    void *memory;
    return try_alloc(&memory, (size_t)1 << 50) != 0 && agrees(REDUX_SUM, N, NULL);
}

/* Such an error lasts as long as the process, so this runs in a child. */
static int after_lasting_error(void)
{
    static const char text[] = ".version 6.0\n.target sm_50\n.visible .entry stop() { trap; }\n";
    void *module, *function;
    float sum = UNTOUCHED;
    if (!gpu_start())
        return false;
    device = gpu_copy(host, sizeof host);
    const bool before = agrees(REDUX_SUM, N, NULL);
    GPU_CALL("cuModuleLoadData", (void **, const char *), &module, text);
    GPU_CALL("cuModuleGetFunction", (void **, void *, const char *), &function, module, "stop");
    GPU_CALL("cuLaunchKernel", (void *, int, int, int, int, int, int, int, void *, void **, void **),
             function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    const bool broken = ((int (*)(void *))gpu_function("cuStreamSynchronize"))(NULL) != 0;
    const bool refused = redux_reduce(REDUX_SUM, REDUX_F32, device, N, &sum, NULL) == REDUX_ERROR_DRIVER &&
                         sum == UNTOUCHED && strstr(redux_last_error(), "CUDA_ERROR");
    tap_note("on device memory: %s", redux_last_error());
    const redux_status on_host = redux_reduce(REDUX_SUM, REDUX_F32, host, 1, &sum, NULL);
    tap_note("on host memory: %s", redux_status_string(on_host));
    return before && broken && refused &&
           (on_host == REDUX_OK ? sum == host[0] : on_host == REDUX_ERROR_DRIVER);
}

static bool is_right_or_out_of_memory(redux_op op, const float *x)
{
    redux_options options = REDUX_OPTIONS_INIT;
    float want, got = UNTOUCHED;
    redux_require(redux_reduce(op, REDUX_F32, host, N, &want, NULL), "on the CPU");
    options.device = REDUX_DEVICE_GPU;
    if (redux_reduce(op, REDUX_F32, x, N, &got, &options) == REDUX_OK)
        return got == want;
    tap_note("%s", redux_last_error());
    return got == UNTOUCHED && strstr(redux_last_error(), "memory");
}

static bool nearly_full(void)
{
    enum { MOST_BLOCKS = 256, LEAST_BYTES = 1 << 18 };
    void *blocks[MOST_BLOCKS];
    size_t count = 0;
    bool passed = agrees(REDUX_SUM, N, NULL);
    for (size_t bytes = (size_t)1 << 40; bytes >= LEAST_BYTES && count < MOST_BLOCKS;) {
        if (try_alloc(&blocks[count], bytes) == 0)
            count++;
        else
            bytes /= 2;
    }
    /* A kernel in use needs nothing more. A new one, or a copy of host data, may. */
    passed &= agrees(REDUX_SUM, N, NULL) && is_right_or_out_of_memory(REDUX_MIN, device) &&
              is_right_or_out_of_memory(REDUX_SUM, host);
    while (count > 0)
        gpu_free(blocks[--count]);
    return passed && agrees(REDUX_MIN, N, NULL);
}

struct usage {
    size_t resident_pages, gpu_free;
};

static struct usage measure(void)
{
    struct usage usage;
    size_t total;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*u %zu", &usage.resident_pages) != 1 || fclose(file) != 0)
        abort();
    GPU_CALL("cuMemGetInfo_v2", (size_t *, size_t *), &usage.gpu_free, &total);
    return usage;
}

enum { PLAIN, EXACT, SEGMENTS, KINDS };

static redux_status call(unsigned kind, const float *x, uint32_t results[BINS])
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = kind == EXACT ? REDUX_EXACT : 0;
    return kind == SEGMENTS ? redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, N, N / BINS, results, &options)
                            : redux_reduce(REDUX_SUM, REDUX_F32, x, N, results, &options);
}

/* Most are plain sums, which are the quickest. */
static bool repeat(unsigned calls)
{
    uint32_t want[KINDS][BINS] = {{0}};
    for (unsigned kind = 0; kind < KINDS; kind++)
        redux_require(call(kind, host, want[kind]), "on the CPU");
    for (unsigned i = 0; i < calls; i++) {
        const unsigned kind = i % 16 < KINDS ? i % 16 : PLAIN;
        uint32_t got[BINS] = {0};
        if (call(kind, device, got) != REDUX_OK || memcmp(got, want[kind], sizeof got) != 0) {
            tap_note("call %u gave the bits %08x, not %08x: %s", i, got[0], want[kind][0],
                     redux_last_error());
            return false;
        }
    }
    return true;
}

static bool many_calls(void)
{
    enum { SLACK_BYTES = 1 << 20 }; /* a third of what the least leak in each call would come to */
    /* The simulator's own memory grows for as long as the tuner tries new blocks. */
    const unsigned calls = gpu_is_simulated() ? CALLS / 100 : CALLS;
    const bool warm = repeat(gpu_is_simulated() ? calls : calls / 20);
    const struct usage before = measure();
    const bool same = repeat(calls);
    const struct usage after = measure();
    tap_note("resident pages: %zu, then %zu; free on the GPU: %zu, then %zu", before.resident_pages,
             after.resident_pages, before.gpu_free, after.gpu_free);
    return warm && same && after.gpu_free >= before.gpu_free &&
           after.resident_pages <= before.resident_pages + SLACK_BYTES / (size_t)getpagesize();
}

int main(void)
{
    static const struct {
        bool (*run)(void);
        const char *name;
    } tests[] = {{cold_cache, "32 threads make their first calls at once, with a cold cache"},
                 {after_passing_error, "an earlier failed CUDA call does no harm"},
                 {many_calls, "thousands of calls have the same bits, and memory does not grow"},
                 {nearly_full, "with GPU memory full, a call is right or says so, and then recovers"}};
    static const char lasting[] =
        "after another kernel's fault, a call on device data gets the driver's error";
    uint64_t seed = 3;
    if (close(mkstemp(cache_path)) != 0)
        return EXIT_FAILURE;
    setenv("REDUX_CACHE", cache_path, 1);
    for (size_t i = 0; i < N; i++)
        host[i] = (float)(tap_random(&seed) % 100000) / 7;
    const bool survived = in_child(after_lasting_error) == 1, have_gpu = gpu_start();
    if (have_gpu) {
        tap_ok(survived, "%s", lasting);
        device = gpu_copy(host, sizeof host);
    } else {
        tap_skip(NO_GPU, "%s", lasting);
    }
    unlink(cache_path);
    for (size_t i = 0; i < RDX_COUNT(tests); i++) {
        if (have_gpu)
            tap_ok(tests[i].run(), "%s", tests[i].name);
        else
            tap_skip(NO_GPU, "%s", tests[i].name);
    }
    unlink(cache_path);
    return tap_done();
}
