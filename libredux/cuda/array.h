/* Whole arrays on the GPU. */
#ifndef RDX_CUDA_ARRAY_H
#define RDX_CUDA_ARRAY_H

#include "bind.h"
#include "grid.h"

/* `arrays` holds the placed inputs. Host data goes through in pieces, so it may be of any size. */
redux_status rdx_cuda_array(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                            struct rdx_state *state, struct rdx_trace *trace);

/* Opens an asynchronous call's queue, and maps its arrays: the inputs, the result and the status word. */
redux_status rdx_cuda_array_open_async(struct rdx_queue *queue, const struct rdx_problem *problem,
                                       struct rdx_array *arrays, unsigned inputs);

/* Takes the same arrays. */
redux_status rdx_cuda_array_async(const struct rdx_problem *problem, struct rdx_array *arrays,
                                  unsigned inputs, struct rdx_trace *trace);

/* The text of a recipe's module, as it is loaded for a blocking call and for an asynchronous one. The caller
 * frees it. */
redux_status rdx_cuda_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text);
redux_status rdx_cuda_queued_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text);
/* That of the module which a blocking call launches for a later pass of range.h. */
redux_status rdx_cuda_later_array_text(const struct rdx_recipe *recipe, unsigned pass, char **text);

#endif
