/* The two halves of a blocking reduction of a whole array, other than an exact sum. */
#ifndef RDX_REDUCE_H
#define RDX_REDUCE_H

#include "log.h"
#include "problem.h"

/* Computes the state on the device that `place` names. `arrays` holds the inputs, placed. */
redux_status rdx_reduce_state(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                              enum rdx_place place, struct rdx_state *state, struct rdx_trace *trace);

/* Stores the result of the state of problem->n elements, or says that it has none. */
redux_status rdx_reduce_finish(const struct rdx_problem *problem, const struct rdx_state *state,
                               struct rdx_array *result, bool from_gpu);

#endif
