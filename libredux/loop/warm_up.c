/* The region around main runs its loops on the CPU, and tallies the time of those that the GPU could take. So
 * a small problem never starts CUDA. Once the tally is large, another thread starts CUDA and compiles the
 * loops seen so far, and the region moves when that thread has ended.
 *
 * A loop whose bits depend on the device must go the same way in every run of the program. From the first
 * such loop on, the region starts afresh, tallies estimates, and moves at a fixed tally. */
#include "config.h"

#include "base/env.h"
#include "base/program.h"
#include "frames.h"
#include "run/region.h"
#include "warm_up.h"
#include "worth.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define BEGIN_NS (RDX_START_NS / 4) /* the tally at which the other thread starts */
enum { MOST_LOOPS = 256, ESTIMATE_SCALE = 4 /* the estimates leave out waiting for memory */ };

/* Only one thread is ever in the region around main. */
static double tally_ns;
static bool uses_estimates;

static struct seen {
    const struct redux_loop *loop;
    enum rdx_loop_walk walk;
} seen[MOST_LOOPS];
static atomic_uint seen_count;

static pthread_t thread;
static pid_t thread_owner; /* the process that has yet to join it */
static atomic_bool has_ended, is_unwanted;

static void note(const struct rdx_run *run)
{
    const unsigned count = seen_count;
    for (unsigned i = 0; i < count; i++)
        if (seen[i].loop == run->loop && seen[i].walk == run->walk)
            return;
    if (count < MOST_LOOPS && run->loop->redux_binned_count == 0) {
        seen[count] = (struct seen){run->loop, run->walk};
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
static void *prepare(void *unused)
{
    struct rdx_queue queue;
    if (rdx_cuda_start() == REDUX_OK && !is_unwanted &&
        rdx_queue_open(&queue, NULL, false, NULL, 0) == REDUX_OK) {
        struct rdx_module *module;
        for (unsigned i = 0; i < seen_count && !is_unwanted; i++)
            rdx_loop_module(&queue, seen[i].loop, seen[i].walk, 0, &module);
        rdx_queue_close(&queue);
    }
    has_ended = true;
    return unused;
}

static void begin(void)
{
    static bool has_begun;
    sigset_t saved;
    if (has_begun)
        return;
    has_begun = true;
    rdx_block_signals(&saved);
    if (rdx_at_thread_exit(join) && pthread_create(&thread, NULL, prepare, NULL) == 0)
        thread_owner = getpid();
    else
        has_ended = true;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

redux_status rdx_warm_up(struct rdx_run *run)
{
    if (!rdx_in_program_region() || rdx_env()->device != REDUX_DEVICE_AUTO)
        return REDUX_OK;
    redux_status status = REDUX_OK;
    if (!uses_estimates && rdx_bits_depend_on_device(run->loop)) {
        uses_estimates = true;
        tally_ns = 0;
        status = rdx_program_region_restart();
    }
    if (!rdx_program_region_waits() || run->walk == RDX_WALK_SERIAL)
        return status;
    note(run);
    const double typical_ns = rdx_region_cost_ns(run->arrays, run->array_count, rdx_loop_typical_ns(run));
    if (typical_ns <= RDX_LAUNCH_NS)
        return status;
    run->is_tallied = !uses_estimates;
    tally_ns += uses_estimates ? ESTIMATE_SCALE * typical_ns : 0;
    if (typical_ns > RDX_START_NS || (uses_estimates ? tally_ns > RDX_START_NS : has_ended))
        rdx_program_region_go();
    else if (tally_ns > BEGIN_NS)
        begin();
    return status;
}

void rdx_warm_up_tally(uint64_t ns)
{
    tally_ns += (double)ns;
}
