/* Exact sums of whole arrays. */
#ifndef RDX_EXACT_ARRAY_H
#define RDX_EXACT_ARRAY_H

#include "run/dispatch.h"
#include "sum.h"

/* Sets *total to the sum of the problem's terms. */
redux_status rdx_exact_array(struct rdx_problem *problem, struct rdx_exact_total *total,
                             struct rdx_record *record);
/* The same, rounded. */
redux_status rdx_exact_reduce(struct rdx_problem *problem, struct rdx_array *result,
                              struct rdx_record *record);

/* The work's arrays are the inputs, and its context receives their total. Host data goes through in pieces,
 * so it may be of any size. */
redux_status rdx_exact_array_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                                 struct rdx_record *record);
/* The inputs, which must not be empty, are followed by the result and the status word. */
redux_status rdx_exact_array_gpu_async(const struct rdx_work *work, const struct rdx_queue *queue,
                                       struct rdx_record *record);

/* The text of the module for a float sum's exact form, as it is loaded. The caller frees it. */
redux_status rdx_exact_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text);

/* The exact form of a float sum, or why there is none. */
redux_status rdx_exact_recipe(const struct rdx_recipe *recipe, struct rdx_recipe *exact);

#endif
