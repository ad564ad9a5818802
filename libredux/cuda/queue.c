#include "config.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/ranks.h"
#include "queue.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_DEVICES = 64, OLDEST_MAJOR = 7 };

static struct rdx_gpu *_Atomic gpus;
static pthread_mutex_t gpus_lock = PTHREAD_MUTEX_INITIALIZER;

redux_status rdx_device_describe(int ordinal, struct rdx_device *device)
{
    enum { MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76, CONCURRENT_MANAGED = 89 };
    CUdevice handle;
    device->ordinal = ordinal;
    CUresult result = rdx_cu.device_get(&handle, ordinal);
    result = result ? result : rdx_cu.device_name(device->name, sizeof device->name, handle);
    result = result ? result : rdx_cu.device_attribute(&device->multiprocessors, MULTIPROCESSORS, handle);
    result = result ? result : rdx_cu.device_attribute(&device->major, MAJOR, handle);
    result = result ? result : rdx_cu.device_attribute(&device->minor, MINOR, handle);
    result =
        result ? result : rdx_cu.device_attribute(&device->concurrent_managed, CONCURRENT_MANAGED, handle);
    result = result ? result : rdx_cu.device_memory(&device->memory, handle);
    result = result ? result : rdx_cu.driver_version(&device->driver);
    return rdx_cuda_check(result, "describing the GPU");
}

static struct rdx_gpu *find_gpu(unsigned long long id)
{
    struct rdx_gpu *gpu = atomic_load_explicit(&gpus, memory_order_acquire);
    while (gpu && gpu->id != id)
        gpu = gpu->next;
    return gpu;
}

/* Makes the struct rdx_gpu of the current context. */
static redux_status add_gpu(unsigned long long id, struct rdx_gpu **added)
{
    struct rdx_device device;
    CUdevice ordinal;
    redux_status status = rdx_cuda_check(rdx_cu.context_device(&ordinal), "finding the context's GPU");
    if (status != REDUX_OK || (status = rdx_device_describe(ordinal, &device)) != REDUX_OK)
        return status;
    if (device.major < OLDEST_MAJOR)
        return rdx_fail(REDUX_ERROR_NO_GPU, "%s has compute capability %d.%d, and redux needs %d.0",
                        device.name, device.major, device.minor, OLDEST_MAJOR);
    struct rdx_gpu *gpu = *added = calloc(1, sizeof *gpu);
    if (!gpu)
        return rdx_out_of_memory();
    gpu->id = id;
    gpu->device = device;
    pthread_mutex_init(&gpu->lease_lock, NULL);
    pthread_mutex_init(&gpu->kernel_lock, NULL);
    for (size_t i = 0; i < RDX_COUNT(gpu->load_locks); i++)
        pthread_mutex_init(&gpu->load_locks[i], NULL);
    pthread_mutex_init(&gpu->staging_lock, NULL);
    gpu->next = atomic_load(&gpus);
    atomic_store(&gpus, gpu);
    return REDUX_OK;
}

static redux_status get_gpu(unsigned long long id, struct rdx_gpu **gpu)
{
    if ((*gpu = find_gpu(id)))
        return REDUX_OK;
    pthread_mutex_lock(&gpus_lock);
    const redux_status status = (*gpu = find_gpu(id)) ? REDUX_OK : add_gpu(id, gpu);
    pthread_mutex_unlock(&gpus_lock);
    return status;
}

/* Retained for good, since the last release would reset it. After a reset it must be retained again. */
static redux_status primary_context(int ordinal, CUcontext *context, unsigned long long *id)
{
    static _Atomic CUcontext retained[MAX_DEVICES];
    CUdevice device;
    if (ordinal < 0 || ordinal >= MAX_DEVICES)
        return rdx_fail(REDUX_ERROR_NO_GPU, "GPU %d is beyond the first %d", ordinal, MAX_DEVICES);
    if ((*context = atomic_load(&retained[ordinal])) && rdx_cu.context_id(*context, id) == CUDA_SUCCESS)
        return REDUX_OK;
    const int mode = rdx_capture_relax();
    sigset_t saved;
    rdx_block_signals(&saved); /* a context has a thread, which inherits the mask */
    CUresult result = rdx_cu.device_get(&device, ordinal);
    result = result ? result : rdx_cu.primary_retain(context, device);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    rdx_capture_restore(mode);
    result = result ? result : rdx_cu.context_id(*context, id);
    if (result == CUDA_SUCCESS)
        atomic_store(&retained[ordinal], *context);
    return rdx_cuda_check(result, "creating a context");
}

/* The array whose memory ties the work to one GPU, or NULL. */
static redux_status find_owner(const struct rdx_array *arrays, unsigned count, const struct rdx_array **owner)
{
    *owner = NULL;
    for (const struct rdx_array *array = arrays; array < arrays + count; array++) {
        if (array->memory != RDX_MEMORY_DEVICE && !(array->memory == RDX_MEMORY_REGION && array->context))
            continue;
        if (*owner && (*owner)->ordinal != array->ordinal)
            return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is on GPU %d, but %s is on GPU %d", (*owner)->name,
                            (*owner)->ordinal, array->name, array->ordinal);
        *owner = *owner ? *owner : array;
    }
    return REDUX_OK;
}

/* NULL, legacy and per-thread belong to whichever context is current. */
static bool is_special(CUstream stream)
{
    return (uintptr_t)stream <= 2;
}

/* The ranks of a machine take its GPUs in turn. */
static int default_ordinal(void)
{
    static atomic_int known = -1;
    int count = 0;
    if (known < 0 && rdx_cu.device_count(&count) == CUDA_SUCCESS && count > 0)
        known = (int)(rdx_local_rank() % (unsigned)count);
    return RDX_MAX(known, 0);
}

static redux_status choose_context(struct rdx_queue *queue, CUcontext current, const struct rdx_array *owner,
                                   unsigned long long *id)
{
    CUdevice device = 0;
    if (!is_special(queue->stream)) {
        const CUresult result = rdx_cu.stream_context(queue->stream, &queue->context);
        return rdx_cuda_check(result ? result : rdx_cu.context_id(queue->context, id),
                              "looking up the stream");
    }
    /* Pool memory has a device but no context. */
    if (owner && owner->context)
        queue->context = owner->context;
    else if (current &&
             (!owner || (rdx_cu.context_device(&device) == CUDA_SUCCESS && device == owner->ordinal)))
        queue->context = current;
    if (queue->context && rdx_cu.context_id(queue->context, id) == CUDA_SUCCESS)
        return REDUX_OK;
    return primary_context(owner ? owner->ordinal : default_ordinal(), &queue->context, id);
}

/* While a blocking stream is captured, any use of the legacy stream would ruin the capture, and no other
 * stream follows all that it does. Another thread's capture will end; the driver does not say whose it is. */
static redux_status check_capture(struct rdx_queue *queue)
{
    enum { LEGACY_BARRED = 906, PATIENCE_NS = 2000000000, NAP_US = 100 };
    int capturing = 0;
    CUresult result = rdx_cu.stream_capturing(queue->stream, &capturing);
    if (result == LEGACY_BARRED && !queue->async) {
        for (const uint64_t began = rdx_now_ns();
             result == LEGACY_BARRED && rdx_now_ns() - began < PATIENCE_NS;) {
            usleep(NAP_US);
            result = rdx_cu.stream_capturing(queue->stream, &capturing);
        }
    }
    if (result == LEGACY_BARRED)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "CUDA bars the legacy stream while a blocking stream is being "
                                              "captured: name another in options.stream");
    queue->capturing = capturing;
    if (result == CUDA_SUCCESS && capturing && !queue->async)
        return rdx_fail(REDUX_ERROR_ARGUMENT,
                        "the stream is being captured, so the call must be asynchronous");
    return rdx_cuda_check(result, "checking the stream");
}

/* A blocking call waits, allocates and times, all of which would ruin a capture that another thread has under
 * way. So it relaxes the capture mode throughout; an asynchronous call does that only where it must. */
static redux_status enter(struct rdx_queue *queue, CUcontext current)
{
    const CUresult result = queue->context != current ? rdx_cu.context_push(queue->context) : CUDA_SUCCESS;
    if (result != CUDA_SUCCESS)
        return rdx_cuda_check(result, "entering the context");
    queue->pushed = queue->context != current;
    queue->relaxed = !queue->async;
    if (queue->relaxed)
        queue->capture_mode = rdx_capture_relax();
    return REDUX_OK;
}

static redux_status check_owner(const struct rdx_queue *queue, const struct rdx_array *owner)
{
    if (owner && owner->ordinal != queue->gpu->device.ordinal)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is on GPU %d, but options.stream is on GPU %d", owner->name,
                        owner->ordinal, queue->gpu->device.ordinal);
    return REDUX_OK;
}

/* The host reads ordinary memory as soon as a copy of it is queued, ahead of the stream's earlier work. */
static redux_status await_host_inputs(const struct rdx_queue *queue, const struct rdx_array *arrays,
                                      unsigned count)
{
    for (const struct rdx_array *array = arrays; array < arrays + count && !queue->async; array++)
        if (array->memory == RDX_MEMORY_HOST && array->access & REDUX_READS && array->bytes > 0 &&
            (queue->stream || array->context))
            return rdx_queue_wait(queue);
    return REDUX_OK;
}

redux_status rdx_queue_open(struct rdx_queue *queue, CUstream stream, bool async,
                            const struct rdx_array *arrays, unsigned count)
{
    const struct rdx_array *owner;
    CUcontext current = NULL;
    unsigned long long id;
    *queue = (struct rdx_queue){.stream = stream, .async = async};
    redux_status status = rdx_cuda_check(rdx_cu.context_current(&current), "finding the current context");
    if (status != REDUX_OK || (status = find_owner(arrays, count, &owner)) != REDUX_OK ||
        (status = choose_context(queue, current, owner, &id)) != REDUX_OK ||
        (status = enter(queue, current)) != REDUX_OK)
        return status;
    if ((status = get_gpu(id, &queue->gpu)) != REDUX_OK || (status = check_owner(queue, owner)) != REDUX_OK ||
        (status = check_capture(queue)) != REDUX_OK ||
        (status = await_host_inputs(queue, arrays, count)) != REDUX_OK)
        rdx_queue_close(queue);
    return status;
}

void rdx_queue_close(struct rdx_queue *queue)
{
    CUcontext popped;
    if (queue->relaxed)
        rdx_capture_restore(queue->capture_mode);
    if (queue->pushed)
        rdx_cu.context_pop(&popped);
    queue->pushed = queue->relaxed = false;
}

redux_status rdx_stream_wait(CUstream stream, CUcontext otherwise)
{
    struct rdx_queue queue = {.stream = stream};
    CUcontext current = NULL;
    if (!rdx_cu.capture_mode) /* the program's driver is too old for the library's own use */
        return rdx_queue_wait(&queue);
    CUresult result = rdx_cu.context_current(&current);
    queue.context = current ? current : otherwise;
    if (result == CUDA_SUCCESS && !is_special(stream))
        result = rdx_cu.stream_context(stream, &queue.context);
    redux_status status = rdx_cuda_check(result, "looking up the stream");
    if (status != REDUX_OK || !queue.context || (status = enter(&queue, current)) != REDUX_OK)
        return status;
    if ((status = check_capture(&queue)) == REDUX_OK)
        status = rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    return status;
}
