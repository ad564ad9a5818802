/* Each thread of a job owns a contiguous share of the tasks, the same from call to call so that its cache
 * stays warm, and steals from the others when that runs out. The caller therefore never waits for a worker to
 * wake: it takes the job back from any that has not begun. */
#include "config.h"

#include "clock.h"
#include "count.h"
#include "env.h"
#include "fpmode.h"
#include "pool.h"
#include "tables.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SPIN_NS = 200000,      /* a worker stays awake this long; waking one takes about 20 us */
    NS_PER_THREAD = 2500,  /* less work than this does not repay handing it over */
    RETIRE_SECONDS = 2,    /* an idle worker then ends, so that it cannot keep a finished process alive */
    STACK_BYTES = 8 << 20, /* loop bodies may have the locals that the main thread can hold */
    CACHE_LINE = 128
};

enum duty { ABSENT, IDLE, POSTED, RUNNING };

struct job {
    rdx_task *task;
    void *context;
    unsigned threads;
};

static struct seat {
    alignas(CACHE_LINE) _Atomic enum duty duty;
    atomic_bool asleep;
    struct job job;
    sem_t bell;
    bool has_bell;
    alignas(CACHE_LINE) _Atomic uint64_t next;
    uint64_t end;
} seats[RDX_MAX_THREADS]; /* seat 0 is the caller's */

static atomic_bool in_use;
static atomic_uint size;

static bool change_duty(struct seat *seat, enum duty from, enum duty to)
{
    return atomic_compare_exchange_strong(&seat->duty, &from, to);
}

static void do_tasks(struct job job, unsigned self)
{
    for (unsigned k = 0; k < job.threads; k++) {
        struct seat *owner = &seats[(self + k) % job.threads];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            const uint64_t index = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
            if (index < owner->end)
                job.task(job.context, index, self);
        }
    }
}

/* Returns false if nothing woke the worker and it has given up its seat. */
static bool sleep_until_woken(struct seat *seat)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += RETIRE_SECONDS;
    atomic_store(&seat->asleep, true);
    const bool timed_out =
        atomic_load(&seat->duty) == IDLE && sem_timedwait(&seat->bell, &deadline) != 0 && errno == ETIMEDOUT;
    atomic_store(&seat->asleep, false);
    return !(timed_out && change_duty(seat, IDLE, ABSENT));
}

static void *work(void *argument)
{
    struct seat *seat = argument;
    rdx_fpmode_enter();
    do {
        for (struct rdx_spin spin = {0}; rdx_spin(&spin, SPIN_NS);) {
            if (atomic_load_explicit(&seat->duty, memory_order_relaxed) == POSTED &&
                change_duty(seat, POSTED, RUNNING)) {
                do_tasks(seat->job, (unsigned)(seat - seats));
                atomic_store_explicit(&seat->duty, IDLE, memory_order_release);
                spin = (struct rdx_spin){0};
            }
        }
    } while (sleep_until_woken(seat));
    return NULL;
}

/* Only the forking thread lives on in the child. */
static void forget_workers(void)
{
    memset(seats, 0, sizeof seats);
    atomic_store(&in_use, false);
    atomic_store(&size, 0);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_workers);
}

/* The worker blocks every signal that a program may be waiting for. Faults stay deliverable. */
static bool start_worker(struct seat *seat)
{
    pthread_attr_t attributes;
    seat->has_bell = seat->has_bell || sem_init(&seat->bell, 0, 0) == 0;
    if (!seat->has_bell || pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t blocked, saved;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved);
    pthread_t thread;
    atomic_store(&seat->duty, POSTED);
    const bool started = pthread_create(&thread, &attributes, work, seat) == 0;
    if (!started)
        atomic_store(&seat->duty, ABSENT);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static unsigned post(struct job job, uint64_t count)
{
    const uint64_t share = count / job.threads, extra = count % job.threads;
    for (unsigned i = 0; i < job.threads; i++) {
        const uint64_t first = i * share + RDX_MIN(i, extra);
        atomic_store_explicit(&seats[i].next, first, memory_order_relaxed);
        seats[i].end = first + share + (i < extra);
        seats[i].job = job;
    }
    unsigned posted = 1;
    for (unsigned i = 1; i < job.threads; i++) {
        posted += change_duty(&seats[i], IDLE, POSTED) || start_worker(&seats[i]);
        /* A worker raises its flag and then reads its duty, so one of the two sees the other. */
        if (atomic_load(&seats[i].asleep) && atomic_exchange(&seats[i].asleep, false))
            sem_post(&seats[i].bell);
    }
    return posted;
}

static void collect(unsigned threads)
{
    for (unsigned i = 1; i < threads; i++) {
        struct rdx_spin spin = {0};
        if (atomic_load(&seats[i].duty) == POSTED && change_duty(&seats[i], POSTED, IDLE))
            continue;
        while (atomic_load_explicit(&seats[i].duty, memory_order_acquire) == RUNNING)
            if (!rdx_spin(&spin, SPIN_NS / 10))
                sched_yield();
    }
}

unsigned rdx_pool_size(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    unsigned threads = atomic_load_explicit(&size, memory_order_acquire);
    if (threads == 0) {
        pthread_once(&once, watch_forks);
        threads = rdx_env()->threads ? rdx_env()->threads : rdx_cpu_count();
        atomic_store(&size, threads = RDX_MIN(threads, RDX_MAX_THREADS));
    }
    return threads;
}

unsigned rdx_pool_threads(double work_ns, unsigned limit)
{
    if (work_ns < 2 * NS_PER_THREAD)
        return 1;
    const unsigned all = rdx_pool_size(), most = limit ? RDX_MIN(limit, all) : all;
    return work_ns >= (double)most * NS_PER_THREAD ? most : (unsigned)(work_ns / NS_PER_THREAD);
}

unsigned rdx_pool_run(unsigned threads, uint64_t count, rdx_task *task, void *context)
{
    if (threads <= 1 || count <= 1 || rdx_pool_size() == 1 || atomic_exchange(&in_use, true)) {
        for (uint64_t index = 0; index < count; index++)
            task(context, index, 0);
        return 1;
    }
    const struct job job = {task, context, (unsigned)RDX_MIN(RDX_MIN(threads, RDX_MAX_THREADS), count)};
    threads = post(job, count);
    do_tasks(job, 0);
    collect(job.threads);
    atomic_store_explicit(&in_use, false, memory_order_release);
    return threads;
}
