/* A loop with bins on the CPU. Its leaves, which are rows or the tiles of padded rows, are cut into aligned
 * runs of a power of two. Each run is a subtree for the loop's other accumulators, and has its own copy of
 * each accumulator's cells, except that float sums have a slice for each thread, or share one. */
#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "base/status.h"
#include "base/tree.h"
#include "bins.h"
#include "exact/dense.h"

#include <errno.h>
#include <string.h>

/* The first three, and REDUX_FEW_UPDATES, fix the bits of floating products. */
enum { MAX_RUNS = 64, MAX_COPIED_BYTES = 1 << 28, WORK_PER_BYTE = 4, RUNS_PER_THREAD = 4, LINE = 128 };
/* A cell of a float sum weighs less than its size, since its terms cost more too. */
enum { BYTES_PER_SUM = 2, WORK_PER_RUN = REDUX_FEW_UPDATES / 4 };

struct job {
    const struct rdx_run *run;
    const void *captures;
    struct redux_cpu_code code;
    uint64_t leaves;
    unsigned level, runs; /* a run has 2^level leaves */
    struct rdx_cells_copies copies[RDX_LOOP_MAX_BINNED];
    struct rdx_section_sums *sums; /* by accumulator */
    unsigned threads, opened;      /* the second counts the accumulators that have copies or sums */
    bool in_order;                 /* each run updates the real cells, where it may */
    char *scratch;                 /* for each run: its state, its captures and its slots */
    size_t state_bytes, captures_bytes, scratch_stride;
};

/* What a thread walks. In its tree a state has one more word, which is 0 if the tiles only pad a row. */
struct walk {
    const struct job *job;
    void *captures;
    unsigned level; /* a leaf of the tree has 2^level of the loop's */
};

/* A term that is skipped adds nothing to an exact scalar, and goes to a section's spare bin. */
static void fill_slots(const struct redux_loop *loop, void *captures, size_t count)
{
    for (unsigned i = 0; i < loop->redux_binned_count; i++) {
        const struct redux_bins *bins = &loop->redux_binned[i];
        const struct redux_storage *storage = rdx_storage_of(bins, captures);
        for (size_t slot = 0; slot < bins->redux_slots && !bins->redux_terms; slot++)
            for (size_t k = 0; k < count; k++)
                storage->redux_terms[slot * RDX_TILE + k] = -0.0;
        for (size_t slot = 1; slot <= bins->redux_slots && bins->redux_terms; slot++) {
            struct redux_queue *queue = &storage->redux_queues[slot];
            const uint32_t spare = (uint32_t)rdx_sums_count(bins, *storage);
            memset(&queue->redux_terms, 0, count * sizeof(double));
            for (size_t k = 0; k < count; k += RDX_LANES) /* whole rows fill vectors */
                for (size_t lane = 0; lane < RDX_LANES; lane++)
                    queue->redux_index[k + lane] = spare;
        }
    }
}

/* The slots of a complex scalar take its two cells in turn. */
static void drain_slots(const struct redux_loop *loop, void *captures, unsigned count)
{
    for (unsigned i = 0; i < loop->redux_binned_count; i++) {
        const struct redux_bins *bins = &loop->redux_binned[i];
        const struct redux_storage *storage = rdx_storage_of(bins, captures);
        struct rdx_exact_cell *cells = storage->redux_cells;
        for (size_t slot = 1; slot <= bins->redux_slots && bins->redux_terms; slot++) {
            storage->redux_queues[slot].redux_count = count;
            redux_loop_drain(&storage->redux_queues[slot]);
        }
        if (!bins->redux_slots || bins->redux_terms)
            continue;
        const rdx_fpmode mode = rdx_fpmode_enter();
        for (size_t slot = 0; slot < bins->redux_slots; slot++)
            rdx_exact_add_terms(&cells[slot % (storage->redux_bytes / sizeof *cells)].sum, REDUX_F64,
                                storage->redux_terms + slot * RDX_TILE, count);
        rdx_fpmode_leave(mode);
    }
}

/* Returns false for a tile that only pads its row. */
static bool reduce_leaves(const struct job *job, void *captures, uint64_t first, unsigned level,
                          union redux_word *state)
{
    const struct rdx_run *run = job->run;
    const uint64_t length = run->call->redux_length, row = first >> run->row_shift,
                   at = (first - (row << run->row_shift)) * RDX_TILE;
    const bool rows = run->walk == RDX_WALK_ROWS;
    if (!rows && at >= length)
        return false;
    const unsigned count =
        (unsigned)(rows ? RDX_MIN(job->leaves - first, 1U << level) : RDX_MIN(length - at, RDX_TILE));
    const unsigned terms = rows ? count * (unsigned)length : count;
    /* A row may end early, and a term may stop before it has filled its slots. */
    if (run->loop->redux_form == REDUX_FORM_NEST || run->loop->redux_traits & REDUX_MAY_STOP)
        fill_slots(run->loop, captures, terms);
    if (rows) {
        for (unsigned i = 0; i < run->loop->redux_binned_count; i++)
            rdx_storage_of(&run->loop->redux_binned[i], captures)->redux_first_row = first;
        job->code.redux_rows(captures, first, count, state);
    } else {
        job->code.redux_tile(captures, row, at, count, state);
    }
    drain_slots(run->loop, captures, terms);
    return true;
}

static void reduce_leaf(const void *context, uint64_t index, void *state)
{
    const struct walk *walk = context;
    union redux_word *words = state;
    words[walk->job->run->words].redux_u =
        reduce_leaves(walk->job, walk->captures, index << walk->level, walk->level, words);
}

static void combine(const void *context, void *left, const void *right)
{
    const struct rdx_run *run = ((const struct walk *)context)->job->run;
    if (((const union redux_word *)right)[run->words].redux_u)
        run->loop->redux_combine(left, right);
}

static struct rdx_tree tree_of(const struct walk *walk)
{
    return (struct rdx_tree){(walk->job->run->words + 1) * sizeof(union redux_word), reduce_leaf, combine,
                             walk};
}

static void reduce_subtree(const struct job *job, void *captures, uint64_t first, union redux_word *state)
{
    const struct walk walk = {
        job, captures, job->run->walk == RDX_WALK_ROWS ? RDX_MIN(job->level, rdx_log2_up(RDX_LANES)) : 0};
    const struct rdx_tree tree = tree_of(&walk);
    const uint64_t leaves = RDX_MIN(job->leaves - first, UINT64_C(1) << job->level);
    rdx_tree_serial(&tree, first >> walk.level, ((leaves - 1) >> walk.level) + 1, state);
}

static union redux_word *state_of(const struct job *job, uint64_t index)
{
    return (union redux_word *)(job->scratch + index * job->scratch_stride);
}

/* A run's own captures, whose queues lead to that worker's slice of each section of sums. */
static void *begin_run(const struct job *job, uint64_t index, unsigned worker)
{
    const struct redux_loop *loop = job->run->loop;
    char *captures = (char *)state_of(job, index) + job->state_bytes;
    memcpy(captures, job->captures, loop->redux_captures_size);
    rdx_cells_give_slots(loop, captures, (double *)(captures + job->captures_bytes));
    for (unsigned i = 0; i < loop->redux_binned_count; i++) {
        struct redux_queue *queues = rdx_storage_of(&loop->redux_binned[i], captures)->redux_queues;
        for (unsigned q = 0; q <= loop->redux_binned[i].redux_slots && queues; q++) {
            queues[q].redux_sums = job->in_order ? NULL : &job->sums[i];
            queues[q].redux_slice = worker;
        }
    }
    return captures;
}

static void end_run(const struct redux_loop *loop, void *captures)
{
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        if (loop->redux_binned[i].redux_terms)
            redux_loop_drain(rdx_storage_of(&loop->redux_binned[i], captures)->redux_queues);
}

static void reduce_run(void *context, uint64_t index, unsigned worker)
{
    const struct job *job = context;
    const struct redux_loop *loop = job->run->loop;
    void *captures = begin_run(job, index, worker);
    for (unsigned i = 0; i < loop->redux_binned_count; i++) {
        const struct rdx_cells_copies *copies = &job->copies[i];
        if (copies->bins->redux_terms || (copies->bins->redux_direct && (index == 0 || job->in_order)))
            continue;
        const unsigned copy = (unsigned)index - copies->bins->redux_direct;
        rdx_cells_clear(copies, copy);
        rdx_storage_of(copies->bins, captures)->redux_cells = copies->host + copy * copies->stride;
    }
    reduce_subtree(job, captures, index << job->level, state_of(job, index));
    end_run(loop, captures);
}

static double work_of(const struct rdx_run *run)
{
    const struct redux_call *call = run->call;
    return (double)call->redux_rows * (double)call->redux_length *
           (double)(call->redux_cost ? call->redux_cost : run->loop->redux_cost);
}

static bool has_rounding_cells(const struct redux_loop *loop)
{
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        if (rdx_cells_round(&loop->redux_binned[i]))
            return true;
    return false;
}

/* Whether so many float sums would repay slices for at most half the threads, yet have enough terms for one.
 */
static bool shares_slice(const struct rdx_run *run, double sums, unsigned threads)
{
    enum { LEAST_SUMS = 1 << 15 };
    const double affordable = RDX_MIN(work_of(run) / (WORK_PER_BYTE * BYTES_PER_SUM),
                                      (double)MAX_COPIED_BYTES / sizeof(struct rdx_cell));
    return sums >= LEAST_SUMS && work_of(run) >= sums && affordable / sums < 0.5 * threads + 1 &&
           !has_rounding_cells(run->loop);
}

/* Each copy must have enough terms to repay clearing and merging it. Threads have a say only if the bits
 * cannot depend on the answer. */
static uint64_t most_runs(const struct rdx_run *run, void *captures, unsigned threads)
{
    double bytes = 1, cleared = 1;
    const bool rounds = has_rounding_cells(run->loop);
    for (unsigned i = 0; i < run->loop->redux_binned_count; i++) {
        const struct redux_bins *bins = &run->loop->redux_binned[i];
        const struct redux_storage real = *rdx_storage_of(bins, captures);
        const double sums = bins->redux_terms ? (double)rdx_sums_count(bins, real) : 0;
        if (shares_slice(run, sums, threads))
            continue;
        bytes += bins->redux_terms ? sums * sizeof(struct rdx_cell) : (double)real.redux_bytes;
        cleared += bins->redux_terms ? sums * BYTES_PER_SUM : (double)real.redux_bytes;
    }
    const double repaid =
        work_of(run) / (WORK_PER_BYTE * cleared + (rounds ? 2 * REDUX_FEW_UPDATES : WORK_PER_RUN));
    const unsigned each = repaid > 8 * RUNS_PER_THREAD * threads ? RUNS_PER_THREAD : 1;
    const double limit = rounds ? MAX_RUNS : threads == 1 ? 1 : RDX_MIN(threads * each, MAX_RUNS);
    return (uint64_t)RDX_MAX(RDX_MIN(RDX_MIN(repaid, MAX_COPIED_BYTES / bytes), limit), 1);
}

/* Whether even one copy would cost more than the loop, which gives the same bits in order. */
static bool is_better_as_written(const struct rdx_run *run, void *captures)
{
    const struct redux_loop *loop = run->loop;
    double bytes = 0;
    for (unsigned i = 0; i < loop->redux_accumulator_count; i++)
        if (loop->redux_accumulators[i].redux_type >= REDUX_WORD_F32 &&
            loop->redux_accumulators[i].redux_fold <= REDUX_FOLD_PROD)
            return false;
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        if (!loop->redux_binned[i].redux_direct && !loop->redux_binned[i].redux_slots &&
            !loop->redux_binned[i].redux_terms)
            bytes += (double)rdx_storage_of(&loop->redux_binned[i], captures)->redux_bytes;
    return bytes > 0 && work_of(run) <= REDUX_FEW_UPDATES + WORK_PER_BYTE * bytes;
}

static bool has_sums(const struct redux_loop *loop)
{
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        if (loop->redux_binned[i].redux_terms)
            return true;
    return false;
}

/* Whatever the status, the caller ends with `release`. */
static redux_status prepare(struct job *job, void *captures, unsigned threads)
{
    const struct rdx_run *run = job->run;
    const struct redux_loop *loop = run->loop;
    const bool serial = job->leaves == 0;
    job->level = serial ? 0 : rdx_log2_up(rdx_divide_up(job->leaves, most_runs(run, captures, threads)));
    job->runs = serial ? 1 : (unsigned)((job->leaves - 1) >> job->level) + 1;
    job->threads = RDX_MIN(threads, job->runs);
    job->state_bytes = rdx_round_up((run->words + 1) * sizeof(union redux_word), LINE);
    job->captures_bytes = rdx_round_up(loop->redux_captures_size, LINE);
    job->scratch_stride = job->state_bytes + job->captures_bytes + rdx_cells_slot_bytes(loop);
    job->scratch =
        rdx_scratch_take(job->runs * job->scratch_stride + loop->redux_binned_count * sizeof *job->sums);
    if (!job->scratch)
        return rdx_out_of_memory();
    job->sums = (struct rdx_section_sums *)state_of(job, job->runs);
    redux_status status = REDUX_OK;
    while (job->opened < loop->redux_binned_count && status == REDUX_OK) {
        const unsigned i = job->opened++;
        const struct redux_bins *bins = &loop->redux_binned[i];
        const unsigned copies = serial || bins->redux_terms ? 0 : job->runs - bins->redux_direct;
        status = rdx_cells_allocate(bins, captures, copies, &job->copies[i]);
        if (bins->redux_terms &&
            !rdx_section_sums_open(
                &job->sums[i], bins, job->copies[i].real, job->threads,
                shares_slice(run, (double)rdx_sums_count(bins, job->copies[i].real), threads)))
            status = rdx_out_of_memory();
    }
    return status;
}

static void release(struct job *job)
{
    for (unsigned i = 0; i < job->opened; i++) {
        rdx_scratch_give(job->copies[i].host);
        if (job->copies[i].bins->redux_terms)
            rdx_section_sums_close(&job->sums[i]);
    }
    rdx_scratch_give(job->scratch);
}

static bool is_ranked(const struct redux_bins *bins)
{
    return bins->redux_fold == REDUX_FOLD_ARGMIN || bins->redux_fold == REDUX_FOLD_ARGMAX;
}

static void merge_ranked(const struct job *job, const struct rdx_cells_copies *values)
{
    const void *private[RDX_LOOP_MAX_BINNED];
    for (unsigned copy = 0; copy < values->count && values->bins->redux_merge_ranked; copy++) {
        for (unsigned i = 0; i < job->opened; i++)
        private[i] =
            is_ranked(job->copies[i].bins) ? job->copies[i].host + copy * job->copies[i].stride : NULL;
        values->bins->redux_merge_ranked(job->captures, private);
    }
}

static redux_status merge(struct job *job, unsigned limit)
{
    const struct redux_loop *loop = job->run->loop;
    for (unsigned i = 0; i < job->opened; i++)
        if (loop->redux_binned[i].redux_terms && !rdx_section_sums_settle(&job->sums[i]))
            return rdx_out_of_memory();
    for (unsigned i = 0; i < job->opened; i++)
        if (loop->redux_binned[i].redux_terms)
            rdx_section_sums_finish(&job->sums[i], limit);
        else if (job->in_order && loop->redux_binned[i].redux_direct)
            continue;
        else if (is_ranked(&loop->redux_binned[i]))
            merge_ranked(job, &job->copies[i]);
        else
            rdx_cells_merge(&job->copies[i], job->copies[i].real.redux_cells, limit);
    return REDUX_OK;
}

static void combine_runs(const struct job *job, union redux_word *state)
{
    const struct walk walk = {.job = job};
    const struct rdx_tree tree = tree_of(&walk);
    rdx_tree_join(&tree, job->scratch, job->scratch_stride, job->runs);
    memcpy(state, state_of(job, 0), job->run->words * sizeof *state);
}

/* A run's own sum may overflow where the loop's, which has the earlier terms too, does not. The runs after
 * the first then go to the real cells in turn. Returns whether the whole loop must run again instead. */
static bool mend_overflow(struct job *job)
{
    const struct redux_loop *loop = job->run->loop;
    const struct redux_bins *sum = NULL;
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        sum = rdx_cells_round(&loop->redux_binned[i]) ? &loop->redux_binned[i] : sum;
    if (!sum || !(rdx_fpenv_get().flags & FE_OVERFLOW) || !rdx_loop_can_repeat(job->run))
        return false;
    job->in_order = sum->redux_direct;
    for (unsigned run = 1; run < job->runs && job->in_order; run++)
        reduce_run(job, run, 0);
    return !job->in_order;
}

/* Takes the terms in order if there are no `leaves`. Sets *again if the loop must be run that way instead. */
static redux_status run_job(struct rdx_run *run, void *captures, unsigned limit, uint64_t leaves,
                            union redux_word *state, bool *again)
{
    enum { SCALAR_SLOWDOWN = 4 }; /* such terms do not fill vectors */
    const struct redux_loop *loop = run->loop;
    const int before = errno;
    struct job job;
    job.run = run;
    job.captures = captures;
    job.leaves = leaves;
    job.opened = 0;
    job.in_order = *again = false;
    job.code = rdx_loop_best_code(run);
    redux_status status = prepare(&job, captures, rdx_pool_threads(SCALAR_SLOWDOWN * run->ns, limit));
    errno = before; /* whatever allocating has done to it */
    if (status == REDUX_OK && leaves == 0) {
        void *own = begin_run(&job, 0, 0);
        loop->redux_serial(own, state);
        end_run(loop, own);
    } else if (status == REDUX_OK) {
        run->record = (struct rdx_record){.threads = rdx_pool_run(job.threads, job.runs, reduce_run, &job)};
        *again = mend_overflow(&job);
        combine_runs(&job, state);
        *again |= loop->redux_finish(captures, state) & REDUX_AGAIN;
    }
    const int error = errno;
    if (status == REDUX_OK && !*again)
        status = merge(&job, limit);
    release(&job);
    errno = error;
    return status;
}

redux_status rdx_bins_on_cpu(struct rdx_run *run, void *captures, unsigned limit, union redux_word *state)
{
    const uint64_t rows = run->call->redux_rows;
    const bool exactly = has_sums(run->loop) && rdx_sums_exactly(run);
    bool in_order =
        run->walk == RDX_WALK_SERIAL || exactly != has_sums(run->loop) || is_better_as_written(run, captures);
    redux_status status = REDUX_OK;
    if (!in_order)
        status = run_job(run, captures, limit,
                         run->walk == RDX_WALK_ROWS ? rows : ((rows - 1) << run->row_shift) + run->row_tiles,
                         state, &in_order);
    if (status != REDUX_OK || !in_order)
        return status;
    run->record.threads = 0;
    if (exactly)
        return run_job(run, captures, limit, 0, state, &in_order);
    run->loop->redux_serial(captures, state);
    return REDUX_OK;
}
