/* The thread pool. It starts threads only when there is work for them, and survives fork. */
#ifndef RDX_CPU_POOL_H
#define RDX_CPU_POOL_H

#include <stdint.h>

/* `worker` is below the number of threads asked for, and no two tasks with the same one run at once. */
typedef void rdx_task(void *context, uint64_t index, unsigned worker);

/* The most threads that a job can have, counting the caller. */
unsigned rdx_pool_size(void);

/* How many threads repay work that would take one of them about work_ns. A `limit` of 0 is none. */
unsigned rdx_pool_threads(double work_ns, unsigned limit);

/* Runs tasks 0 to count - 1 on at most `threads` threads, the caller among them, and returns how many it had.
 * It cannot fail: if the pool is in use or cannot grow, the caller does the work. Workers are in the default
 * floating-point mode. */
unsigned rdx_pool_run(unsigned threads, uint64_t count, rdx_task *task, void *context);

#endif
