/* One job of the thread pool, and how threads share its tasks. Only one job runs at a time. */
#ifndef RDX_BASE_JOB_H
#define RDX_BASE_JOB_H

#include "fpenv.h"
#include "pool.h"

#include <locale.h>
#include <stdint.h>

enum {
    RDX_CACHE_LINE = 128,
    RDX_UNAIDED_NS = 8000, /* for this long, other threads leave a task to the core that has its data */
    RDX_BRIEF_NS = 20000   /* after a share this short, the others' are nearly done too */
};

struct rdx_job {
    rdx_task *task;
    void *context;
    uint64_t first, end; /* its tasks' numbers, which go on from those of the job before */
    /* What the tasks would have on the caller's thread: */
    struct rdx_fpenv fpenv;
    locale_t locale;
    uint32_t stack_kib;
    unsigned threads;
};

/* Only the job's caller, which is thread 0, calls the next two. */
void rdx_job_open(struct rdx_job *job, uint64_t count);
/* Passes on the exceptions that other threads have raised. Returns errno as the tasks, in their order, would
 * have left it, or 0. */
int rdx_job_close(void);

/* Does the unclaimed tasks of one thread's share, or of all the shares but `self`'s. */
void rdx_job_do_share(const struct rdx_job *job, unsigned owner, unsigned self);
void rdx_job_do_other_shares(const struct rdx_job *job, unsigned self);
bool rdx_job_is_finished(const struct rdx_job *job);

/* For a caller that has jumped out of a job: drops the tasks that are left, and waits for those that run. */
void rdx_job_abandon(const struct rdx_job *job);
/* For a forked child. */
void rdx_job_forget_all(void);

#endif
