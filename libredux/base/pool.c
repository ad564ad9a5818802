#include "config.h"

#include "clock.h"
#include "count.h"
#include "env.h"
#include "job.h"
#include "numbers.h"
#include "openmp.h"
#include "process.h"
#include "workers.h"

#include <errno.h>
#include <pthread.h>
#include <stdalign.h>

/* Unlike pthread_cleanup_push, these also have longjmp call the handler. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#ifdef __GLIBC__
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *, void (*)(void *), void *);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *, int);
#endif
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Less work than this does not repay handing it over. */
enum { NS_PER_THREAD = 1500, NS_PER_TEAM_MEMBER = 350 };

_Thread_local struct rdx_pool_request rdx_pool_request;

/* A job, while its caller is in rdx_pool_run. */
struct call {
    struct rdx_job job;
    bool has_team; /* of OpenMP's threads */
};

static _Thread_local struct call *current;
static struct {
    alignas(RDX_CACHE_LINE) atomic_bool in_use;
} pool;
static atomic_uint cpus;

/* Only the forking thread lives on in the child. */
static void forget_threads(void)
{
    rdx_workers_forget();
    rdx_job_forget_all();
    atomic_store(&pool.in_use, false);
    atomic_store(&cpus, 0);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_threads);
}

static unsigned usable_cpus(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    unsigned count = atomic_load_explicit(&cpus, memory_order_acquire);
    if (count == 0) {
        const int saved = errno;
        pthread_once(&once, watch_forks);
        rdx_openmp_search();
        atomic_store(&cpus, count = rdx_cpu_count());
        errno = saved;
    }
    return count;
}

/* OpenMP ends and starts threads whenever a team's size changes, so this is also the size of every team. */
unsigned rdx_pool_size(void)
{
    const struct rdx_env *env = rdx_env();
    const unsigned usable = usable_cpus();
    if (rdx_openmp_present() && rdx_openmp_in_region())
        return 1;
    const unsigned chosen = env->threads               ? env->threads
                            : rdx_pool_request.threads ? rdx_pool_request.threads
                            : rdx_openmp_present()     ? rdx_openmp_chosen_threads()
                                                       : env->openmp_threads;
    return RDX_MIN(chosen ? chosen : usable, RDX_MAX_THREADS);
}

/* An OpenMP team costs the same however few of its members have work, so all are used. */
unsigned rdx_pool_threads(double work_ns, unsigned limit)
{
    if (work_ns < 2 * NS_PER_THREAD)
        return 1;
    const unsigned all = rdx_pool_size(), most = limit ? RDX_MIN(limit, all) : all;
    if (rdx_openmp_present())
        return work_ns >= NS_PER_THREAD + (double)all * NS_PER_TEAM_MEMBER ? most : 1;
    return work_ns >= (double)most * NS_PER_THREAD ? most : (unsigned)work_ns / NS_PER_THREAD;
}

/* The OpenMP team may have fewer or more threads than the job asked for. */
static void work_in_team(void *context)
{
    const struct rdx_job job = *(const struct rdx_job *)context;
    const unsigned self = rdx_openmp_member(), members = rdx_openmp_members();
    if (self >= job.threads)
        return;
    const uint64_t began = rdx_now_ns();
    for (unsigned owner = self; owner < job.threads; owner += members)
        rdx_job_do_share(&job, owner, self);
    if (rdx_now_ns() - began > RDX_UNAIDED_NS)
        rdx_job_do_other_shares(&job, self);
}

static atomic_uint outsiders;

void rdx_pool_count_outsider(int change)
{
    atomic_fetch_add(&outsiders, (unsigned)change);
}

/* A team waits for all its members, so one that has no core holds it up for a whole time slice. */
static unsigned run_in_team(struct call *call, unsigned size)
{
    const unsigned busy = atomic_load_explicit(&outsiders, memory_order_relaxed);
    rdx_openmp_begin(size - RDX_MIN(busy, size / 2), work_in_team, &call->job);
    call->has_team = true;
    const unsigned members = rdx_openmp_members();
    work_in_team(&call->job);
    call->has_team = false;
    rdx_openmp_end();
    return RDX_MIN(members, call->job.threads);
}

static void release(void)
{
    current = NULL;
    atomic_store_explicit(&pool.in_use, false, memory_order_release);
}

/* A signal's handler has left the job, by longjmp or exit, and the program may now free what it works on. */
static void abandon(void *unused)
{
    (void)unused;
    if (!current)
        return;
    rdx_job_abandon(&current->job);
    if (current->has_team)
        rdx_openmp_end();
    rdx_pool_request = (struct rdx_pool_request){0};
    release();
}

static unsigned run_job(struct call *call, uint64_t count, unsigned size)
{
    const int saved = errno;
    if (!rdx_openmp_present() && rdx_workers_absent())
        rdx_openmp_search();
    rdx_job_open(&call->job, count);
    const unsigned threads = rdx_openmp_present() ? run_in_team(call, size) : rdx_workers_run(&call->job);
    const int error = rdx_job_close();
    errno = error ? error : saved;
    return threads;
}

unsigned rdx_pool_run(unsigned threads, uint64_t count, rdx_task *task, void *context)
{
    const unsigned size = threads > 1 && count > 1 ? rdx_pool_size() : 1;
    if (size == 1 || atomic_exchange(&pool.in_use, true)) {
        for (uint64_t index = 0; index < count; index++)
            task(context, index, 0);
        return 1;
    }
    struct call call = {
        {task, context,
         .stack_kib = (uint32_t)RDX_MIN(rdx_divide_up(rdx_pool_request.stack, 1024), UINT32_MAX),
         .threads = (unsigned)RDX_MIN(RDX_MIN(threads, RDX_MAX_THREADS), count)},
        false};
#ifdef __GLIBC__
    static _Thread_local bool watches_exit;
    struct _pthread_cleanup_buffer cleanup;
    watches_exit = watches_exit || rdx_at_thread_exit(abandon);
    _pthread_cleanup_push(&cleanup, abandon, NULL);
#endif
    current = &call;
    threads = run_job(&call, count, size);
    release();
#ifdef __GLIBC__
    _pthread_cleanup_pop(&cleanup, 0);
#endif
    return threads;
}
