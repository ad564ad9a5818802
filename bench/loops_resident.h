/* What the programs that time the loops of loops_resident.c share, in C and C++. */
#ifndef BENCH_LOOPS_RESIDENT_H
#define BENCH_LOOPS_RESIDENT_H

#include "report.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "loops.h"

/* A loop that is not offloaded has no `run`. */
extern const struct resident_loop offload_loops[RESIDENT_LOOPS];
#ifdef __cplusplus
}
#endif

static inline struct bench_case resident_case(const struct resident_loop *loop, long n)
{
    return bench_case_of("loops-resident", (double)n, (double)n * loop->arrays * sizeof(float), "%s",
                         loop->name);
}

#endif
