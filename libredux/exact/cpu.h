/* Exact sums of a recipe's terms on the CPU. */
#ifndef RDX_EXACT_CPU_H
#define RDX_EXACT_CPU_H

#include "cpu/source.h"
#include "sum.h"

/* Adds the terms of n elements from `first` on, in this thread. */
void rdx_exact_cpu_range(const struct rdx_source *source, uint64_t first, uint64_t n,
                         struct rdx_exact_total *total);

/* The same on as many threads as repay it, up to `limit` unless that is 0. Returns how many it used. */
unsigned rdx_exact_cpu_parallel(const struct rdx_source *source, uint64_t first, uint64_t n, unsigned limit,
                                struct rdx_exact_total *total);

/* A rough time for n elements on one core. */
double rdx_exact_cpu_ns(const struct rdx_source *source, uint64_t n);

#endif
