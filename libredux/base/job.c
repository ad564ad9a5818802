/* Each thread owns a contiguous share of the tasks, the same from call to call so that its cache stays warm,
 * and may take what others have left.
 *
 * A short job's time goes on moving cache lines between cores, so each thread writes only lines of its own.
 * For that, tasks are numbered on from one job to the next: a share needs no resetting, and a thread that
 * comes late to a job finds nothing left to claim. */
#include "config.h"

#include "env.h"
#include "job.h"
#include "numbers.h"
#include "stack.h"

#include <errno.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

enum { ERRNO_BITS = 12 };

static struct share {
    alignas(RDX_CACHE_LINE) _Atomic uint64_t unclaimed; /* one past the last task claimed from it */
    alignas(RDX_CACHE_LINE) _Atomic uint64_t finished;  /* how many tasks its owner has ever done */
    alignas(RDX_CACHE_LINE) atomic_bool is_busy;        /* its owner may have claimed a task */
} shares[RDX_MAX_THREADS];

static struct {
    alignas(RDX_CACHE_LINE) uint64_t tasks;
    unsigned threads;
} so_far;

/* Written only when a task has something to report. */
static struct {
    alignas(RDX_CACHE_LINE) atomic_uint raised;
    _Atomic uint64_t last_error; /* a task's index in the high bits, and errno in the low */
} outcome;

atomic_bool rdx_pool_abandoning;
static _Thread_local bool is_helping;

/* A program's ThreadSanitizer does not see the atomics here, so it is told what they order. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void __tsan_acquire(void *), __tsan_release(void *);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void tell_sanitizer(void (*event)(void *), void *object)
{
    if (event)
        event(object);
}

struct turn {
    const struct rdx_job *job;
    struct share *share;
    uint64_t first, end;
    uint64_t number; /* of the task that has been claimed */
    uint64_t done;
    unsigned self;
};

static bool claim(struct turn *turn)
{
    uint64_t seen = atomic_load_explicit(&turn->share->unclaimed, memory_order_relaxed);
    do
        turn->number = RDX_MAX(seen, turn->first);
    while (turn->number < turn->end &&
           !atomic_compare_exchange_weak(&turn->share->unclaimed, &seen, turn->number + 1));
    return turn->number < turn->end;
}

static void note_error(uint64_t index, int number)
{
    const uint64_t error = index << ERRNO_BITS | (uint64_t)number % (1 << ERRNO_BITS);
    uint64_t latest = outcome.last_error;
    while (latest < error && !atomic_compare_exchange_weak(&outcome.last_error, &latest, error))
        continue;
}

static void do_claimed_tasks(void *context)
{
    struct turn *turn = context;
    const struct rdx_job *job = turn->job;
    do {
        errno = 0;
        job->task(job->context, turn->number - job->first, turn->self);
        if (errno)
            note_error(turn->number - job->first, errno);
        turn->done++;
    } while (claim(turn));
}

/* Runs the tasks with the caller's locale and floating-point environment, and then restores this thread's,
 * since an OpenMP thread goes back to the program's own work. Raised flags stay set, which saves a slow
 * write. */
static void do_as_caller_would(struct turn *turn)
{
    const struct rdx_job *job = turn->job;
    const int own_errno = errno;
    const locale_t own_locale = uselocale(job->locale); /* which also catches up with setlocale */
    const struct rdx_fpenv own = rdx_fpenv_set(job->fpenv);
    is_helping = true;
    tell_sanitizer(__tsan_acquire, &so_far);
    rdx_with_stack((size_t)job->stack_kib << 10, do_claimed_tasks, turn);
    tell_sanitizer(__tsan_release, &outcome);
    is_helping = false;
    const struct rdx_fpenv left = rdx_fpenv_get();
    if (left.flags & ~job->fpenv.flags)
        atomic_fetch_or(&outcome.raised, left.flags);
    if (own.control != left.control || own.flags & ~left.flags)
        rdx_fpenv_write((struct rdx_fpenv){own.control, own.flags | left.flags});
    if (own_locale != job->locale)
        uselocale(own_locale);
    errno = own_errno;
}

/* A successful claim also shows that the job is not over, and so that its context is still there. */
void rdx_job_do_share(const struct rdx_job *job, unsigned owner, unsigned self)
{
    const uint64_t count = job->end - job->first, each = count / job->threads, extra = count % job->threads;
    const uint64_t first = job->first + owner * each + RDX_MIN(owner, extra);
    struct turn turn = {job, &shares[owner], first, first + each + (owner < extra), .self = self};
    atomic_store_explicit(&shares[self].is_busy, true, memory_order_relaxed);
    if (claim(&turn)) {
        if (self == 0)
            do_claimed_tasks(&turn);
        else
            do_as_caller_would(&turn);
        atomic_fetch_add_explicit(&shares[self].finished, turn.done, memory_order_release);
    }
    atomic_store_explicit(&shares[self].is_busy, false, memory_order_release);
}

void rdx_job_do_other_shares(const struct rdx_job *job, unsigned self)
{
    for (unsigned k = 1; k < job->threads; k++)
        rdx_job_do_share(job, (self + k) % job->threads, self);
}

static uint64_t tasks_finished(void)
{
    uint64_t finished = 0;
    for (unsigned i = 0; i < so_far.threads; i++)
        finished += atomic_load_explicit(&shares[i].finished, memory_order_acquire);
    return finished;
}

bool rdx_job_is_finished(const struct rdx_job *job)
{
    return tasks_finished() == job->end;
}

void rdx_job_open(struct rdx_job *job, uint64_t count)
{
    job->first = so_far.tasks;
    job->end = so_far.tasks + count;
    job->fpenv = rdx_fpenv_get();
    job->locale = uselocale((locale_t)0);
    so_far.tasks = job->end;
    so_far.threads = RDX_MAX(so_far.threads, job->threads);
    tell_sanitizer(__tsan_release, &so_far);
}

int rdx_job_close(void)
{
    tell_sanitizer(__tsan_acquire, &outcome);
    const uint64_t error = atomic_load_explicit(&outcome.last_error, memory_order_relaxed);
    if (atomic_load_explicit(&outcome.raised, memory_order_relaxed)) {
        struct rdx_fpenv fpenv = rdx_fpenv_get();
        fpenv.flags |= atomic_exchange(&outcome.raised, 0);
        rdx_fpenv_set(fpenv);
    }
    if (error)
        atomic_store(&outcome.last_error, 0);
    return (int)(error % (1 << ERRNO_BITS));
}

bool rdx_pool_is_helping(void)
{
    return is_helping;
}

void rdx_job_abandon(const struct rdx_job *job)
{
    atomic_store(&rdx_pool_abandoning, true);
    for (unsigned i = 0; i < so_far.threads; i++)
        atomic_exchange(&shares[i].unclaimed, so_far.tasks);
    for (unsigned i = 1; i < job->threads; i++)
        while (atomic_load(&shares[i].is_busy))
            sched_yield();
    atomic_store(&rdx_pool_abandoning, false);
    atomic_fetch_add(&shares[0].finished, so_far.tasks - tasks_finished());
    rdx_job_close();
}

void rdx_job_forget_all(void)
{
    memset(shares, 0, sizeof shares);
    memset(&so_far, 0, sizeof so_far);
    memset(&outcome, 0, sizeof outcome);
    atomic_store(&rdx_pool_abandoning, false);
}
