/* A GPU's part of redux bench. Calls are queued back to back, and timed by events. */
#include "config.h"

#include "bench.h"

#include <stdio.h>

enum { READ_BLOCK = 512, READ_BYTES_PER_THREAD = 64 };

/* Results go just after the data. */
static void *result_of(const struct bench_device *device)
{
    return device->data + device->bytes;
}

static void bind(struct rdx_variables *variables, const void *context)
{
    (void)context;
    rdx_set(variables, "name=ceiling");
}

static redux_status queue_read(struct bench_device *device, size_t bytes)
{
    static const struct rdx_module_source source = {.part = "variants/ceiling:module", .bind = bind};
    const struct rdx_kernel *kernel;
    struct rdx_module *module;
    void *sink = result_of(device), *arguments[] = {&device->data, &sink};
    redux_status status = rdx_module_get(&device->queue, &source, &module);
    if (status != REDUX_OK ||
        (status = rdx_module_kernel(&device->queue, module, "read", 0, &kernel)) != REDUX_OK)
        return status;
    return rdx_launch(&device->queue, kernel, bytes / READ_BLOCK / READ_BYTES_PER_THREAD, READ_BLOCK, 0,
                      arguments);
}

static redux_status queue_work(struct bench_device *device, const struct bench_work *work, unsigned flags)
{
    return work->recipe ? bench_reduce(device, work, (redux_options){.flags = flags}, result_of(device))
                        : queue_read(device, work->bytes);
}

/* A blocking call goes first, since only that may tune, and then a queued one to keep the GPU busy. */
static redux_status time_gpu(struct bench_device *device, const struct bench_work *work, unsigned calls,
                             double *seconds)
{
    float ms = 0;
    redux_status status = queue_work(device, work, 0);
    if (status != REDUX_OK || (status = queue_work(device, work, REDUX_ASYNC)) != REDUX_OK)
        return status;
    CUresult result = rdx_cu.event_record(device->began, NULL);
    for (unsigned i = 0; i < calls && status == REDUX_OK; i++)
        status = queue_work(device, work, REDUX_ASYNC);
    result = result ? result : rdx_cu.event_record(device->ended, NULL);
    result = result ? result : rdx_cu.event_wait(device->ended);
    result = result ? result : rdx_cu.event_elapsed(&ms, device->began, device->ended);
    *seconds = ms / 1e3;
    return status != REDUX_OK ? status : rdx_cuda_check(result, "timing a kernel");
}

static void close_gpu(struct bench_device *device)
{
    if (device->data)
        rdx_cu.mem_free((uintptr_t)device->data);
    if (device->began)
        rdx_cu.event_destroy(device->began);
    if (device->ended)
        rdx_cu.event_destroy(device->ended);
    rdx_queue_close(&device->queue);
}

/* The same megabyte over and over. */
static CUresult fill_random(const struct bench_device *device)
{
    static uint32_t words[1 << 18];
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; i < RDX_COUNT(words); i++)
        words[i] = bench_word(i);
    for (size_t at = 0; at < device->bytes && result == CUDA_SUCCESS; at += sizeof words)
        result = rdx_cu.upload((uintptr_t)device->data + at, words, RDX_MIN(sizeof words, device->bytes - at),
                               NULL);
    return result;
}

redux_status bench_fill_ones(const struct bench_device *device)
{
    const uint32_t one = 0x3f800000;
    return rdx_cuda_check(rdx_cu.fill_32((uintptr_t)device->data, one, device->bytes / sizeof one, NULL),
                          "preparing the data");
}

redux_status bench_open_gpu(struct bench_device *device, int ordinal, size_t bytes)
{
    const struct rdx_array on_that_gpu = {.memory = RDX_MEMORY_DEVICE, .ordinal = ordinal};
    CUdeviceptr data = 0;
    *device = (struct bench_device){.time = time_gpu, .close = close_gpu};
    snprintf(device->label, sizeof device->label, "gpu %d", ordinal);
    const redux_status status = rdx_queue_open(&device->queue, NULL, false, &on_that_gpu, 1);
    if (status != REDUX_OK)
        return status;
    const struct rdx_device *card = &device->queue.gpu->device;
    snprintf(device->name, sizeof device->name, "%s", card->name);
    device->bytes = RDX_MIN(bytes, card->memory / 4 / BENCH_GRAIN * BENCH_GRAIN);
    CUresult result = rdx_cu.mem_alloc(&data, device->bytes + RDX_MAX_RESULT_SIZE);
    device->data = rdx_pointer(data);
    result = result ? result : fill_random(device);
    result = result ? result : rdx_cu.event_create(&device->began, 0);
    result = result ? result : rdx_cu.event_create(&device->ended, 0);
    return rdx_cuda_check(result, "preparing the data");
}
