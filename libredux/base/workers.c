/* The caller posts a job in one cache line, which all workers watch. Any thread may take any task, so the
 * caller never waits for a worker to wake. */
#include "config.h"

#include "clock.h"
#include "env.h"
#include "numbers.h"
#include "process.h"
#include "workers.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SPIN_NS = 20000,     /* an idle worker then gives way to other threads, such as a caller on its core */
    AWAKE_NS = 200000,   /* it sleeps after this long; waking all the workers takes 50 us or more */
    LINGER_NS = 2000000, /* or after this long, while jobs come that often */
    RETIRE_SECONDS = 2,  /* an idle worker then ends, so that it cannot keep a finished process alive */
    STACK_BYTES = 8 << 20,
    JOB_WORDS = sizeof(struct rdx_job) / sizeof(uint64_t)
};

_Static_assert(JOB_WORDS * sizeof(uint64_t) == sizeof(struct rdx_job), "a job is posted word by word");
_Static_assert(JOB_WORDS < 8, "a second cache line would slow every short job");

enum presence { ABSENT, AWAKE, ASLEEP };

/* The latest job. Its words belong together only while the edition is even and unchanged. */
static struct {
    alignas(RDX_CACHE_LINE) _Atomic uint64_t edition;
    _Atomic uint64_t words[JOB_WORDS];
} notice;

static struct seat {
    alignas(RDX_CACHE_LINE) _Atomic enum presence presence;
    sem_t bell;
    bool has_bell;
} seats[RDX_MAX_THREADS]; /* seat 0 is the caller's */

static bool change_presence(struct seat *seat, enum presence from, enum presence to)
{
    return atomic_compare_exchange_strong(&seat->presence, &from, to);
}

/* Returns whether there is a job later than *edition. */
static bool read_notice(uint64_t *edition, struct rdx_job *job)
{
    const uint64_t latest = notice.edition;
    if (latest == *edition || latest % 2 != 0)
        return false;
    uint64_t words[JOB_WORDS];
    for (unsigned i = 0; i < JOB_WORDS; i++)
        words[i] = notice.words[i];
    memcpy(job, words, sizeof words);
    if (notice.edition != latest)
        return false;
    *edition = latest;
    return true;
}

/* The release stores order the odd edition before each word, so a reader that sees one of them sees that
 * the edition has changed. */
static void write_notice(const struct rdx_job *job)
{
    const uint64_t edition = atomic_load_explicit(&notice.edition, memory_order_relaxed);
    uint64_t words[JOB_WORDS];
    memcpy(words, job, sizeof words);
    atomic_store_explicit(&notice.edition, edition + 1, memory_order_relaxed);
    for (unsigned i = 0; i < JOB_WORDS; i++)
        atomic_store_explicit(&notice.words[i], words[i], memory_order_release);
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

/* Does the worker's own share, and turns to the others' only after RDX_UNAIDED_NS, unless a new job comes. */
static void help(const struct rdx_job *job, uint64_t edition, unsigned self)
{
    const uint64_t began = rdx_now_ns();
    rdx_job_do_share(job, self, self);
    for (struct rdx_spin spin = {0}; notice.edition == edition; rdx_spin(&spin, RDX_BRIEF_NS)) {
        if (rdx_now_ns() - began > RDX_UNAIDED_NS) {
            rdx_job_do_other_shares(job, self);
            return;
        }
    }
}

/* Returns whether a job for this worker has come within about so long. */
static bool await_job(uint64_t *edition, struct rdx_job *job, unsigned self, uint64_t patience_ns)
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
    struct rdx_job job;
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

void rdx_workers_forget(void)
{
    memset(seats, 0, sizeof seats);
    memset(&notice, 0, sizeof notice);
}

bool rdx_workers_absent(void)
{
    return atomic_load_explicit(&seats[1].presence, memory_order_relaxed) == ABSENT;
}

static bool start_worker(struct seat *seat)
{
    pthread_attr_t attributes;
    seat->has_bell = seat->has_bell || sem_init(&seat->bell, 0, 0) == 0;
    if (!seat->has_bell || pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t saved;
    rdx_block_signals(&saved);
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

/* Returns whether the job has ended within about so long. */
static bool await(const struct rdx_job *job, uint64_t patience_ns)
{
    struct rdx_spin spin = {0};
    while (!rdx_job_is_finished(job))
        if (!rdx_spin(&spin, patience_ns))
            return false;
    return true;
}

static void take_part(const struct rdx_job *job)
{
    const uint64_t began = rdx_now_ns();
    rdx_job_do_share(job, 0, 0);
    if (rdx_now_ns() - began < RDX_BRIEF_NS && await(job, RDX_BRIEF_NS / 8))
        return;
    rdx_job_do_other_shares(job, 0);
    while (!await(job, RDX_BRIEF_NS))
        sched_yield();
}

unsigned rdx_workers_run(const struct rdx_job *job)
{
    unsigned present = 1;
    write_notice(job);
    for (unsigned i = 1; i < job->threads; i++)
        present += rouse(&seats[i]);
    take_part(job);
    return present;
}
