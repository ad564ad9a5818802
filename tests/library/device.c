/* The library among a program's own CUDA work: kinds of memory, streams, threads, graphs and contexts. */
#include "config.h"

#include "gpu.h"
#include "redux.h"
#include "run/region.h"
#include "tap.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 300007, THREADS = 16 };

static float host[N], want;

static bool sums_to_want(const void *x, void *stream)
{
    redux_options options = REDUX_OPTIONS_INIT;
    float sum = 0;
    options.stream = stream;
    const redux_status status = redux_reduce(REDUX_SUM, REDUX_F32, x, N, &sum, &options);
    if (status != REDUX_OK)
        tap_note("%s", redux_last_error());
    return sum == want;
}

static bool queue_sum(const void *x, size_t n, void *result, void *stream)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = REDUX_ASYNC;
    options.stream = stream;
    return redux_reduce(REDUX_SUM, REDUX_F32, x, n, result, &options) == REDUX_OK;
}

static float read_float(const void *device)
{
    float value;
    gpu_read(&value, device, sizeof value);
    return value;
}

static bool tuning_call(void)
{
    void *x = gpu_copy(host, sizeof host);
    const bool first = sums_to_want(x, NULL), second = sums_to_want(x, NULL);
    gpu_free(x);
    return first && second;
}

/* Long enough to be relayed through pinned memory, in pieces and a rest. */
static bool large_region(void)
{
    const size_t n = 11 * 1000 * 1000 + 1, bytes = n * sizeof(uint32_t);
    uint32_t *x = malloc(bytes);
    uint64_t seed = 2;
    for (size_t i = 0; i < n; i++)
        x[i] = (uint32_t)tap_random(&seed);
    const struct redux_region_array section = {"x", x, bytes, REDUX_READS | REDUX_WRITES};
    struct redux_region *region = redux_region_open("device.c", &section, 1);
    struct rdx_array copy = {
        .start = (uintptr_t)x, .bytes = bytes, .access = REDUX_READS | REDUX_WRITES | REDUX_WRITES_ALL};
    struct rdx_queue queue;
    uint32_t *seen = malloc(bytes);
    bool passed = rdx_queue_open(&queue, NULL, false, NULL, 0) == REDUX_OK &&
                  rdx_region_admit(&queue, &copy, 1) == REDUX_OK && copy.memory == RDX_MEMORY_REGION &&
                  rdx_region_before_gpu(&copy, 1) == REDUX_OK;
    if (passed) {
        gpu_read(seen, rdx_pointer(copy.start + copy.shift), bytes);
        passed = memcmp(seen, x, bytes) == 0;
        for (size_t i = 0; i < n; i++)
            seen[i] = ~seen[i];
        gpu_write(rdx_pointer(copy.start + copy.shift), seen, bytes);
    }
    rdx_queue_close(&queue);
    redux_region_close(&region);
    passed = passed && memcmp(seen, x, bytes) == 0;
    free(seen);
    free(x);
    return passed;
}

static bool pinned_and_managed(void)
{
    enum { ATTACH_GLOBAL = 1 };
    float *pinned, *managed;
    GPU_CALL("cuMemAllocHost_v2", (float **, size_t), &pinned, sizeof host + sizeof want);
    GPU_CALL("cuMemAllocManaged", (float **, size_t, unsigned), &managed, sizeof host, ATTACH_GLOBAL);
    memcpy(pinned, host, sizeof host);
    memcpy(managed, host, sizeof host);
    const bool passed =
        sums_to_want(pinned, NULL) && sums_to_want(managed, NULL) && queue_sum(pinned, N, pinned + N, NULL);
    GPU_CALL("cuStreamSynchronize", (void *), NULL);
    return passed && pinned[N] == want;
}

static bool pool_memory(void)
{
    void *stream = gpu_stream(), *x;
    GPU_CALL("cuMemAllocAsync", (void **, size_t, void *), &x, sizeof host, stream);
    GPU_CALL("cuMemcpyHtoDAsync_v2", (void *, const void *, size_t, void *), x, host, sizeof host, stream);
    const bool passed = sums_to_want(x, stream) && sums_to_want(x, NULL);
    GPU_CALL("cuMemFreeAsync", (void *, void *), x, stream);
    return passed;
}

static bool result_in_device_memory(void)
{
    void *result = gpu_alloc(sizeof want);
    return redux_reduce(REDUX_SUM, REDUX_F32, host, N, result, NULL) == REDUX_OK &&
           read_float(result) == want;
}

static bool overrun(void)
{
    float sum = 42;
    void *x = gpu_copy(host, sizeof host);
    return redux_reduce(REDUX_SUM, REDUX_F32, x, (size_t)1 << 36, &sum, NULL) == REDUX_ERROR_ARGUMENT &&
           sum == 42 && strstr(redux_last_error(), "past the end") && sums_to_want(x, NULL);
}

static bool asynchronous_empty(void)
{
    struct {
        int64_t position;
        uint32_t status;
    } got;
    const float nan = __builtin_nanf("");
    char *x = gpu_copy(&nan, sizeof nan), *out = gpu_alloc(sizeof got);
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = REDUX_ASYNC | REDUX_SKIP_NAN;
    options.status = (uint32_t *)(void *)(out + sizeof got.position);
    bool passed = redux_reduce(REDUX_ARGMIN, REDUX_F32, x, 1, out, &options) == REDUX_OK;
    gpu_read(&got, out, sizeof got.position + sizeof got.status);
    passed &= got.position == -1 && got.status == REDUX_ERROR_EMPTY;
    passed &= queue_sum(NULL, 0, out, NULL) && read_float(out) == 0;
    options.empty = &(float){2.5F};
    passed &= redux_reduce(REDUX_MAX, REDUX_F32, NULL, 0, out, &options) == REDUX_OK;
    return passed && read_float(out) == 2.5F;
}

/* Counts to a few million in memory, and only then sets x[0] to 7. */
static const char slow_kernel[] = ".version 6.0\n.target sm_50\n.address_size 64\n"
                                  ".visible .entry slow(.param .u64 x) {\n"
                                  "  .reg .b64 %x; .reg .b32 %i; .reg .pred %more;\n"
                                  "  ld.param.u64 %x, [x]; mov.u32 %i, 0;\n"
                                  "AGAIN: st.volatile.global.u32 [%x], %i; add.u32 %i, %i, 1;\n"
                                  "  setp.lt.u32 %more, %i, 2000000; @%more bra AGAIN;\n"
                                  "  st.volatile.global.f32 [%x], 7.0; ret;\n}\n";

static void queue_slow_kernel(void *x, void *stream)
{
    void *module, *function;
    GPU_CALL("cuModuleLoadData", (void **, const char *), &module, slow_kernel);
    GPU_CALL("cuModuleGetFunction", (void **, void *, const char *), &function, module, "slow");
    GPU_CALL("cuMemsetD8Async", (void *, unsigned char, size_t, void *), x, 0, sizeof host, stream);
    gpu_check(gpu_launch(function, 1, 1, 0, stream, x), "launching");
}

static bool behind_slow_kernel(void)
{
    void *x = gpu_alloc(sizeof host), *result = gpu_alloc(sizeof want);
    redux_options options = REDUX_OPTIONS_INIT;
    float sum = 0;
    options.stream = gpu_stream();
    queue_slow_kernel(x, options.stream);
    const bool blocking = redux_reduce(REDUX_SUM, REDUX_F32, x, N, &sum, &options) == REDUX_OK && sum == 7;
    queue_slow_kernel(x, options.stream);
    return blocking && queue_sum(x, N, result, options.stream) && read_float(result) == 7;
}

static bool pinned_behind_slow_kernel(void)
{
    void *x = gpu_alloc(sizeof host), *pinned;
    bool passed = true;
    GPU_CALL("cuMemAllocHost_v2", (void **, size_t), &pinned, sizeof host);
    for (int turn = 0; turn < 4; turn++) {
        redux_options options = REDUX_OPTIONS_INIT;
        float sum = 0;
        options.stream = turn & 1 ? gpu_stream() : NULL;
        memset(pinned, 0, sizeof host);
        queue_slow_kernel(x, options.stream);
        GPU_CALL("cuMemcpyDtoHAsync_v2", (void *, void *, size_t, void *), pinned, x, sizeof host,
                 options.stream);
        passed &= (turn & 2 ? redux_reduce_by_length(REDUX_SUM, REDUX_F32, pinned, N, N, &sum, &options)
                            : redux_reduce(REDUX_SUM, REDUX_F32, pinned, 4096, &sum, &options)) == REDUX_OK &&
                  sum == 7;
    }
    return passed;
}

/* Each sum replaces the first element of the array that the next one reads, whose launch overlaps it. */
static bool chained(void)
{
    enum { LINKS = 400 };
    const float one = 1;
    float *x = gpu_alloc(2 * sizeof host);
    void *stream = gpu_stream();
    bool passed = true;
    for (size_t n = 40; n <= N; n *= 9) {
        GPU_CALL("cuMemsetD8_v2", (void *, unsigned char, size_t), x, 0, 2 * sizeof host);
        gpu_write(x + n - 1, &one, sizeof one);
        gpu_write(x + N + n - 1, &one, sizeof one);
        for (size_t link = 0; link < LINKS; link++)
            passed &= queue_sum(x + link % 2 * N, n, x + (link + 1) % 2 * N, stream);
        passed &= read_float(x) == LINKS;
    }
    gpu_free(x);
    return passed;
}

struct worker {
    pthread_t thread;
    int32_t value;
    bool passed;
};

static void *sum_own_array(void *argument)
{
    enum { LENGTH = 70001, ROUNDS = 8 };
    struct worker *worker = argument;
    redux_options options = REDUX_OPTIONS_INIT;
    int64_t sums[ROUNDS];
    worker->passed = gpu_start();
    int64_t *results = gpu_alloc(sizeof sums);
    void *x = gpu_alloc(LENGTH * sizeof worker->value);
    options.stream = gpu_stream();
    GPU_CALL("cuMemsetD32Async", (void *, int32_t, size_t, void *), x, worker->value, LENGTH, options.stream);
    for (size_t round = 0; round < ROUNDS; round++) {
        options.flags = round % 4 ? REDUX_ASYNC : 0;
        worker->passed &=
            redux_reduce(REDUX_SUM, REDUX_I32, x, LENGTH - round, results + round, &options) == REDUX_OK;
    }
    gpu_read(sums, results, sizeof sums);
    for (int64_t round = 0; round < ROUNDS; round++)
        worker->passed &= sums[round] == worker->value * (LENGTH - round);
    return NULL;
}

static bool many_threads(void)
{
    struct worker workers[THREADS];
    bool passed = true;
    for (int32_t i = 0; i < THREADS; i++) {
        workers[i].value = 1000003 * (i + 1);
        if (pthread_create(&workers[i].thread, NULL, sum_own_array, &workers[i]) != 0)
            abort();
    }
    for (size_t i = 0; i < THREADS; i++)
        passed &= pthread_join(workers[i].thread, NULL) == 0 && workers[i].passed;
    return passed;
}

static bool other_context(void)
{
    void *first = gpu_copy(host, sizeof host), *context, *current;
    GPU_CALL("cuCtxCreate_v2", (void **, unsigned, int), &context, 0, 0);
    void *second = gpu_copy(host, sizeof host);
    bool passed = sums_to_want(first, NULL) && sums_to_want(second, NULL);
    GPU_CALL("cuCtxGetCurrent", (void **), &current);
    GPU_CALL("cuCtxDestroy_v2", (void *), context);
    GPU_CALL("cuCtxSetCurrent", (void *), NULL);
    passed &= current == context && sums_to_want(first, NULL);
    GPU_CALL("cuCtxGetCurrent", (void **), &current);
    return gpu_start() && passed && !current;
}

static bool after_reset(void)
{
    redux_options options = REDUX_OPTIONS_INIT;
    float sum = 0;
    options.device = REDUX_DEVICE_GPU;
    GPU_CALL("cuDevicePrimaryCtxReset_v2", (int), 0);
    return redux_reduce(REDUX_SUM, REDUX_F32, host, N, &sum, &options) == REDUX_OK && sum == want &&
           gpu_start() && tuning_call();
}

static bool beyond_32_bits(void)
{
    const size_t n = ((size_t)1 << 32) + 4099;
    int64_t position = 0;
    uint64_t sum = 0;
    char *x = gpu_alloc(n);
    GPU_CALL("cuMemsetD8_v2", (void *, unsigned char, size_t), x, 1, n);
    gpu_write(x + n - 5, "\11", 1);
    redux_reduce(REDUX_ARGMAX, REDUX_U8, x, n, &position, NULL);
    redux_reduce(REDUX_SUM, REDUX_U8, x, n, &sum, NULL);
    gpu_free(x);
    return (size_t)position == n - 5 && sum == n + 8;
}

static bool captured(void)
{
    enum { CAPTURE_GLOBAL = 0 };
    void *stream = gpu_stream(), *x = gpu_copy(host, sizeof host), *result = gpu_alloc(sizeof want), *graph,
         *runnable;
    redux_options blocking = REDUX_OPTIONS_INIT;
    float sum;
    blocking.stream = stream;
    GPU_CALL("cuStreamBeginCapture_v2", (void *, int), stream, CAPTURE_GLOBAL);
    bool passed = queue_sum(x, N, result, stream) &&
                  redux_reduce(REDUX_SUM, REDUX_F32, x, N, &sum, &blocking) == REDUX_ERROR_ARGUMENT;
    GPU_CALL("cuStreamEndCapture", (void *, void **), stream, &graph);
    GPU_CALL("cuGraphInstantiateWithFlags", (void **, void *, unsigned long long), &runnable, graph, 0);
    for (int replay = 0; replay < 3; replay++) {
        gpu_write(result, &(float){0}, sizeof want);
        GPU_CALL("cuGraphLaunch", (void *, void *), runnable, stream);
        passed &= sums_to_want(x, NULL) && read_float(result) == want;
    }
    GPU_CALL("cuGraphExecDestroy", (void *), runnable);
    GPU_CALL("cuGraphDestroy", (void *), graph);
    return passed && sums_to_want(x, stream);
}

struct capture {
    void *stream, *x, *graph;
    pthread_barrier_t meeting;
    bool waits; /* until the other thread has made its calls */
};

static void *capture_a_fill(void *argument)
{
    enum { CAPTURE_GLOBAL = 0 };
    struct capture *c = argument;
    gpu_start();
    GPU_CALL("cuStreamBeginCapture_v2", (void *, int), c->stream, CAPTURE_GLOBAL);
    GPU_CALL("cuMemsetD8Async", (void *, unsigned char, size_t, void *), c->x, 0, 4, c->stream);
    pthread_barrier_wait(&c->meeting);
    if (c->waits)
        pthread_barrier_wait(&c->meeting);
    else
        usleep(50000);
    GPU_CALL("cuStreamEndCapture", (void *, void **), c->stream, &c->graph);
    return NULL;
}

/* No other test has used these kernels, so the first calls load and tune them. */
static bool call_during_capture(void *captured_stream, bool waits, void *stream, redux_op op)
{
    enum { LARGE = 40 << 20 };
    struct capture c = {.stream = captured_stream, .x = gpu_alloc(4), .waits = waits};
    void *x = gpu_copy(host, sizeof host), *result = gpu_alloc(sizeof want), *large = calloc(LARGE, 1);
    redux_options options = REDUX_OPTIONS_INIT;
    float wanted = 0, got[2] = {-1, -1};
    pthread_t other;
    redux_reduce(op, REDUX_F32, host, N, &wanted, NULL);
    options.stream = stream;
    options.device = REDUX_DEVICE_GPU;
    if (pthread_barrier_init(&c.meeting, NULL, 2) != 0 ||
        pthread_create(&other, NULL, capture_a_fill, &c) != 0)
        abort();
    pthread_barrier_wait(&c.meeting);
    const bool passed =
        redux_reduce(op, REDUX_F32, x, N, result, &options) == REDUX_OK &&
        redux_reduce(op, REDUX_F32, host, N, &got[0], &options) == REDUX_OK &&
        redux_reduce_by_length(op, REDUX_F32, large, LARGE / 4, LARGE, &got[1], &options) == REDUX_OK;
    if (!passed)
        tap_note("%s", redux_last_error());
    if (waits)
        pthread_barrier_wait(&c.meeting);
    pthread_join(other, NULL);
    GPU_CALL("cuGraphDestroy", (void *), c.graph);
    free(large);
    return passed && read_float(result) == wanted && got[0] == wanted && got[1] == 0;
}

static bool beside_capture(void)
{
    void *blocking;
    GPU_CALL("cuStreamCreate", (void **, unsigned), &blocking, 0);
    return call_during_capture(gpu_stream(), true, NULL, REDUX_MAX) &&
           call_during_capture(blocking, true, gpu_stream(), REDUX_MIN) &&
           call_during_capture(blocking, false, NULL, REDUX_NORM);
}

/* Where the GPU lacks concurrent managed access, a kernel that is still running would make the store fault.
 */
static bool managed_after_call(void)
{
    enum { ATTACH_GLOBAL = 1 };
    float *managed, sum = 0;
    bool passed = true;
    GPU_CALL("cuMemAllocManaged", (float **, size_t, unsigned), &managed, sizeof host, ATTACH_GLOBAL);
    memset(managed, 0, sizeof host);
    for (int turn = 0; turn < 20; turn++) {
        managed[turn] = 1;
        passed &=
            redux_reduce(REDUX_SUM, REDUX_F32, managed, N, &sum, NULL) == REDUX_OK && sum == (float)turn + 1;
    }
    gpu_free(managed);
    return passed;
}

static bool stream_on_other_gpu(void)
{
    void *x = gpu_copy(host, sizeof host), *second;
    redux_options options = REDUX_OPTIONS_INIT;
    float sum;
    GPU_CALL("cuDevicePrimaryCtxRetain", (void **, int), &second, 1);
    GPU_CALL("cuCtxSetCurrent", (void *), second);
    options.stream = gpu_stream();
    const bool passed = redux_reduce(REDUX_SUM, REDUX_F32, x, N, &sum, &options) == REDUX_ERROR_ARGUMENT &&
                        sums_to_want(x, NULL) && sums_to_want(gpu_copy(host, sizeof host), options.stream);
    return gpu_start() && passed;
}

/* With an argument, leaves out the tests that take too long under a checker. */
int main(int argc, char **argv)
{
    static const struct {
        bool (*run)(void);
        const char *name;
        bool long_running;
    } tests[] = {
        {tuning_call, "the first call, which tunes, returns what the second does", false},
        {pinned_and_managed, "pinned and managed memory", false},
        {large_region, "a large array reaches the GPU and comes back, byte for byte", false},
        {pool_memory, "memory from a stream-ordered pool", false},
        {result_in_device_memory, "a blocking call's result may be in device memory", false},
        {overrun, "an array that runs off its allocation is refused, and the context survives", false},
        {asynchronous_empty,
         "asynchronous calls without terms give the identity, options.empty or a status word", false},
        {behind_slow_kernel, "a reduction queued behind a slow kernel on a non-blocking stream sees its data",
         true},
        {pinned_behind_slow_kernel, "so does one that the CPU makes of pinned memory", true},
        {managed_after_call, "the host may write managed memory as soon as a call returns", false},
        {beside_capture, "blocking calls work while another thread captures, and leave its graph intact",
         true},
        {chained, "each of a series of queued reductions sees the result of the one before", true},
        {many_threads, "16 threads sum their own arrays at once, each on its own stream", false},
        {other_context, "each array is reduced in its own context, and the current one is kept", false},
        {after_reset, "the library carries on after a device reset", false},
        {captured, "an asynchronous call can be captured in a graph and replayed", false},
        {beyond_32_bits, "more than 2^32 elements, with an argmax beyond 2^32", true},
    };
    const bool have_gpu = gpu_start();
    uint64_t seed = 1;
    (void)argv;
    setenv("REDUX_TUNE", "force", 1);
    for (size_t i = 0; i < N; i++)
        host[i] = (float)(tap_random(&seed) % 100000) / 7;
    want = redux_sum(host, N);
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (!have_gpu)
            tap_skip(NO_GPU, "%s", tests[i].name);
        else if (tests[i].run == beyond_32_bits && gpu_is_simulated())
            tap_skip("too long for the simulator", "%s", tests[i].name);
        else if (argc == 1 || !tests[i].long_running)
            tap_ok(tests[i].run(), "%s", tests[i].name);
    }
    int devices = 0;
    if (have_gpu)
        GPU_CALL("cuDeviceGetCount", (int *), &devices);
    if (devices < 2)
        tap_skip("no second GPU", "a stream on one GPU with data on another is refused");
    else
        tap_ok(stream_on_other_gpu(), "a stream on one GPU with data on another is refused");
    return tap_done();
}
