/* The rewriter's estimate of a loop's time can be ten times out, so it is scaled by a measurement: a sample
 * of the loop at first, and then its own runs on the CPU. A run that would be quicker on the GPU adds its
 * saving to a tally, and the loop moves once that covers getting there. So a long series of calls pays for
 * starting at most twice.
 *
 * A loop whose bits depend on the device must go the same way every time, so its sizes alone decide. */
#include "config.h"

#include "base/env.h"
#include "base/pool.h"
#include "base/status.h"
#include "bins.h"
#include "helper.h"
#include "run/region.h"
#include "worth.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Rough costs of using a GPU. */
#define MODULE_NS 1e8 /* compiling and tuning */
#define CALL_NS 1e5   /* allocating, launching and freeing */
#define COPY_NS_PER_BYTE 0.16
#define MARGIN 1.25

enum {
    LANES_PER_CORE = 16, /* so many of a GPU's threads do the work of one core */
    MOST_CORES = 128,
    LEAST_SAMPLED_NS = 2000000,
    SAMPLED_LEAVES_PER_THREAD = 32 * RDX_LOOP_SAMPLES /* so that a sample adds little to the run */
};

/* Never freed. Racing threads may lose an update, and a loop may inherit an unloaded one's: either costs only
 * time. */
struct rdx_loop_history {
    struct rdx_loop_history *next;
    const struct redux_loop *loop;
    _Atomic double scale; /* real time over estimated, or 0 if unknown */
    _Atomic double saving_ns;
};

static struct rdx_loop_history *history_of(const struct redux_loop *loop)
{
    static struct rdx_loop_history *_Atomic all;
    struct rdx_loop_history *history = atomic_load(&all);
    while (history && history->loop != loop)
        history = history->next;
    if (history || !(history = calloc(1, sizeof *history)))
        return history;
    history->loop = loop;
    while (!atomic_compare_exchange_weak(&all, &history->next, history))
        continue;
    return history;
}

static double leaves(const struct rdx_run *run)
{
    return (double)run->call->redux_rows * (run->walk == RDX_WALK_TILES ? (double)run->row_tiles : 1);
}

static double threads(const struct rdx_run *run)
{
    return fmin(rdx_pool_threads(run->ns, run->threads), leaves(run));
}

static double lanes(const struct rdx_run *run)
{
    return leaves(run) * (run->walk == RDX_WALK_TILES ? RDX_LANES : 1);
}

/* A region places its loops alike on every machine. */
double rdx_loop_typical_ns(const struct rdx_run *run)
{
    enum {
        TYPICAL_CORES = 16,
        WAITING = 32 /* a row that does not load ahead needs so many more beside it */
    };
    const double ns = run->ns / TYPICAL_CORES;
    const bool has_groups =
        run->walk == RDX_WALK_ROWS && run->loop->redux_gpu && run->loop->redux_gpu->redux_group;
    const bool waits = run->loop->redux_form == REDUX_FORM_HEAVY &&
                       !(run->loop->redux_traits & REDUX_GROUPS_LOAD_AHEAD) && ns > WAITING * RDX_LAUNCH_NS;
    const bool is_narrow = lanes(run) * (has_groups ? rdx_group_size(run->loop) : 1) <
                               TYPICAL_CORES * LANES_PER_CORE * (waits ? WAITING : 1) &&
                           ns > RDX_LAUNCH_NS;
    return run->walk == RDX_WALK_SERIAL || is_narrow ? -1 : ns;
}

/* What the GPU would save on a run that takes one core so long, once it is ready. */
static double saving_ns(const struct rdx_run *run, double core_ns)
{
    double gpu_ns = CALL_NS + core_ns / fmin(lanes(run) / LANES_PER_CORE, MOST_CORES);
    for (const struct rdx_array *a = run->arrays; a < run->arrays + run->array_count; a++)
        gpu_ns += (double)a->bytes * COPY_NS_PER_BYTE * (a->access & REDUX_WRITES ? 3 : 1);
    return core_ns / threads(run) - MARGIN * gpu_ns;
}

bool rdx_bits_depend_on_device(const struct redux_loop *loop)
{
    return loop->redux_gpu->redux_calls_libm;
}

/* A sample runs iterations that the loop will run again, so they must leave no trace. */
static bool can_sample(const struct rdx_run *run)
{
    const unsigned count = run->array_count;
    return run->ns >= LEAST_SAMPLED_NS && leaves(run) >= SAMPLED_LEAVES_PER_THREAD * threads(run) &&
           !rdx_has_bins(run) && !run->loop->redux_scans && !rdx_any_written(run->arrays, count) &&
           !rdx_env()->check && rdx_region_before_host(run->arrays, count) == REDUX_OK;
}

static bool has_unknown_extent(const struct rdx_run *run)
{
    for (unsigned i = 0; i < run->array_count; i++)
        if (run->arrays[i].access & REDUX_UNBOUNDED)
            return true;
    return false;
}

bool rdx_loop_repays_gpu(void *context)
{
    enum { UNVECTORISED = 4 }; /* neither libm's calls nor scattered sums vectorise */
    struct rdx_run *run = context;
    const double estimate = run->ns;
    if (estimate < CALL_NS || run->walk == RDX_WALK_SERIAL || has_unknown_extent(run))
        return false;
    if (rdx_bits_depend_on_device(run->loop))
        return saving_ns(run, estimate * (run->walk == RDX_WALK_TILES ? UNVECTORISED : 1)) >
               RDX_START_NS + MODULE_NS;
    struct rdx_loop_history *history = run->history = history_of(run->loop);
    if (!history)
        return false;
    if (history->scale == 0 && can_sample(run))
        history->scale = rdx_loop_sample_ns(run) / estimate;
    const double scale = history->scale, saving = saving_ns(run, scale > 0 ? estimate * scale : estimate);
    if (saving <= 0)
        return false;
    history->saving_ns = history->saving_ns + saving;
    return history->saving_ns > MODULE_NS + (rdx_cuda_active() ? 0 : RDX_START_NS);
}

double rdx_loop_measured_ns(struct rdx_run *run)
{
    enum { LEAST_NS = 2000 }; /* a page fault would swamp the time of less work */
    run->history = run->ns >= LEAST_NS ? history_of(run->loop) : NULL;
    return run->history ? run->ns * run->history->scale / threads(run) : 0;
}

/* A busy machine or fresh pages can stall one run, so the scale rises by at most a doubling; and not at all
 * beside the helper, whose threads take cores from the loop. */
void rdx_loop_took(const struct rdx_run *run, uint64_t ns)
{
    const double before = run->history->scale, now = (double)ns * RDX_MAX(run->record.threads, 1) / run->ns;
    run->history->scale = before > 0 ? fmin(now, rdx_helper_has_begun() ? before : 2 * before) : now;
}
