/* Exact sums of whole arrays. `arrays` holds the problem's inputs, placed. */
#ifndef RDX_EXACT_ARRAY_H
#define RDX_EXACT_ARRAY_H

#include "log.h"
#include "problem.h"
#include "sum.h"

/* Sets *total to the sum of the problem's terms, on the device that `place` names. */
redux_status rdx_exact_array(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                             enum rdx_place place, struct rdx_exact_total *total, struct rdx_trace *trace);

/* The same, rounded into the array that follows the inputs. */
redux_status rdx_exact_reduce(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                              enum rdx_place place, struct rdx_trace *trace);

/* Adds to *total. Host data goes through in pieces, so it may be of any size. */
redux_status rdx_exact_cuda_array(const struct rdx_problem *problem, struct rdx_array *arrays,
                                  unsigned inputs, struct rdx_exact_total *total, struct rdx_trace *trace);

/* The inputs, which must not be empty, are followed by the result and the status word. */
redux_status rdx_exact_cuda_array_async(const struct rdx_problem *problem, struct rdx_array *arrays,
                                        unsigned inputs, struct rdx_trace *trace);

/* The text of the module for a float sum's exact form, as it is loaded. The caller frees it. */
redux_status rdx_exact_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text);

/* The exact form of a float sum, or why there is none. */
redux_status rdx_exact_recipe(const struct rdx_recipe *recipe, struct rdx_recipe *exact);

#endif
