/* Launches that need more than module.h gives. */
#ifndef RDX_CUDA_LAUNCH_H
#define RDX_CUDA_LAUNCH_H

#include "module.h"

/* Launches an entry that copes with any one-dimensional shape, with about a thread for each of `items`. */
redux_status rdx_launch_over(const struct rdx_queue *queue, struct rdx_module *module, const char *entry,
                             uint64_t items, void **arguments);

/* Every GPU that the kernels run on can give a block this much shared memory. */
enum { RDX_MOST_SHARED = 64 << 10 };

/* Lets a kernel have more dynamic shared memory than the usual 48 KiB. Every caller must ask for the same. */
redux_status rdx_allow_shared(const struct rdx_kernel *kernel, unsigned bytes);

#endif
