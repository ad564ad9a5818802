/* Whole arrays on the CPU. */
#ifndef RDX_ARRAY_CPU_H
#define RDX_ARRAY_CPU_H

#include "base/log.h"
#include "cpu/source.h"

/* The state of the first n elements, on the threads that repay it, up to `limit` unless that is 0. Returns
 * how many it used. */
unsigned rdx_cpu_range(const struct rdx_source *source, uint64_t n, unsigned limit, struct rdx_state *state);

void rdx_cpu_array(const struct rdx_problem *problem, struct rdx_state *state, struct rdx_record *record);

#endif
