/* A queue is where one call's GPU work goes: a context, made current for the call, and a stream in it. */
#ifndef RDX_CUDA_QUEUE_H
#define RDX_CUDA_QUEUE_H

#include "driver.h"
#include "model/array.h"

#include <pthread.h>

struct rdx_device {
    char name[96];
    int ordinal, major, minor, multiprocessors, driver;
    int concurrent_managed; /* 0 if the host faults on managed memory until it has waited for kernels */
    size_t memory;
};

/* What the library keeps for one context. It is never freed: if the context is destroyed or reset, all that
 * it refers to goes with it, and its id never comes back. */
struct rdx_gpu {
    struct rdx_gpu *next;
    unsigned long long id;
    struct rdx_device device;
    pthread_mutex_t lease_lock, kernel_lock, staging_lock;
    pthread_mutex_t load_locks[61]; /* by a module's key, so that several can compile at once */
    struct rdx_lease *leases;
    struct rdx_module *_Atomic modules;
    char *staging; /* pinned memory that host arrays pass through */
    size_t staging_size;
};

struct rdx_queue {
    struct rdx_gpu *gpu;
    CUcontext context;
    CUstream stream;
    bool pushed, relaxed, async, capturing;
    int capture_mode; /* the thread's own, while it is relaxed */
};

redux_status rdx_device_describe(int ordinal, struct rdx_device *device);

/* Picks the stream's context, else that of the placed arrays, else the current one, else the primary one.
 * The driver must be started. On success the caller ends with rdx_queue_close. */
redux_status rdx_queue_open(struct rdx_queue *queue, CUstream stream, bool async,
                            const struct rdx_array *arrays, unsigned count);
void rdx_queue_close(struct rdx_queue *queue);

/* Waits for a stream without opening a queue. A special stream is that of the current context, else that of
 * `otherwise`; with neither, it has no work. CUDA must be active. */
redux_status rdx_stream_wait(CUstream stream, CUcontext otherwise);

static inline redux_status rdx_queue_wait(const struct rdx_queue *queue)
{
    return rdx_cuda_check(rdx_cu.stream_wait(queue->stream), "waiting for the GPU");
}

/* Clears whole 32-bit words. */
static inline redux_status rdx_queue_zero(const struct rdx_queue *queue, CUdeviceptr start, size_t bytes)
{
    return rdx_cuda_check(rdx_cu.fill_32(start, 0, bytes / sizeof(uint32_t), queue->stream),
                          "clearing memory");
}

#endif
