/* An annotated loop that has scans. Each function leaves the state of all terms, with the scans' totals in
 * it. */
#ifndef RDX_LOOP_SCANS_H
#define RDX_LOOP_SCANS_H

#include "cuda/queue.h"
#include "loop.h"

static inline bool rdx_loop_surveys(const struct rdx_run *run)
{
    return run->call->redux_flags & REDUX_CALL_SURVEY;
}

redux_status rdx_loop_scan_on_cpu(struct rdx_run *run, union redux_word *state);
redux_status rdx_loop_scan_on_gpu(const struct rdx_queue *queue, struct rdx_run *run, void *captures,
                                  union redux_word *state, bool *launched);

#endif
