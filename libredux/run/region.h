/* Data regions: host arrays that have a lasting copy on the GPU.
 *
 * Whatever the clauses say, a region copies each array in, and at its end copies back what loops on the GPU
 * have written. So a program gives the same answer with a GPU as without. */
#ifndef RDX_REGION_H
#define RDX_REGION_H

#include "base/isa.h"
#include "place.h"

/* If a region holds the whole array, marks it so and returns true. */
bool rdx_region_locate(struct rdx_array *array);

/* Brings the host's copy of these arrays up to date, before the host uses them. */
redux_status rdx_region_before_host(const struct rdx_array *arrays, unsigned count);
/* Passes on to the GPU's copy what the host may have written. */
redux_status rdx_region_after_host(const struct rdx_array *arrays, unsigned count);
/* Hands every region's arrays to host code that may read or write any of them. */
redux_status rdx_region_yield(void);
/* Notes what a kernel may have written. */
void rdx_region_after_gpu(const struct rdx_array *arrays, unsigned count);

/* For REDUX_CHECK: fails if the host has changed one of these arrays behind its region's back. */
redux_status rdx_region_audit(const struct rdx_array *arrays, unsigned count);
/* For REDUX_CHECK: as rdx_region_before_host, but the GPU's copy still counts as the newer one. */
redux_status rdx_region_peek(const struct rdx_array *array);

/* Which of a loop's CPU codes suits this machine. */
static inline int rdx_loop_code_level(void)
{
    const enum rdx_isa isa = rdx_cpu_isa();
    return isa == RDX_ISA_AVX512 ? REDUX_CODE_AVX512
           : isa == RDX_ISA_AVX2 ? REDUX_CODE_AVX2
                                 : REDUX_CODE_GENERIC;
}

/* Sets redux_loop_direct from the environment and the open regions. */
void rdx_update_direct(void);

#endif
