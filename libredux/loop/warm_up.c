/* A lazy region runs its loops on the CPU, and tallies the time of those that the GPU could take. So a small
 * problem never starts CUDA. Loops with too few independent iterations for it count against that, since they
 * would have the arrays copied back and forth. Once the tally is large, a helper thread starts CUDA and
 * compiles the loops that go on running, and the region moves when that thread has ended.
 *
 * A loop whose bits depend on the device must go the same way in every run of the program. From the first
 * such loop on, the thread starts afresh, tallies estimates, and moves at a fixed tally. */
#include "config.h"

#include "base/pool.h"
#include "base/program.h"
#include "frames.h"
#include "run/ledger.h"
#include "run/region.h"
#include "warm_up.h"
#include "worth.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define BEGIN_NS (RDX_START_NS / 4) /* the tally at which the helper starts */
enum { MOST_LOOPS = 256, MOST_COMPILERS = 8 };

static _Thread_local double tally_ns;

/* Only the main thread has a helper, since it can wait for it before the process exits. */
static struct seen {
    const struct redux_loop *loop;
    enum rdx_loop_walk walk;
    bool loop_stays;
} seen[MOST_LOOPS];
static atomic_uint seen_count;

static pthread_t thread;
static pid_t thread_owner; /* the process that has yet to join it */
static atomic_bool has_begun, has_ended, is_unwanted;

/* A library's loops could be unloaded under the helper. */
static bool is_in_executable(const void *address)
{
    Dl_info own, executable;
    return dladdr(address, &own) && dladdr(rdx_pointer(getauxval(AT_PHDR)), &executable) &&
           own.dli_fbase == executable.dli_fbase;
}

static void note(const struct rdx_run *run)
{
    const unsigned count = seen_count;
    for (unsigned i = 0; i < count; i++)
        if (seen[i].loop == run->loop && seen[i].walk == run->walk)
            return;
    if (count < MOST_LOOPS && run->loop->redux_binned_count == 0) {
        seen[count] = (struct seen){run->loop, run->walk, is_in_executable(run->loop)};
        seen_count = count + 1;
    }
}

/* It must end before the driver's own exit handlers run. */
static void join(void *unused)
{
    (void)unused;
    is_unwanted = true;
    if (thread_owner == getpid())
        pthread_join(thread, NULL);
    thread_owner = 0;
}

/* Failures are left for the loops to meet. */
static void *compile_seen(void *next)
{
    struct rdx_queue queue;
    struct rdx_module *module;
    if (is_unwanted || rdx_queue_open(&queue, NULL, false, NULL, 0) != REDUX_OK)
        return NULL;
    for (unsigned i; !is_unwanted && (i = atomic_fetch_add((atomic_uint *)next, 1)) < seen_count;)
        if (seen[i].loop_stays)
            rdx_loop_module(&queue, seen[i].loop, seen[i].walk, 0, &module);
    rdx_queue_close(&queue);
    return NULL;
}

/* Opening a queue makes the context, which takes long enough for most loops to be seen. */
static void *prepare(void *unused)
{
    struct rdx_queue queue;
    if (rdx_cuda_start() == REDUX_OK && !is_unwanted &&
        rdx_queue_open(&queue, NULL, false, NULL, 0) == REDUX_OK) {
        pthread_t others[MOST_COMPILERS];
        atomic_uint next = 0;
        unsigned count = 0;
        rdx_queue_close(&queue);
        while (count + 1 < RDX_MIN(RDX_MIN(seen_count, MOST_COMPILERS), rdx_pool_size()) &&
               pthread_create(&others[count], NULL, compile_seen, &next) == 0)
            count++;
        compile_seen(&next);
        while (count > 0)
            pthread_join(others[--count], NULL);
    }
    has_ended = true;
    return unused;
}

static void begin(void)
{
    sigset_t saved;
    has_begun = true;
    rdx_block_signals(&saved);
    if (rdx_at_thread_exit(join) && pthread_create(&thread, NULL, prepare, NULL) == 0)
        thread_owner = getpid();
    else
        has_ended = true;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

/* Returns whether the GPU is ready, or as ready as a helper can make it. */
static bool get_ready(const struct rdx_run *run)
{
    if (tally_ns <= BEGIN_NS)
        return !has_begun && rdx_cuda_active();
    if (syscall(SYS_gettid) != getpid())
        return true;
    note(run);
    if (!has_begun)
        begin();
    return has_ended;
}

/* Where the rewriter has guessed the trips of nested inner loops, its estimate can be a thousand times too
 * high. */
static double cautious_ns(const struct rdx_run *run, double estimate_ns)
{
    enum { MOST_GUESSED_COST = 1024 };
    const unsigned cost = run->loop->redux_cost;
    const bool is_guess = run->loop->redux_form == REDUX_FORM_HEAVY && !run->call->redux_cost;
    return is_guess && cost > MOST_GUESSED_COST ? estimate_ns * MOST_GUESSED_COST / cost : estimate_ns;
}

static redux_status shun_clocks(void)
{
    const redux_status status = rdx_resident_evict_all();
    rdx_ledger.shuns_clocks = true;
    rdx_ledger.is_warm = false;
    rdx_ledger_open(false);
    tally_ns = 0;
    return status;
}

redux_status rdx_warm_up(struct rdx_run *run, double *cpu_ns)
{
    struct rdx_ledger *const ledger = &rdx_ledger;
    if (!rdx_region_is_lazy())
        return REDUX_OK;
    const redux_status status =
        !ledger->shuns_clocks && rdx_bits_depend_on_device(run->loop) ? shun_clocks() : REDUX_OK;
    if (*cpu_ns < 0 && ledger->is_timed && !ledger->is_warm)
        run->tally_sign = -1;
    if (status != REDUX_OK || *cpu_ns < 0)
        return status;
    if (ledger->has_given_up) /* plain code is quickest when nothing is resident */
        return rdx_resident_evict_all();
    const double measured_ns = ledger->is_timed ? rdx_loop_measured_ns(run) : 0;
    *cpu_ns = measured_ns > 0 ? measured_ns : *cpu_ns;
    run->measured_ns = measured_ns;
    if (ledger->is_warm)
        return REDUX_OK;
    const double ns = rdx_region_cost_ns(run->arrays, run->array_count,
                                         measured_ns > 0 ? measured_ns : cautious_ns(run, *cpu_ns));
    run->tally_sign = ledger->is_timed;
    tally_ns += !ledger->is_timed && ns > RDX_LAUNCH_NS ? ns : 0;
    const bool is_ready = get_ready(run);
    ledger->is_warm = ns > RDX_START_NS || (ledger->is_timed ? is_ready : tally_ns > 2 * BEGIN_NS);
    return REDUX_OK;
}

void rdx_warm_up_tally(const struct rdx_run *run, uint64_t ns)
{
    tally_ns = RDX_MAX(tally_ns + ((double)ns > RDX_LAUNCH_NS ? run->tally_sign * (double)ns : 0), 0);
}

/* Compiling and tuning can make any one run slow, so that counts only so far. */
void rdx_warm_up_charge(const struct rdx_run *run, uint64_t ns)
{
    enum { MOST_SLOWER = 4 };
    rdx_ledger.saved_ns -= RDX_MIN((double)ns, MOST_SLOWER * run->measured_ns);
}
