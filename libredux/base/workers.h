/* The library's own threads, for a process that has no OpenMP runtime. */
#ifndef RDX_BASE_WORKERS_H
#define RDX_BASE_WORKERS_H

#include "job.h"

/* Returns, once the job is done, how many threads it used. */
unsigned rdx_workers_run(const struct rdx_job *job);
/* Whether a job would have to start them. */
bool rdx_workers_absent(void);
/* For a forked child. */
void rdx_workers_forget(void);

#endif
