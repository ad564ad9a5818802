/* Reductions along axes on the GPU. */
#ifndef RDX_AXES_GPU_H
#define RDX_AXES_GPU_H

#include "axes.h"
#include "base/log.h"
#include "run/copy.h"

/* Queues the work. The addresses in `axes` are the GPU's. */
redux_status rdx_axes_gpu(const struct rdx_axes *axes, const struct rdx_queue *queue,
                          struct rdx_record *record);

#endif
