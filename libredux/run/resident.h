/* A thread's mappings, as a cache of the host's memory. */
#ifndef RDX_RESIDENT_H
#define RDX_RESIDENT_H

#include "base/isa.h"
#include "mapping.h"

#include <stdatomic.h>

/* How many mappings all the threads have. */
extern atomic_uint rdx_mapping_count;

static inline bool rdx_any_resident(void)
{
    return atomic_load_explicit(&rdx_mapping_count, memory_order_relaxed) > 0;
}

/* The first of this thread's mappings. A forked child has none. */
struct rdx_mapping *rdx_resident_first(void);
/* The mapping that is used for all these bytes, or null. */
struct rdx_mapping *rdx_resident_find(struct rdx_interval where);

/* Starts a piece of work, whose mappings will not be evicted to make room for each other. */
void rdx_resident_begin(void);
/* Sees to it that one mapping has all these bytes, unless memory is short. It may replace those that it
 * overlaps. Without a queue the mapping is a stand-in. */
redux_status rdx_resident_reserve(const struct rdx_queue *queue, struct rdx_interval where, const char *name);
/* Gives the host what it lacks, and frees the mapping. */
redux_status rdx_resident_evict(struct rdx_mapping *mapping);
redux_status rdx_resident_evict_all(void);

/* Makes these bytes current on the host; and notes that the host may have changed them. */
redux_status rdx_resident_fetch(struct rdx_interval where);
redux_status rdx_resident_invalidate(struct rdx_interval where);

/* Which of a loop's CPU codes suits this machine. */
static inline int rdx_loop_code_level(void)
{
    const enum rdx_isa isa = rdx_cpu_isa();
    return isa == RDX_ISA_AVX512 ? REDUX_CODE_AVX512
           : isa == RDX_ISA_AVX2 ? REDUX_CODE_AVX2
                                 : REDUX_CODE_GENERIC;
}

/* Sets redux_loop_direct from the environment and the mappings. */
void rdx_update_direct(void);

#endif
