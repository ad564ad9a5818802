/* Shares strips among the threads. If they are too few, each is also cut into pieces of a power of two of
 * tiles, which are subtrees, and a second pass joins those. */
#include "config.h"

#include "band.h"
#include "base/pool.h"
#include "base/scratch.h"
#include "base/status.h"
#include "cpu.h"
#include "strip.h"

enum { TASKS_PER_THREAD = 16, STATES_PER_LINE = 16, LEAST_WIDTH = 32, LINE = 64 };

struct job {
    struct rdx_strip_walk walk;
    const struct rdx_fold *fold;
    uint64_t strips_per_turn, strips; /* in one turn of the outputs' outer loops, and in all */
    uint64_t tiles, run, pieces;      /* for each strip; `run` tiles make a piece */
    uint64_t items_per_task;          /* an item is one piece of one strip */
    size_t slot, worker_states;       /* the states set aside for one strip, and for one thread */
    struct rdx_bank scratch; /* each thread's states, then a slot for each item if there are pieces */
    size_t first_partial;
    struct rdx_band_plan bands;
    char *band_memory; /* for each thread in turn */
};

static struct rdx_strip strip_at(const struct job *job, uint64_t index)
{
    const struct rdx_nest *outputs = &job->walk.axes->outputs;
    const uint64_t turn = index / job->strips_per_turn, within = index % job->strips_per_turn;
    const struct rdx_cursor first =
        rdx_nest_seek(outputs, turn * outputs->loop->extent + within * job->walk.width);
    return (struct rdx_strip){first, RDX_MIN(first.left, job->walk.width)};
}

static struct rdx_bank slot_at(const struct job *job, size_t first, uint64_t index)
{
    return rdx_bank_from(job->fold, job->scratch, first + index * job->slot);
}

static void combine_slots(const struct job *job, size_t first, uint64_t left, uint64_t right, size_t count)
{
    const struct rdx_bank a = slot_at(job, first, left), b = slot_at(job, first, right);
    job->walk.loops->combine(&a, &b, count);
}

/* The slots from state `first` on are a stack: one subtree for each set bit of the number of tiles seen. */
static void reduce_piece(const struct job *job, const struct rdx_strip *strip, uint64_t piece,
                         unsigned worker)
{
    const size_t first = worker * job->worker_states;
    const uint64_t terms = job->walk.axes->terms.count, skipped = piece * job->run * RDX_TILE;
    const uint64_t tiles = RDX_MIN(job->run, job->tiles - piece * job->run);
    unsigned depth = 0;
    struct rdx_band band;
    if (job->bands.bytes)
        rdx_band_init(&band, &job->bands, &strip->first, skipped, RDX_MIN(tiles * RDX_TILE, terms - skipped),
                      job->band_memory + worker * job->bands.bytes);
    for (uint64_t t = 0; t < tiles; t++) {
        const uint64_t start = skipped + t * RDX_TILE;
        const unsigned count = (unsigned)RDX_MIN(terms - start, RDX_TILE);
        const struct rdx_bank top = slot_at(job, first, depth++);
        if (job->bands.bytes) {
            struct rdx_state state;
            rdx_band_tile(&band, start, count, &state);
            rdx_bank_put(job->fold, &top, 0, &state);
        } else {
            job->walk.tile(&job->walk, strip, start, count, &top);
        }
        for (uint64_t carry = t + 1 < tiles ? t : UINT64_MAX; carry & 1 && depth > 1; carry >>= 1, depth--)
            combine_slots(job, first, depth - 2, depth - 1, strip->count);
    }
}

static void finish(const struct job *job, const struct rdx_strip *strip, const struct rdx_bank *states)
{
    const struct rdx_axes *axes = job->walk.axes;
    rdx_bank_finish(&axes->problem, states, strip->count, axes->terms.count,
                    axes->result + strip->first.offset[RDX_OUT], axes->outputs.loop->step[RDX_OUT]);
}

/* With few terms, storing the results is much of the work, and their lines can arrive meanwhile. */
static void prefetch_results(const struct rdx_axes *axes, const struct rdx_strip *strip)
{
    const size_t size = rdx_result_size(&axes->problem.recipe);
    if (axes->terms.count > RDX_LANES || axes->outputs.loop->step[RDX_OUT] != (ptrdiff_t)size)
        return;
    for (size_t byte = 0; byte < strip->count * size; byte += LINE)
        __builtin_prefetch(axes->result + strip->first.offset[RDX_OUT] + byte, 1);
}

static void reduce_items(void *context, uint64_t task, unsigned worker)
{
    const struct job *job = context;
    const uint64_t end = RDX_MIN((task + 1) * job->items_per_task, job->strips * job->pieces);
    const struct rdx_bank states = slot_at(job, worker * job->worker_states, 0);
    for (uint64_t item = task * job->items_per_task; item < end; item++) {
        const struct rdx_strip strip = strip_at(job, item / job->pieces);
        prefetch_results(job->walk.axes, &strip);
        reduce_piece(job, &strip, item % job->pieces, worker);
        if (job->pieces == 1) {
            finish(job, &strip, &states);
        } else {
            const struct rdx_bank partial = slot_at(job, job->first_partial, item);
            rdx_bank_copy(job->fold, &partial, &states, strip.count);
        }
    }
}

static void join_pieces(void *context, uint64_t index, unsigned worker)
{
    const struct job *job = context;
    const struct rdx_strip strip = strip_at(job, index);
    const size_t first = job->first_partial + index * job->pieces * job->slot;
    const struct rdx_bank states = slot_at(job, first, 0);
    (void)worker;
    for (uint64_t gap = 1; gap < job->pieces; gap *= 2)
        for (uint64_t left = 0; left + gap < job->pieces; left += 2 * gap)
            combine_slots(job, first, left, left + gap, strip.count);
    finish(job, &strip, &states);
}

/* Returns how many states of scratch the job needs. */
static size_t divide_work(struct job *job, unsigned threads, double ns)
{
    enum { SHORT_NS = 200000, LEAST_SHORT_WIDTH = 1024 }; /* each row of a narrow strip costs a call */
    const size_t least_width = ns < SHORT_NS ? LEAST_SHORT_WIDTH : LEAST_WIDTH;
    const struct rdx_axes *axes = job->walk.axes;
    const uint64_t extent = axes->outputs.loop->extent, tasks = threads > 1 ? threads * TASKS_PER_THREAD : 1;
    job->tiles = RDX_MAX(rdx_divide_up(axes->terms.count, RDX_TILE), 1);
    /* Wide strips read best, but not at the price of idle threads. */
    for (;; job->walk.width = rdx_round_up(job->walk.width / 2, STATES_PER_LINE)) {
        job->strips_per_turn = rdx_divide_up(extent, job->walk.width);
        job->strips = axes->outputs.count / extent * job->strips_per_turn;
        if (job->strips * job->tiles >= threads || job->walk.width <= least_width)
            break;
    }
    job->run = UINT64_C(1) << rdx_log2_up(rdx_divide_up(job->tiles, rdx_divide_up(tasks, job->strips)));
    if (job->bands.bytes) /* a piece reads whole lines, unless threads would be idle */
        while (job->run * RDX_TILE < job->bands.rows * job->bands.row_length &&
               job->strips * job->tiles >= 2 * job->run * threads)
            job->run *= 2;
    job->pieces = rdx_divide_up(job->tiles, job->run);
    job->items_per_task = RDX_MAX(job->strips * job->pieces / tasks, 1);
    job->slot = rdx_round_up(job->walk.width, STATES_PER_LINE);
    job->worker_states = rdx_log2_up(job->run) * job->slot + rdx_round_up(job->walk.room, STATES_PER_LINE);
    job->first_partial = threads * job->worker_states;
    return job->first_partial + (job->pieces > 1 ? job->strips * job->pieces * job->slot : 0);
}

redux_status rdx_axes_cpu(const struct rdx_axes *axes, struct rdx_record *record)
{
    const struct rdx_problem *problem = &axes->problem;
    struct job job = {.fold = problem->recipe.fold};
    record->threads = 1;
    if (axes->outputs.count == 0)
        return REDUX_OK;
    rdx_strip_walk_init(&job.walk, axes);
    const double ns = 2 * rdx_source_ns(&job.walk.source, problem->n) + (double)axes->outputs.count;
    const unsigned threads = rdx_pool_threads(ns, problem->options.threads);
    if (job.walk.width == 1)
        job.bands = rdx_band_plan(axes, threads);
    const size_t states = divide_work(&job, threads, ns);
    char *memory = rdx_scratch_take(threads * job.bands.bytes + states * rdx_fold_size(job.fold));
    if (!memory)
        return rdx_out_of_memory();
    job.scratch = rdx_bank_at(job.fold, memory + threads * job.bands.bytes, states);
    job.band_memory = memory;
    record->threads =
        rdx_pool_run(threads, rdx_divide_up(job.strips * job.pieces, job.items_per_task), reduce_items, &job);
    if (job.pieces > 1)
        rdx_pool_run(threads, job.strips, join_pieces, &job);
    rdx_scratch_give(memory);
    return REDUX_OK;
}
