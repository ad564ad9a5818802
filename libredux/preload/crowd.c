#include "config.h"

#include "base/clock.h"
#include "base/keep_errno.h"
#include "crowd.h"
#include "loaded.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Threads that overlapped once are taken to be at work between their calls too, for this long. */
enum { CROWDED_NS = 200000000 };

static atomic_uint callers;
static _Atomic uint64_t crowded_until;

/* A function of a library that may arrive at any moment, and in a plugin's private scope. */
struct query {
    const char *name;
    int (*_Atomic function)(void);
    _Atomic uint64_t absent_at;
};

/* Gives 0 while the function is absent. */
static int ask(struct query *query)
{
    if (!query->function) {
        const uint64_t loads = rdx_load_count();
        if (loads == query->absent_at)
            return 0;
        query->function = (int (*)(void))rdx_find_anywhere(query->name);
        query->absent_at = loads;
    }
    return query->function ? query->function() : 0;
}

static unsigned threads_in_environment;
static bool has_own_count;

static void read_environment(void)
{
    static const char *const names[] = {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "MKL_NUM_THREADS",
                                        "BLIS_NUM_THREADS"};
    RDX_KEEP_ERRNO;
    has_own_count = secure_getenv("REDUX_THREADS") != NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names && !threads_in_environment; i++) {
        const char *text = secure_getenv(names[i]);
        const long count = text ? strtol(text, NULL, 10) : 0;
        threads_in_environment = count > 0 && count <= INT_MAX ? (unsigned)count : 0;
    }
}

/* What the program allows its BLAS, or 0. A threaded OpenBLAS also knows of openblas_set_num_threads. */
static unsigned blas_threads(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static struct query is_threaded = {.name = "openblas_get_parallel"},
                        threads = {.name = "openblas_get_num_threads"};
    pthread_once(&once, read_environment);
    return has_own_count ? 0 : ask(&is_threaded) ? (unsigned)ask(&threads) : threads_in_environment;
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
    static struct query in_openmp_region = {.name = "omp_in_parallel"};
    if (atomic_fetch_add_explicit(&callers, 1, memory_order_relaxed) > 0)
        atomic_store_explicit(&crowded_until, rdx_now_ns() + CROWDED_NS, memory_order_relaxed);
    return recently_crowded() || ask(&in_openmp_region) ? 1 : blas_threads();
}

void rdx_crowd_leave(void)
{
    atomic_fetch_sub_explicit(&callers, 1, memory_order_relaxed);
}
