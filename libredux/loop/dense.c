#include "config.h"

#include "base/scratch.h"
#include "base/tree.h"
#include "bins.h"
#include "dense.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_COLUMNS = REDUX_MOST_RUNS, /* in all the runs: enough threads for a GPU */
    TERMS_PER_CELL = 32,            /* the fewest that repay a copy */
    NARROWEST_PIECE = 128
};

struct rdx_dense_shape rdx_dense_shape_of(const struct rdx_run *run)
{
    const struct redux_loop *loop = run->loop;
    const bool is_light = loop->redux_form == REDUX_FORM_LIGHT;
    const uint64_t rows = is_light ? run->call->redux_length : run->call->redux_rows,
                   width = is_light ? 1 : RDX_MAX(run->call->redux_length, 1);
    uint64_t cells = 0;
    for (const struct redux_bins *bins = loop->redux_binned;
         bins < loop->redux_binned + loop->redux_binned_count; bins++)
        cells += rdx_storage_of(bins, rdx_pointer((uintptr_t)run->call->redux_captures))->redux_bytes /
                 bins->redux_cell_size;
    const uint64_t run_rows =
        RDX_MAX(RDX_MAX(REDUX_SHORTEST_RUN, rdx_divide_up(rows, RDX_MAX(MOST_COLUMNS / width, 1))),
                cells / width * TERMS_PER_CELL);
    return (struct rdx_dense_shape){width, run_rows, rdx_divide_up(rows, run_rows)};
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
    _Alignas(64) char captures[loop->redux_captures_size];
    memcpy(captures, job->run->call->redux_captures, sizeof captures);
    for (const struct rdx_cells_copies *copies = job->copies; copies < job->copies + loop->redux_binned_count;
         copies++) {
        struct redux_storage *storage = rdx_storage_of(copies->bins, captures);
        storage->redux_run_rows = job->shape.run_rows;
        if (copies->host)
            storage->redux_cells = copies->host + number * copies->stride;
        if (copies->host && job->pieces == 1)
            clear(copies, number, 1);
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

/* Copies may overflow where the loop's own sums do not. */
static void reduce(struct job *job, struct rdx_run *run, union redux_word *state)
{
    const struct redux_loop *loop = run->loop;
    const struct rdx_tree tree = {run->words * sizeof *state, take_piece, combine, job};
    struct rdx_cells_copies *const end = job->copies + loop->redux_binned_count;
    const unsigned threads = rdx_loop_threads(run);
    for (job->piece = 2 * RDX_TILE; job->piece > NARROWEST_PIECE; job->piece /= 2)
        if (job->shape.runs * rdx_divide_up(job->shape.width, job->piece) >= 2 * threads - 1)
            break;
    job->pieces = rdx_divide_up(job->shape.width, job->piece);
    for (struct rdx_cells_copies *copies = job->copies; copies < end && job->pieces > 1; copies++)
        clear(copies, 0, copies->count);
    run->record.threads = rdx_tree_parallel(&tree, job->shape.runs * job->pieces, threads, run->ns, state);
    loop->redux_finish(run->call->redux_captures, state);
    for (struct rdx_cells_copies *copies = job->copies; copies < end; copies++)
        fold(copies);
    if (job->shape.runs > 1 && rdx_fpenv_get().flags & FE_OVERFLOW) {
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
        status = rdx_cells_allocate(&run->loop->redux_binned[opened],
                                    rdx_pointer((uintptr_t)run->call->redux_captures),
                                    job.shape.runs > 1 ? (unsigned)job.shape.runs : 0, &job.copies[opened]);
    if (status == REDUX_OK)
        reduce(&job, run, state);
    while (opened > 0)
        rdx_scratch_give(job.copies[--opened].host);
    errno = error;
    return status;
}
