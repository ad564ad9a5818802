/* Whole arrays on the GPU. */
#ifndef RDX_ARRAY_GPU_H
#define RDX_ARRAY_GPU_H

#include "cuda/bind.h"
#include "cuda/grid.h"
#include "run/dispatch.h"

/* The work's arrays are the inputs, and its context receives their state. Host data goes through in pieces,
 * so it may be of any size. */
redux_status rdx_array_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                           struct rdx_record *record);

/* The inputs are followed by the result and the status word. */
redux_status rdx_array_gpu_async(const struct rdx_work *work, const struct rdx_queue *queue,
                                 struct rdx_record *record);

/* The text of a recipe's module, as it is loaded for a blocking call and for an asynchronous one. The caller
 * frees it. */
redux_status rdx_cuda_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text);
redux_status rdx_cuda_queued_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text);
/* That of the module which a blocking call launches for a later pass of model/range.h. */
redux_status rdx_cuda_later_array_text(const struct rdx_recipe *recipe, unsigned pass, char **text);

#endif
