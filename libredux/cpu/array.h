/* Whole arrays on the CPU. */
#ifndef RDX_CPU_ARRAY_H
#define RDX_CPU_ARRAY_H

#include "log.h"
#include "source.h"

void rdx_cpu_array(const struct rdx_problem *problem, struct rdx_state *state, struct rdx_trace *trace);

#endif
