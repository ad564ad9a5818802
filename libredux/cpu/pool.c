/* Each thread of a job owns a contiguous share of the tasks, the same from call to call so that its cache
 * stays warm, and may take what others have left. The caller therefore never waits for a worker to wake.
 *
 * A short job's time goes on moving cache lines between cores, so the caller writes one line that all workers
 * watch, and each worker writes only lines of its own. For that, tasks are numbered on from one job to the
 * next: a seat needs no resetting, and a worker that comes late to a job finds nothing left to claim. */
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
    SPIN_NS = 20000,       /* an idle worker then gives way to other threads, such as a caller on its core */
    AWAKE_NS = 200000,     /* it sleeps after this long; waking all the workers takes 50 us or more */
    LINGER_NS = 2000000,   /* or after this long, while jobs come that often */
    NS_PER_THREAD = 1500,  /* less work than this does not repay handing it over */
    UNAIDED_NS = 8000,     /* for this long, workers leave a task to the core that has its data */
    BRIEF_NS = 20000,      /* after a share this short, the caller waits a little before it helps */
    RETIRE_SECONDS = 2,    /* an idle worker then ends, so that it cannot keep a finished process alive */
    STACK_BYTES = 8 << 20, /* loop bodies may have the locals that the main thread can hold */
    CACHE_LINE = 128
};

enum presence { ABSENT, AWAKE, ASLEEP };

struct job {
    rdx_task *task;
    void *context;
    uint64_t first, end; /* its tasks' numbers */
    unsigned threads;
};

/* The latest job. Its members belong together only while the edition is even and unchanged. */
static struct {
    alignas(CACHE_LINE) _Atomic uint64_t edition;
    rdx_task *_Atomic task;
    void *_Atomic context;
    _Atomic uint64_t first, end;
    atomic_uint threads;
} notice;

static struct seat {
    alignas(CACHE_LINE) _Atomic uint64_t unclaimed; /* one past the last task claimed from this share */
    alignas(CACHE_LINE) _Atomic uint64_t finished;  /* how many tasks this thread has ever done */
    alignas(CACHE_LINE) _Atomic enum presence presence;
    sem_t bell;
    bool has_bell;
} seats[RDX_MAX_THREADS]; /* seat 0 is the caller's */

/* Only a caller that has set `in_use` touches the rest. */
static struct {
    alignas(CACHE_LINE) atomic_bool in_use;
    unsigned seats_used;
    uint64_t tasks;
} callers;

static atomic_uint size;

static bool change_presence(struct seat *seat, enum presence from, enum presence to)
{
    return atomic_compare_exchange_strong(&seat->presence, &from, to);
}

/* Does the unclaimed tasks of one thread's share. A successful claim also shows that the job is not over. */
static void do_share(const struct job *job, unsigned owner, unsigned self)
{
    const uint64_t count = job->end - job->first, each = count / job->threads, extra = count % job->threads;
    const uint64_t first = job->first + owner * each + RDX_MIN(owner, extra),
                   end = first + each + (owner < extra);
    uint64_t seen = atomic_load_explicit(&seats[owner].unclaimed, memory_order_relaxed), done = 0;
    while (seen < end) {
        const uint64_t number = RDX_MAX(seen, first);
        if (atomic_compare_exchange_weak(&seats[owner].unclaimed, &seen, number + 1)) {
            job->task(job->context, number - job->first, self);
            seen = number + 1;
            done++;
        }
    }
    if (done > 0)
        atomic_fetch_add_explicit(&seats[self].finished, done, memory_order_release);
}

static void do_other_shares(const struct job *job, unsigned self)
{
    for (unsigned k = 1; k < job->threads; k++)
        do_share(job, (self + k) % job->threads, self);
}

/* Returns whether there is a job later than *edition. */
static bool read_notice(uint64_t *edition, struct job *job)
{
    const uint64_t latest = notice.edition;
    if (latest == *edition || latest % 2 != 0)
        return false;
    *job = (struct job){notice.task, notice.context, notice.first, notice.end, notice.threads};
    if (notice.edition != latest)
        return false;
    *edition = latest;
    return true;
}

/* The release stores order the odd edition before each member, so a reader that sees one of them sees that
 * the edition has changed. */
static void write_notice(const struct job *job)
{
    const uint64_t edition = atomic_load_explicit(&notice.edition, memory_order_relaxed);
    atomic_store_explicit(&notice.edition, edition + 1, memory_order_relaxed);
    atomic_store_explicit(&notice.task, job->task, memory_order_release);
    atomic_store_explicit(&notice.context, job->context, memory_order_release);
    atomic_store_explicit(&notice.first, job->first, memory_order_release);
    atomic_store_explicit(&notice.end, job->end, memory_order_release);
    atomic_store_explicit(&notice.threads, job->threads, memory_order_release);
    atomic_store(&notice.edition, edition + 2);
}

/* Returns false if nothing woke the worker and it has given up its seat. It falls asleep and then reads the
 * notice, while a caller writes the notice and then looks for sleepers, so one of the two sees the other. */
static bool sleep_until_woken(struct seat *seat, uint64_t edition)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += RETIRE_SECONDS;
    atomic_store(&seat->presence, ASLEEP);
    if (notice.edition == edition && sem_timedwait(&seat->bell, &deadline) != 0 && errno == ETIMEDOUT &&
        change_presence(seat, ASLEEP, ABSENT))
        return false;
    atomic_store(&seat->presence, AWAKE);
    return true;
}

/* A brief job is over before the worker turns to the others' shares, and often followed by the next. */
static void help(const struct job *job, uint64_t edition, unsigned self)
{
    const uint64_t began = rdx_now_ns();
    do_share(job, self, self);
    for (struct rdx_spin spin = {0}; notice.edition == edition; rdx_spin(&spin, BRIEF_NS)) {
        if (rdx_now_ns() - began > UNAIDED_NS) {
            do_other_shares(job, self);
            return;
        }
    }
}

/* Returns whether a job for this worker has come within about so long. */
static bool await_job(uint64_t *edition, struct job *job, unsigned self, uint64_t patience_ns)
{
    for (struct rdx_spin spin = {0}; rdx_spin(&spin, patience_ns);)
        if (read_notice(edition, job) && self < job->threads)
            return true;
    return false;
}

static void *work(void *argument)
{
    struct seat *seat = argument;
    const unsigned self = (unsigned)(seat - seats);
    uint64_t edition = 0, awake_ns = AWAKE_NS;
    struct job job;
    rdx_fpmode_enter();
    for (;;) {
        bool found = await_job(&edition, &job, self, SPIN_NS);
        const uint64_t idle_since = found ? 0 : rdx_now_ns();
        while (!found && rdx_now_ns() - idle_since < awake_ns) {
            sched_yield();
            found = await_job(&edition, &job, self, 0);
        }
        if (found)
            help(&job, edition, self);
        else if (sleep_until_woken(seat, edition))
            awake_ns = rdx_now_ns() - idle_since < LINGER_NS ? LINGER_NS : AWAKE_NS;
        else
            return NULL;
    }
}

/* Only the forking thread lives on in the child. */
static void forget_workers(void)
{
    memset(seats, 0, sizeof seats);
    memset(&notice, 0, sizeof notice);
    memset(&callers, 0, sizeof callers);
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
    atomic_store(&seat->presence, AWAKE);
    const bool started = pthread_create(&thread, &attributes, work, seat) == 0;
    if (!started)
        atomic_store(&seat->presence, ABSENT);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

/* Returns whether the seat has a worker that will see the notice. */
static bool rouse(struct seat *seat)
{
    if (seat->presence == ASLEEP && change_presence(seat, ASLEEP, AWAKE))
        sem_post(&seat->bell);
    return seat->presence != ABSENT || start_worker(seat);
}

static bool is_finished(const struct job *job)
{
    uint64_t finished = 0;
    for (unsigned i = 0; i < callers.seats_used; i++)
        finished += atomic_load_explicit(&seats[i].finished, memory_order_acquire);
    return finished == job->end;
}

/* Returns whether the job has ended within about so long. */
static bool await(const struct job *job, uint64_t patience_ns)
{
    struct rdx_spin spin = {0};
    while (!is_finished(job))
        if (!rdx_spin(&spin, patience_ns))
            return false;
    return true;
}

static void take_part(const struct job *job)
{
    const uint64_t began = rdx_now_ns();
    do_share(job, 0, 0);
    if (rdx_now_ns() - began < BRIEF_NS && await(job, BRIEF_NS / 8))
        return;
    do_other_shares(job, 0);
    while (!await(job, BRIEF_NS))
        sched_yield();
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
    if (threads <= 1 || count <= 1 || rdx_pool_size() == 1 || atomic_exchange(&callers.in_use, true)) {
        for (uint64_t index = 0; index < count; index++)
            task(context, index, 0);
        return 1;
    }
    const struct job job = {task, context, callers.tasks, callers.tasks + count,
                            (unsigned)RDX_MIN(RDX_MIN(threads, RDX_MAX_THREADS), count)};
    callers.tasks = job.end;
    callers.seats_used = RDX_MAX(callers.seats_used, job.threads);
    write_notice(&job);
    unsigned present = 1;
    for (unsigned i = 1; i < job.threads; i++)
        present += rouse(&seats[i]);
    take_part(&job);
    atomic_store_explicit(&callers.in_use, false, memory_order_release);
    return present;
}
