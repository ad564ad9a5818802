#ifndef RDX_CPU_COUNT_H
#define RDX_CPU_COUNT_H

/* How many CPUs the calling thread may use, by its affinity mask and its control group's quota; at least 1.
 */
unsigned rdx_cpu_count(void);

#endif
