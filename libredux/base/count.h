/* How many threads are worth starting. */
#ifndef RDX_BASE_COUNT_H
#define RDX_BASE_COUNT_H

/* How many CPUs this thread may use, by its affinity mask, its control group's quota and the MPI ranks beside
 * it; at least 1. */
unsigned rdx_cpu_count(void);
/* The quota alone, in whole CPUs, or UINT_MAX. `root` goes before /proc and /sys. */
unsigned rdx_cpu_quota(const char *root);

#endif
