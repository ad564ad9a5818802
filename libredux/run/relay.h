/* Copies between the host and the GPU, through the pinned memory of staging.h. */
#ifndef RDX_RUN_RELAY_H
#define RDX_RUN_RELAY_H

#include "cuda/queue.h"

/* As the driver's asynchronous copies. It moves ordinary memory through a pinned buffer on one thread, at an
 * eighth of the bus's speed, so these relay a large array themselves, on all threads. */
CUresult rdx_upload(const struct rdx_queue *queue, CUdeviceptr to, const void *from, size_t bytes);
CUresult rdx_download(const struct rdx_queue *queue, void *to, CUdeviceptr from, size_t bytes);

#endif
