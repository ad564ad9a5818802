/* Whole arrays on the CPU. */
#ifndef RDX_CPU_ARRAY_H
#define RDX_CPU_ARRAY_H

#include "log.h"
#include "source.h"

/* The state of n elements from `first` on, in the fixed order, with positions that count from there. Uses at
 * most `threads` threads, and returns how many it had. */
unsigned rdx_cpu_range(const struct rdx_source *source, uint64_t first, uint64_t n, unsigned threads,
                       struct rdx_state *state);

void rdx_cpu_array(const struct rdx_problem *problem, struct rdx_state *state, struct rdx_trace *trace);

#endif
