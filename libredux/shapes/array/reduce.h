/* The two halves of a blocking reduction of a whole array, other than an exact sum. */
#ifndef RDX_REDUCE_H
#define RDX_REDUCE_H

#include "base/log.h"
#include "model/problem.h"

/* The state after the first pass, and after the later ones (model/range.h) that it has called for. */
struct rdx_states {
    struct rdx_state after[RDX_PASSES];
    unsigned made; /* a bit for each later pass that has its state here */
};

redux_status rdx_reduce_states(struct rdx_problem *problem, struct rdx_states *states,
                               struct rdx_record *record);

/* Stores the result of the states of problem->n elements, or says that it has none. */
redux_status rdx_reduce_finish(const struct rdx_problem *problem, const struct rdx_states *states,
                               struct rdx_array *result, bool from_gpu);

#endif
