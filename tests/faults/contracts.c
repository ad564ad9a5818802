/* What CUDA asks of a library: the order of a stream, other threads' captures, managed memory, and several
 * GPUs. */
#include "config.h"

#include "child.h"
#include "gpu.h"
#include "standin.h"
#include "sums.h"
#include "tap.h"

#include <pthread.h>
#include <string.h>

enum { FEW = 64, PASSED = 42 };

static redux_options options = REDUX_OPTIONS_INIT;
static struct {
    double x[FEW], result;
} memory;

/* The simulator leaves it undone until something waits for the stream. */
static void queue_function(void (*function)(void *))
{
    GPU_CALL("cuLaunchHostFunc", (void *, void (*)(void *), void *), options.stream, function, NULL);
}

static void write_ones(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < FEW; i++)
        memory.x[i] = 1;
}

/* The input is all ones only once the options' stream has been waited for. */
static double sum_in_shape(unsigned shape)
{
    static const uint8_t keys[FEW];
    redux_partial partial;
    redux_exact *exact;
    redux_options once = options;
    double total = -1;
    memset(memory.x, 0, sizeof memory.x);
    queue_function(write_ones);
    switch (shape) {
    case 0: redux_reduce(REDUX_SUM, REDUX_F64, memory.x, FEW, &total, &options); break;
    case 1: redux_reduce_by_length(REDUX_SUM, REDUX_F64, memory.x, FEW, FEW, &total, &options); break;
    case 2:
        redux_reduce_keys(REDUX_SUM, REDUX_F64, memory.x, REDUX_U8, keys, FEW, &total, 1, &options);
        break;
    case 3:
        redux_reduce_axes(REDUX_SUM, REDUX_F64, memory.x, 1, (size_t[]){FEW}, NULL, NULL, 1, &total,
                          &options);
        break;
    case 4:
        redux_partial_reduce(REDUX_SUM, REDUX_F64, memory.x, FEW, &partial, &options);
        redux_partial_finish(&partial, &total, NULL);
        break;
    case 5:
        once.flags |= REDUX_EXACT;
        redux_reduce(REDUX_SUM, REDUX_F64, memory.x, FEW, &total, &once);
        break;
    default:
        redux_exact_create(&exact);
        redux_exact_add(exact, REDUX_F64, memory.x, FEW, &options);
        redux_exact_round(exact, REDUX_F64, 0, &total);
        redux_exact_destroy(exact);
    }
    return total;
}

static bool all_shapes_give(double want)
{
    bool passed = true;
    for (unsigned shape = 0; shape < 7; shape++)
        passed &= sum_in_shape(shape) == want;
    return passed && standin.launches == 0 && standin.pushed_contexts == 0;
}

static void pin(void *start, size_t size)
{
    GPU_CALL("cuMemHostRegister_v2", (void *, size_t, unsigned), start, size, 0);
}

static int pinned_input(void)
{
    pin(&memory, sizeof memory);
    const bool legacy = all_shapes_give(FEW);
    options.stream = gpu_stream();
    return legacy && all_shapes_give(FEW);
}

static int partly_pinned_input(void)
{
    pin(&memory, sizeof memory / 2);
    return all_shapes_give(FEW);
}

static int ordinary_input(void)
{
    const bool unasked = all_shapes_give(0);
    options.stream = gpu_stream();
    const bool asked = all_shapes_give(FEW);
    options.device = REDUX_DEVICE_CPU;
    return unasked && asked && all_shapes_give(FEW);
}

static int ready_input(void)
{
    pin(&memory, sizeof memory);
    options.stream = gpu_stream();
    options.flags = REDUX_READY;
    return all_shapes_give(0);
}

static double seen_by_stream = -1;

static void read_result(void *unused)
{
    (void)unused;
    seen_by_stream = memory.result;
}

static int pinned_result(void)
{
    pin(&memory.result, sizeof memory.result);
    queue_function(read_result);
    return redux_reduce(REDUX_SUM, REDUX_F64, &(double){5}, 1, &memory.result, NULL) == REDUX_OK &&
           memory.result == 5 && seen_by_stream == 0;
}

static void write_data(void *unused)
{
    (void)unused;
    prepare_sums();
}

static int staged_input(void)
{
    int64_t total = 0;
    memset(data, 0, sizeof data);
    options.stream = gpu_stream();
    queue_function(write_data);
    options.device = REDUX_DEVICE_GPU;
    return redux_reduce(REDUX_SUM, REDUX_I32, data, N, &total, &options) == REDUX_OK && total == 3 * N;
}

static int32_t *on_device(void)
{
    return standin_allocate(0, data, sizeof data);
}

static void *begin_capture(void *stream)
{
    enum { GLOBAL = 0 };
    GPU_CALL("cuStreamBeginCapture_v2", (void *, int), stream, GLOBAL);
    return NULL;
}

/* Ends the test if the capture has been ruined. */
static void *end_capture(void *stream)
{
    GPU_CALL("cuStreamEndCapture", (void *, void **), stream, &(void *){0});
    return NULL;
}

static void *end_capture_soon(void *stream)
{
    usleep(20000);
    return end_capture(stream);
}

static pthread_t in_other_thread(void *(*run)(void *), void *stream)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, stream) != 0)
        abort();
    return thread;
}

/* Between them these load, allocate, tune, stage, copy, wait and free. */
static int beside_capture(void)
{
    enum { LARGE = 40 << 20 };
    static int32_t pinned[N];
    int32_t *x = on_device();
    int64_t *result = (int64_t *)on_device();
    void *large = calloc(LARGE, 1), *captured = gpu_stream();
    uint64_t count;
    int mode = 0;
    pin(memcpy(pinned, data, sizeof data), sizeof data);
    pthread_join(in_other_thread(begin_capture, captured), NULL);
    bool passed = sum(x, REDUX_DEVICE_AUTO) == RIGHT && sum(data, REDUX_DEVICE_GPU) == RIGHT &&
                  sum(pinned, REDUX_DEVICE_AUTO) == RIGHT &&
                  redux_reduce(REDUX_SUM, REDUX_I32, x, N, result, NULL) == REDUX_OK &&
                  *(int64_t *)standin_bytes(result) == 3 * N;
    standin.kernel = standin_idle;
    options.device = REDUX_DEVICE_GPU;
    passed &= redux_reduce_axes(REDUX_SUM, REDUX_U8, large, 1, (size_t[]){LARGE}, NULL, NULL, 1, &count,
                                &options) == REDUX_OK;
    options.flags = REDUX_ASYNC;
    passed &= redux_reduce(REDUX_BITOR, REDUX_I32, x, N, result, &options) == REDUX_OK;
    GPU_CALL("cuThreadExchangeStreamCaptureMode", (int *), &mode);
    end_capture(captured);
    free(large);
    return passed && mode == 0;
}

static int beside_blocking_capture(void)
{
    const int32_t *x = on_device();
    void *captured;
    GPU_CALL("cuStreamCreate", (void **, unsigned), &captured, 0);
    pthread_join(in_other_thread(begin_capture, captured), NULL);
    const bool refused = sum(x, REDUX_DEVICE_AUTO) == REFUSED &&
                         strstr(redux_last_error(), "options.stream") && standin.launches == 0;
    const pthread_t other = in_other_thread(end_capture_soon, captured);
    const bool right = sum(x, REDUX_DEVICE_AUTO) == RIGHT;
    return pthread_join(other, NULL) == 0 && refused && right;
}

static bool unfinished;

static void watch_kernels(const char *call)
{
    unfinished = strstr(call, "cuLaunchKernel") || (unfinished && strcmp(call, "cuStreamSynchronize") != 0);
}

static int with_concurrent_managed(void)
{
    standin.watch = watch_kernels;
    return sum(on_device(), REDUX_DEVICE_AUTO) == RIGHT && unfinished;
}

static int without_concurrent_managed(void)
{
    standin.concurrent_managed = false;
    standin.watch = watch_kernels;
    return sum(on_device(), REDUX_DEVICE_AUTO) == RIGHT && !unfinished;
}

static int stream_on_other_gpu(void)
{
    void *x = standin_allocate(1, data, sizeof data), *result = standin_allocate(1, NULL, sizeof(int64_t));
    bool passed = true;
    options.stream = gpu_stream();
    for (options.flags = 0; options.flags <= REDUX_ASYNC; options.flags++)
        passed &=
            redux_reduce(REDUX_SUM, REDUX_I32, x, N, result, &options) == REDUX_ERROR_ARGUMENT &&
            redux_reduce_by_length(REDUX_SUM, REDUX_I32, x, N, N, result, &options) == REDUX_ERROR_ARGUMENT &&
            strstr(redux_last_error(), "is on GPU 1, but options.stream is on GPU 0");
    return passed && standin.launches == 0 && sum(x, REDUX_DEVICE_AUTO) == RIGHT &&
           standin.pushed_contexts == 0;
}

static int (*chosen)(void);

static int start_and_run(void)
{
    return gpu_start() && chosen() ? PASSED : EXIT_FAILURE;
}

int main(void)
{
    static const struct {
        int (*run)(void);
        const char *name;
    } tests[] = {{pinned_input, "the CPU reads pinned memory only after the stream's work, in every shape"},
                 {partly_pinned_input, "also if only its start is pinned"},
                 {ordinary_input, "for ordinary memory it waits only for a stream that is named"},
                 {ready_input, "with REDUX_READY it does not wait"},
                 {pinned_result, "a pinned result is stored only after the stream's work"},
                 {staged_input, "host memory is staged for the GPU only after a named stream's work"},
                 {beside_capture, "calls that tune, allocate and wait leave another thread's capture intact"},
                 {beside_blocking_capture,
                  "a call on the legacy stream outwaits a blocking stream's capture, or says why not"},
                 {with_concurrent_managed, "a call returns as soon as its result is posted"},
                 {without_concurrent_managed, "but waits for the kernel where managed memory needs that"},
                 {stream_on_other_gpu, "a stream on one GPU with data on another is refused"}};
    setenv("REDUX_CACHE", "/dev/null", 1);
    prepare_sums();
    setenv("SIMULATE_GPU", "h100,h100", 1);
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        chosen = tests[i].run;
        tap_ok(in_child(start_and_run) == PASSED, "%s", tests[i].name);
    }
    return tap_done();
}
