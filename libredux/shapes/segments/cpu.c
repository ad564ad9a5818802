/* Segments on the CPU. Threads take windows; the pieces of segments that outgrow one are joined last. */
#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "base/tree.h"
#include "bounds.h"
#include "cpu/source.h"
#include "kernels.h"
#include "store.h"

enum {
    BATCH = 256, /* segments whose bounds and states are held at once */
    WINDOWS_PER_THREAD = 16,
    LONGEST_IN_SPAN = RDX_TILE / 4, /* longer ones would leave many of a span's terms unused */
    SEGMENT_NS = 3
};

/* A segment of several pieces. */
struct split {
    uint64_t segment, bounds[2];
};

struct job {
    const struct rdx_segments *segments;
    uint16_t *notes; /* see bounds.h */
    struct rdx_source source;
    rdx_span_fn *span, *sums; /* the second may be NULL */
    unsigned shift;
    struct split *splits;    /* the one that begins in each window; without elements if none does */
    struct rdx_state *slots; /* two for each window */
};

struct range {
    const struct rdx_source *source;
    uint64_t begin, end;
};

static void reduce_tile(const void *context, uint64_t tile, void *state)
{
    const struct range *range = context;
    const uint64_t position = tile * RDX_TILE, first = range->begin + position;
    rdx_source_tile(range->source, first, (unsigned)RDX_MIN(range->end - first, RDX_TILE), position, state);
}

static void combine(const void *context, void *left, const void *right)
{
    ((const struct range *)context)->source->recipe->fold->combine(left, right);
}

static uint64_t pieces_of(const struct job *job, const uint64_t bounds[2])
{
    return rdx_divide_up(bounds[1] - bounds[0], UINT64_C(1) << job->shift);
}

static void reduce_piece(const struct job *job, const uint64_t bounds[2], uint64_t piece,
                         struct rdx_state *state)
{
    const struct range range = {&job->source, bounds[0], bounds[1]};
    const struct rdx_tree tree = {sizeof *state, reduce_tile, combine, &range};
    const uint64_t most = (UINT64_C(1) << job->shift) / RDX_TILE, first = piece * most;
    rdx_tree_serial(&tree, first, RDX_MIN(rdx_divide_up(bounds[1] - bounds[0], RDX_TILE) - first, most),
                    state);
}

/* If the terms are the elements themselves, the span can reach to the end of the array. */
static unsigned sum_some(const struct job *job, struct rdx_segment_span span, struct rdx_state *states)
{
    if (job->source.x_ready && !job->source.map)
        span.term_count = (unsigned)RDX_MIN(job->segments->problem.n - span.bounds[0], INT32_MAX);
    return job->sums(&span, states);
}

/* Takes one long segment or a span of short ones, and returns how many that was. */
static unsigned reduce_some(const struct job *job, const uint64_t *bounds, unsigned count,
                            struct rdx_state *states)
{
    if (bounds[1] - bounds[0] > LONGEST_IN_SPAN) {
        reduce_piece(job, bounds, 0, states);
        return 1;
    }
    struct rdx_term_buffers buffers;
    struct rdx_segment_span span = {
        .bounds = bounds,
        .count = count,
        .term_count = (unsigned)RDX_MIN(bounds[count] - bounds[0], RDX_TILE),
        .length = job->segments->length <= RDX_LANES ? (unsigned)job->segments->length : 0,
        .tile = job->source.tile};
    span.terms =
        span.term_count ? rdx_source_terms(&job->source, bounds[0], span.term_count, &buffers) : &buffers;
    const unsigned summed = job->sums && span.term_count ? sum_some(job, span, states) : 0;
    return summed ? summed : job->span(&span, states);
}

/* Only the last segment that begins in a window can have more pieces. */
static void reduce_beginnings(const struct job *job, uint64_t window, uint64_t first, uint64_t stop)
{
    uint64_t bounds[BATCH + 1] = {rdx_segment_begin(job->segments, first)};
    struct rdx_state states[BATCH];
    for (unsigned count; first < stop; first += count, bounds[0] = bounds[count]) {
        count = (unsigned)RDX_MIN(stop - first, BATCH);
        rdx_segment_ends(job->segments, job->notes, first, count, bounds);
        for (unsigned done = 0; done < count;)
            done += reduce_some(job, bounds + done, count - done, states + done);
        const bool split = pieces_of(job, &bounds[count - 1]) > 1;
        if (split) {
            job->splits[window] = (struct split){first + count - 1, {bounds[count - 1], bounds[count]}};
            job->slots[2 * window] = states[count - 1];
        }
        rdx_segments_store(job->segments, first, count - split, bounds, states);
    }
}

static void reduce_carried(const struct job *job, uint64_t window, uint64_t segment)
{
    const uint64_t bounds[2] = {rdx_segment_begin(job->segments, segment),
                                rdx_segment_begin(job->segments, segment + 1)};
    const uint64_t home = (bounds[0] + segment * RDX_SEGMENT_WEIGHT) >> job->shift, piece = window - home;
    if (piece < pieces_of(job, bounds))
        reduce_piece(job, bounds, piece, &job->slots[2 * home + piece]);
}

static void reduce_window(void *context, uint64_t window, unsigned worker)
{
    const struct job *job = context;
    const uint64_t first = rdx_segment_at_mark(job->segments, window << job->shift);
    (void)worker;
    if (first > 0)
        reduce_carried(job, window, first - 1);
    reduce_beginnings(job, window, first, rdx_segment_at_mark(job->segments, (window + 1) << job->shift));
}

static void join_pieces(const struct job *job, const struct split *split, struct rdx_state *states)
{
    const uint64_t pieces = pieces_of(job, split->bounds);
    const struct range range = {&job->source, split->bounds[0], split->bounds[1]};
    const struct rdx_tree tree = {sizeof *states, reduce_tile, combine, &range};
    rdx_tree_join(&tree, states, sizeof *states, pieces);
    if (pieces > 0)
        rdx_segments_store(job->segments, split->segment, 1, split->bounds, states);
}

static redux_status run_windows(struct job *job, unsigned threads, struct rdx_record *record)
{
    const uint64_t size = rdx_segments_marks(job->segments) / ((uint64_t)threads * WINDOWS_PER_THREAD);
    job->shift = rdx_log2_up(RDX_MAX(size, RDX_TILE));
    const uint64_t windows = rdx_segments_windows(job->segments, job->shift);
    job->splits = rdx_scratch_take_zeroed(windows, sizeof *job->splits);
    job->slots = rdx_scratch_take_zeroed(2 * windows, sizeof *job->slots);
    const redux_status status = job->splits && job->slots ? REDUX_OK : rdx_out_of_memory();
    if (status == REDUX_OK) {
        record->threads = rdx_pool_run(threads, windows, reduce_window, job);
        for (uint64_t window = 0; window < windows; window++)
            join_pieces(job, &job->splits[window], &job->slots[2 * window]);
    }
    rdx_scratch_give(job->splits);
    rdx_scratch_give(job->slots);
    return status;
}

/* Notes (bounds.h) must stay under 1% of the input. Long segments' ends are cheap to find without them. */
static bool is_worth_notes(const struct rdx_segments *segments)
{
    const uint64_t mean = segments->count ? segments->problem.n / segments->count : 0;
    const uint64_t bytes = rdx_types[segments->problem.recipe.element].size + segments->indices.width;
    return segments->cut == RDX_BY_PARENTS && segments->indices.bound == segments->count &&
           mean <= 4 * RDX_TILE && mean * bytes > 100 * sizeof(uint16_t);
}

redux_status rdx_segments_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    const struct rdx_segments *segments = work->context;
    const struct rdx_problem *problem = &segments->problem;
    const struct rdx_recipe *recipe = &problem->recipe;
    struct job job = {
        .segments = segments,
        .span = rdx_span_kernels[recipe->fold->kind][recipe->fold->term][!!(recipe->flags & REDUX_SKIP_NAN)]};
    if (recipe->fold->kind == RDX_FOLD_SUM && !(recipe->flags & REDUX_SKIP_NAN) &&
        segments->cut != RDX_BY_LENGTH)
        job.sums = RDX_ISA_PICK(rdx_segment_sums)->of[recipe->fold->term];
    record->threads = 1;
    if (is_worth_notes(segments) && !(job.notes = rdx_scratch_take(segments->count * sizeof *job.notes)))
        return rdx_out_of_memory();
    redux_status status = REDUX_OK;
    if (!rdx_indices_valid(&segments->indices, job.notes, problem->options.threads)) {
        status = rdx_segments_bad_data(segments);
    } else if (segments->count > 0) {
        rdx_source_init(&job.source, recipe, problem->x, problem->y);
        const double ns = rdx_source_ns(&job.source, problem->n) + (double)segments->count * SEGMENT_NS;
        status = run_windows(&job, rdx_pool_threads(ns, problem->options.threads), record);
    }
    rdx_scratch_give(job.notes);
    return status;
}
