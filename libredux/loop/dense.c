#include "config.h"

#include "base/finite.h"
#include "base/scratch.h"
#include "base/tree.h"
#include "bins.h"
#include "dense.h"

#include <errno.h>
#include <string.h>

enum { NARROWEST_PIECE = 128 };

static uint64_t cells_of(const struct rdx_run *run)
{
    const struct redux_bins *bins = run->loop->redux_binned, *const end =
                                                                 bins + run->loop->redux_binned_count;
    uint64_t cells = 0;
    for (; bins < end; bins++)
        cells += rdx_storage_of(bins, rdx_pointer((uintptr_t)run->call->redux_captures))->redux_bytes /
                 bins->redux_cell_size;
    return cells;
}

/* All the runs together have enough columns for a GPU. A section may be far larger than the loop reaches, and
 * then has fewer copies. */
struct rdx_dense_shape rdx_dense_shape_of(const struct rdx_run *run)
{
    const bool is_light = run->loop->redux_form == REDUX_FORM_LIGHT;
    const uint64_t length = RDX_MAX(run->call->redux_length, 1), cells = cells_of(run);
    if (is_light && (length <= REDUX_SHORTEST_RUN || length <= cells))
        return (struct rdx_dense_shape){{length, 1}, 1, 1, 1};
    const uint64_t lanes = is_light ? RDX_LANES : 1, width = is_light ? lanes : length,
                   rows = is_light ? rdx_divide_up(length, lanes) : run->call->redux_rows;
    const uint64_t for_gpu = rdx_divide_up(rows, RDX_MAX(REDUX_MOST_RUNS / width, 1));
    const uint64_t each = RDX_MAX(RDX_MAX(REDUX_SHORTEST_RUN, for_gpu), cells * lanes / width),
                   runs = rdx_divide_up(rows, each);
    return (struct rdx_dense_shape){{each, lanes}, width, runs, runs * lanes};
}

/* Each leaf of the tree is a piece of one run. */
struct job {
    const struct rdx_run *run;
    struct redux_cpu_code code;
    struct rdx_dense_shape shape;
    uint64_t piece, pieces; /* columns in one, and how many a run has */
    struct rdx_cells_copies copies[RDX_LOOP_MAX_BINNED];
};

static void clear(const struct rdx_cells_copies *copies, uint64_t first, uint64_t count)
{
    copies->bins->redux_clear(copies->host + first * copies->stride,
                              count * copies->stride / copies->bins->redux_cell_size);
}

static void take_piece(const void *context, uint64_t index, void *state)
{
    const struct job *job = context;
    const struct redux_loop *loop = job->run->loop;
    const uint64_t number = index / job->pieces, first = index % job->pieces * job->piece;
    const uint64_t lanes = job->shape.each.redux_lanes;
    _Alignas(64) char captures[loop->redux_captures_size];
    memcpy(captures, job->run->call->redux_captures, sizeof captures);
    for (const struct rdx_cells_copies *copies = job->copies; copies < job->copies + loop->redux_binned_count;
         copies++) {
        struct redux_storage *storage = rdx_storage_of(copies->bins, captures);
        storage->redux_runs = job->shape.each;
        if (copies->host)
            storage->redux_cells = copies->host + number * lanes * copies->stride;
        if (copies->host && job->pieces == 1)
            clear(copies, number * lanes, lanes);
    }
    job->code.redux_tile(captures, number, first, (unsigned)RDX_MIN(job->shape.width - first, job->piece),
                         state);
}

static void combine(const void *context, void *left, const void *right)
{
    ((const struct job *)context)->run->loop->redux_combine(left, right);
}

static void fold(struct rdx_cells_copies *copies)
{
    for (; copies->count > 1; copies->count = (unsigned)rdx_dense_half(copies->count))
        copies->bins->redux_merge(copies->host, copies->host + rdx_dense_half(copies->count) * copies->stride,
                                  copies->count / 2 * copies->stride / copies->bins->redux_cell_size);
}

/* A GPU sees only the sums, so an overflow that has left them finite must not count here either. */
static bool has_overflowed(const struct rdx_cells_copies *copies, const struct rdx_cells_copies *end)
{
    for (; copies < end && rdx_fpenv_get().flags & FE_OVERFLOW; copies++) {
        const size_t size = copies->bins->redux_cell_size;
        for (size_t at = 0; rdx_cells_round(copies->bins) && at < copies->real.redux_bytes; at += size)
            if (!rdx_is_finite(copies->host + at, size == sizeof(float)))
                return true;
    }
    return false;
}

/* Narrow pieces of the real cells would share cache lines. Copies may overflow where the loop's own sums do
 * not. */
static void reduce(struct job *job, struct rdx_run *run, union redux_word *state)
{
    const struct redux_loop *loop = run->loop;
    const struct rdx_tree tree = {run->words * sizeof *state, take_piece, combine, job};
    struct rdx_cells_copies *const end = job->copies + loop->redux_binned_count;
    const unsigned threads = rdx_loop_threads(run);
    for (job->piece = 2 * RDX_TILE; job->piece > NARROWEST_PIECE && job->shape.copies > 1; job->piece /= 2)
        if (job->shape.runs * rdx_divide_up(job->shape.width, job->piece) >= 2 * threads - 1)
            break;
    job->pieces = rdx_divide_up(job->shape.width, job->piece);
    for (struct rdx_cells_copies *copies = job->copies; copies < end && job->pieces > 1; copies++)
        clear(copies, 0, copies->count);
    run->record.threads = rdx_tree_parallel(&tree, job->shape.runs * job->pieces, threads, run->ns, state);
    loop->redux_finish(run->call->redux_captures, state);
    for (struct rdx_cells_copies *copies = job->copies; copies < end; copies++)
        fold(copies);
    if (job->shape.copies > 1 && has_overflowed(job->copies, end)) {
        run->record.threads = 0;
        loop->redux_serial(run->call->redux_captures, state);
        return;
    }
    for (struct rdx_cells_copies *copies = job->copies; copies < end; copies++)
        rdx_cells_merge(copies, copies->real.redux_cells, run->threads);
}

redux_status rdx_dense_on_cpu(struct rdx_run *run, union redux_word *state)
{
    const int error = errno;
    struct job job;
    redux_status status = REDUX_OK;
    unsigned opened = 0;
    job.run = run;
    job.code = rdx_loop_best_code(run);
    job.shape = rdx_dense_shape_of(run);
    for (; opened < run->loop->redux_binned_count && status == REDUX_OK; opened++)
        status = rdx_cells_allocate(
            &run->loop->redux_binned[opened], rdx_pointer((uintptr_t)run->call->redux_captures),
            job.shape.copies > 1 ? (unsigned)job.shape.copies : 0, &job.copies[opened]);
    if (status == REDUX_OK)
        reduce(&job, run, state);
    while (opened > 0)
        rdx_scratch_give(job.copies[--opened].host);
    errno = error;
    return status;
}
