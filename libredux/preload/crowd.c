#include "config.h"

#include "clock.h"
#include "crowd.h"
#include "loaded.h"

#include <stdatomic.h>

/* Threads that overlapped once are taken to be at work between their calls too, for this long. */
enum { CROWDED_NS = 200000000 };

typedef int in_parallel_fn(void);

static atomic_uint callers;
static _Atomic uint64_t crowded_until;

/* The OpenMP run time may arrive at any moment, and in a plugin's private scope. */
static bool in_openmp_region(void)
{
    static _Atomic(in_parallel_fn *) in_parallel;
    static _Atomic uint64_t absent_at;
    in_parallel_fn *function = atomic_load(&in_parallel);
    if (function)
        return function();
    const uint64_t loads = rdx_load_count();
    if (loads == atomic_load(&absent_at))
        return false;
    function = (in_parallel_fn *)rdx_find_anywhere("omp_in_parallel");
    if (function)
        atomic_store(&in_parallel, function);
    else
        atomic_store(&absent_at, loads);
    return function && function();
}

static bool recently_crowded(void)
{
    const uint64_t until = atomic_load_explicit(&crowded_until, memory_order_relaxed);
    if (until && rdx_now_ns() > until)
        atomic_store(&crowded_until, 0);
    return until != 0;
}

unsigned rdx_crowd_enter(void)
{
    if (atomic_fetch_add_explicit(&callers, 1, memory_order_relaxed) > 0)
        atomic_store_explicit(&crowded_until, rdx_now_ns() + CROWDED_NS, memory_order_relaxed);
    return recently_crowded() || in_openmp_region() ? 1 : 0;
}

void rdx_crowd_leave(void)
{
    atomic_fetch_sub_explicit(&callers, 1, memory_order_relaxed);
}
