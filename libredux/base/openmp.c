/* GNU's, LLVM's and Intel's runtimes all have these entries. Unlike GOMP_parallel, the pair that starts and
 * ends a region lets one that is left by longjmp be ended. */
#include "config.h"

#include "env.h"
#include "numbers.h"
#include "openmp.h"
#include "process.h"
#include "program.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#define ENTRIES(X)                                                                                           \
    X(void, GOMP_parallel_start, (void (*)(void *), void *, unsigned))                                       \
    X(void, GOMP_parallel_end, (void))                                                                       \
    X(int, omp_get_thread_num, (void))                                                                       \
    X(int, omp_get_num_threads, (void))                                                                      \
    X(int, omp_get_max_threads, (void))                                                                      \
    X(int, omp_get_num_procs, (void))                                                                        \
    X(int, omp_in_parallel, (void))                                                                          \
    X(int, omp_pause_resource_all, (int))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE_WEAK(result, name, parameters) __attribute__((weak)) result name parameters;
#define MEMBER(result, name, parameters) result(*name) parameters;
// NOLINTEND(bugprone-macro-parentheses)
#define LINKED(result, name, parameters) name,
#define LOOK_UP(result, name, parameters) *(void **)&found->name = dlsym(library, #name);

ENTRIES(DECLARE_WEAK)

struct runtime {
    ENTRIES(MEMBER)
};

static const struct runtime *_Atomic runtime;
static atomic_uint cpus;
static atomic_bool is_shunned;
static _Thread_local bool has_led_team;

/* The kernel marks a process that has been forked and has not called exec, as this one may have been before
 * it loaded the library. */
static bool is_forked_copy(void)
{
    enum { FLAGS_FIELD = 9, FORKED = 0x40 };
    return rdx_process_stat(FLAGS_FIELD) & FORKED;
}

/* Finds a runtime that a plugin has loaded in its private scope. The handle keeps it loaded. */
static void find_loaded(struct runtime *found)
{
    static const char *const names[] = {"libgomp.so.1", "libomp.so.5", "libomp.so", "libiomp5.so"};
    void *library = NULL;
    for (size_t i = 0; i < RDX_COUNT(names) && !library; i++)
        library = dlopen(names[i], RTLD_LAZY | RTLD_NOLOAD);
    if (library) {
        ENTRIES(LOOK_UP)
    }
}

void rdx_openmp_search(void)
{
    static struct runtime kept;
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    struct runtime found = {ENTRIES(LINKED)};
    if (runtime || is_shunned)
        return;
    if (!found.GOMP_parallel_start)
        find_loaded(&found);
    if (!found.GOMP_parallel_start || !found.omp_get_max_threads || !found.omp_get_num_procs)
        return;
    cpus = (unsigned)found.omp_get_num_procs();
    /* A child would inherit threads that are gone, and before_fork cannot end them. */
    if (is_forked_copy() || (rdx_program_has(RDX_FORKS) && rdx_program_has(RDX_HAS_THREAD_LOCALS))) {
        is_shunned = true;
    } else if (!atomic_flag_test_and_set(&is_taken)) {
        kept = found;
        runtime = &kept;
    }
}

bool rdx_openmp_present(void)
{
    return atomic_load_explicit(&runtime, memory_order_acquire) != NULL;
}

/* GNU's runtime hangs in a child whose parent had threads, and this library may be all that started them. So
 * they are ended first, unless the program has thread-local variables: it may then be using OpenMP itself,
 * and would lose its threadprivate values. */
static void before_fork(void)
{
    enum { SOFT = 1 };
    const struct runtime *used = runtime;
    if (used && has_led_team && used->omp_pause_resource_all && !rdx_program_has(RDX_HAS_THREAD_LOCALS))
        used->omp_pause_resource_all(SOFT);
}

static void in_child(void)
{
    is_shunned = true;
    runtime = NULL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_child);
}

bool rdx_openmp_in_region(void)
{
    return runtime->omp_in_parallel();
}

unsigned rdx_openmp_chosen_threads(void)
{
    const unsigned threads = (unsigned)runtime->omp_get_max_threads();
    return threads != cpus || rdx_env()->openmp_threads ? threads : 0;
}

unsigned rdx_openmp_cpus(void)
{
    return cpus;
}

/* A handler that is added later runs earlier, and so before the runtime's own. */
static void prepare_for_forks(void)
{
    pthread_atfork(before_fork, NULL, NULL);
}

void rdx_openmp_begin(unsigned threads, void (*function)(void *), void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    sigset_t saved;
    /* Threads that start now must not take a signal that the program blocks later, and waits for. */
    const bool masks = !has_led_team && rdx_program_has(RDX_BLOCKS_SIGNALS);
    if (!has_led_team)
        pthread_once(&once, prepare_for_forks);
    has_led_team = true;
    if (masks)
        rdx_block_signals(&saved);
    runtime->GOMP_parallel_start(function, context, threads);
    if (masks)
        pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

void rdx_openmp_end(void)
{
    runtime->GOMP_parallel_end();
}

unsigned rdx_openmp_member(void)
{
    return (unsigned)runtime->omp_get_thread_num();
}

unsigned rdx_openmp_members(void)
{
    return (unsigned)runtime->omp_get_num_threads();
}
