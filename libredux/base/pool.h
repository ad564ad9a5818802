/* The thread pool: an OpenMP runtime's threads if the process has one, and else the library's own. It starts
 * threads only when there is work for them, and survives fork, and longjmp from a signal's handler. */
#ifndef RDX_BASE_POOL_H
#define RDX_BASE_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `worker` is below the number of threads asked for, and no two tasks with the same one run at once. */
typedef void rdx_task(void *context, uint64_t index, unsigned worker);

/* What this thread's jobs ask for, while it runs a program's own loop. Zero asks nothing. */
struct rdx_pool_request {
    unsigned threads; /* in place of the usual number */
    size_t stack;     /* bytes that a task may use */
};

extern _Thread_local struct rdx_pool_request rdx_pool_request;

/* The most threads that a job can have, counting the caller. */
unsigned rdx_pool_size(void);
/* Counts threads of the library that keep a core busy outside the pool. `change` is 1 or -1. */
void rdx_pool_count_outsider(int change);

/* How many threads repay work that would take one of them about work_ns. A `limit` of 0 is none. */
unsigned rdx_pool_threads(double work_ns, unsigned limit);

/* Runs tasks 0 to count - 1 on at most `threads` threads, the caller among them, and returns how many it had.
 * It cannot fail: if the pool is in use or cannot grow, the caller does the work. Every task has the caller's
 * floating-point environment and locale, and the caller gets their exception flags and errno. */
unsigned rdx_pool_run(unsigned threads, uint64_t count, rdx_task *task, void *context);

extern atomic_bool rdx_pool_abandoning __attribute__((visibility("hidden")));
bool rdx_pool_is_helping(void);

/* Whether the caller has jumped out of the job that this task belongs to. A long task should then end. */
static inline bool rdx_pool_abandoned(void)
{
    return atomic_load_explicit(&rdx_pool_abandoning, memory_order_relaxed) && rdx_pool_is_helping();
}

#endif
