/* A loop's bins on the GPU, where they are also cleared and merged. Float sums go into the columns of
 * bins/gpu.h. Any other accumulator has a private copy in global memory, and if that is small, one or more in
 * each block's shared memory. See ptx/loop-bins.ptx. */
#include "config.h"

#include "base/scratch.h"
#include "base/status.h"
#include "bins.h"
#include "cuda/grid.h"
#include "frames.h"

#include <stddef.h>

enum { FULL_BYTES = 256, MAX_LEASED_BYTES = 1 << 30, MOST_SPREAD_BYTES = 64 * REDUX_EXACT_CELL };

_Static_assert((int)REDUX_MOST_GPU_SUMS <= RDX_MAX_GPU_COLUMNS, "each summed section has a column");

/* Follows the captures among the kernel's parameters, after the columns; one for each accumulator. */
struct near_copies {
    uint32_t offset, stride, copies;
};

/* A module has a bit for each accumulator that is near. In one for the loop as written, any bit instead says
 * that float sums use their columns. */
static bool has_columns(enum rdx_loop_walk walk, unsigned near)
{
    return walk != RDX_WALK_SERIAL || near;
}

static unsigned column_kinds(const struct redux_loop *loop, struct rdx_column_kind *kinds)
{
    unsigned count = 0;
    for (unsigned i = 0; i < loop->redux_binned_count; i++) {
        const bool single = loop->redux_binned[i].redux_terms == REDUX_SINGLE_TERMS;
        if (loop->redux_binned[i].redux_terms)
            kinds[count++] = (struct rdx_column_kind){single ? RDX_ADD_SINGLES : RDX_ADD_DOUBLES,
                                                      rdx_exponents_of(single), RDX_SURVEYED_ZEROS};
    }
    return count;
}

static bool is_spread(const struct redux_bins *bins, enum rdx_loop_walk walk)
{
    return walk != RDX_WALK_SERIAL && !bins->redux_merge && !bins->redux_terms;
}

static size_t columns_at(const struct redux_loop *loop)
{
    return rdx_round_up(loop->redux_captures_size, _Alignof(struct rdx_gpu_column));
}

static size_t near_at(const struct redux_loop *loop, unsigned accumulator)
{
    struct rdx_column_kind kinds[RDX_MAX_GPU_COLUMNS];
    return columns_at(loop) + column_kinds(loop, kinds) * sizeof(struct rdx_gpu_column) +
           RDX_MIN(accumulator, RDX_MAX_NEAR_SECTIONS) * sizeof(struct near_copies);
}

void rdx_gpu_cells_bind(struct rdx_variables *v, const struct redux_loop *loop, enum rdx_loop_walk walk,
                        unsigned near)
{
    struct rdx_column_kind kinds[RDX_MAX_GPU_COLUMNS] = {{0}};
    const bool columns = has_columns(walk, near);
    unsigned column = 0, copied = 0;
    rdx_gpu_columns_bind(v, kinds, columns ? column_kinds(loop, kinds) : 0, "redux_captures",
                         columns_at(loop));
    near = walk == RDX_WALK_SERIAL ? 0 : near;
    rdx_set(v, "binned=%u", loop->redux_binned_count);
    rdx_set(v, "near_sections=%u", near);
    if (loop->redux_binned_count > 0)
        rdx_set(v, "captures_size=%zu", near_at(loop, loop->redux_binned_count));
    for (unsigned i = 0; i < loop->redux_binned_count; i++, near >>= 1) {
        const struct redux_bins *bins = &loop->redux_binned[i];
        rdx_set(v, "bins[%u].cells_at=%u", i, bins->redux_capture);
        rdx_set(v, "bins[%u].bytes_at=%zu", i,
                bins->redux_capture + offsetof(struct redux_storage, redux_bytes));
        rdx_set(v, "bins[%u].copies_at=%zu", i,
                bins->redux_capture + offsetof(struct redux_storage, redux_runs.redux_lanes));
        rdx_set(v, "bins[%u].spread=%d", i, is_spread(bins, walk));
        rdx_set(v, "bins[%u].cell_size=%u", i, bins->redux_cell_size);
        rdx_set(v, "bins[%u].near=%u", i, near & 1);
        rdx_set(v, "bins[%u].near_at=%zu", i, near_at(loop, i));
        rdx_set(v, "bins[%u].summed=%d", i, columns && bins->redux_terms);
        rdx_set(v, "bins[%u].column=%u", i, column);
        rdx_set(v, "bins[%u].copied=%d", i, walk != RDX_WALK_SERIAL && bins->redux_merge);
        column += bins->redux_terms != 0;
        copied += walk != RDX_WALK_SERIAL && bins->redux_merge;
    }
    rdx_set(v, "copied_sections=%u", copied);
}

/* Copies are an odd number of cells apart, so that lanes with the same index use different banks. An
 * extreme is stored to the less often, the more terms it has seen, so it has one. */
static struct near_copies plan_near(const struct redux_bins *bins, uint64_t bytes, unsigned offset,
                                    unsigned room, unsigned share)
{
    const uint64_t cell = RDX_MAX(bins->redux_cell_size, sizeof(uint32_t));
    const uint64_t stride = (rdx_divide_up(bytes, cell) | 1) * cell;
    const bool is_extreme = bins->redux_fold == REDUX_FOLD_MIN || bins->redux_fold == REDUX_FOLD_MAX;
    uint32_t copies = stride > room ? 0 : is_extreme ? 1 : RDX_LANES;
    while (copies > 1 && copies * stride > share)
        copies /= 2;
    return (struct near_copies){offset, (uint32_t)stride, copies};
}

/* The columns get what the other accumulators leave of the shared memory, which is at least a quarter. */
static void plan_shared(const struct rdx_run *run, char *captures, struct rdx_gpu_cells *binned)
{
    const struct redux_loop *loop = run->loop;
    const unsigned all = binned->shared_room, limit = binned->columns.count ? all / 4 * 3 : all;
    for (unsigned i = 0; i < RDX_MIN(loop->redux_binned_count, RDX_MAX_NEAR_SECTIONS); i++) {
        const struct redux_bins *bins = &loop->redux_binned[i];
        const unsigned used = binned->shared_bytes;
        const struct near_copies near = plan_near(bins, binned->real[i].redux_bytes, used, limit - used,
                                                  RDX_MIN(limit - used, limit / loop->redux_binned_count));
        if (!bins->redux_merge || near.copies == 0)
            continue;
        memcpy(captures + near_at(loop, i), &near, sizeof near);
        binned->near |= 1U << i;
        binned->shared_bytes += (unsigned)rdx_round_up(near.copies * near.stride, sizeof(uint64_t));
    }
    binned->columns.shared_start = binned->shared_bytes;
    binned->columns.shared_room = all - binned->shared_bytes;
}

static void plan(const struct rdx_run *run, char *captures, bool unfailing, struct rdx_gpu_cells *binned)
{
    const struct redux_loop *loop = run->loop;
    struct rdx_gpu_columns *columns = &binned->columns;
    const bool serial = binned->walk == RDX_WALK_SERIAL;
    unsigned count = 0;
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        if (loop->redux_binned[i].redux_terms && rdx_sums_exactly(run))
            columns->bins[count++] = (uint32_t)rdx_sums_count(&loop->redux_binned[i], binned->real[i]);
    columns->count = count ? column_kinds(loop, columns->kind) : 0;
    columns->unfailing = unfailing;
    columns->shared_start = columns->shared_room = 0;
    binned->shared_room = rdx_grid_shared_room(run->words) - count * (unsigned)sizeof *columns->column;
    if (serial)
        binned->near = count > 0;
    else if (rdx_is_dense(loop))
        binned->dense = rdx_dense_shape_of(run);
    else
        plan_shared(run, captures, binned);
    rdx_gpu_columns_plan(columns);
    binned->shared_bytes = columns->shared_bytes;
    binned->spread_bytes = RDX_MIN(run->call->redux_rows * run->row_tiles, MOST_SPREAD_BYTES);
}

/* The host merges them, so a short loop has few. */
static uint64_t exact_copies(const struct rdx_gpu_cells *binned, unsigned i)
{
    return RDX_MAX(binned->spread_bytes / RDX_MAX(binned->real[i].redux_bytes, 1), 1);
}

/* An exact scalar's cells are themselves the loop's own, but must be left alone if it is to run again. */
static size_t private_bytes(const struct rdx_gpu_cells *binned, unsigned i)
{
    const struct redux_bins *bins = &binned->loop->redux_binned[i];
    const size_t bytes = binned->real[i].redux_bytes;
    if (binned->walk == RDX_WALK_SERIAL || bins->redux_terms)
        return 0;
    return rdx_round_up(binned->dense.copies            ? binned->dense.copies * REDUX_COPY_STRIDE(bytes)
                        : is_spread(bins, binned->walk) ? exact_copies(binned, i) * bytes
                                                        : bytes,
                        FULL_BYTES);
}

static redux_status reserve(const struct rdx_queue *queue, size_t bytes, struct rdx_gpu_cells *binned)
{
    const redux_status status =
        bytes <= MAX_LEASED_BYTES
            ? rdx_lease_acquire(queue, bytes, &binned->lease)
            : rdx_cuda_check(rdx_cu.mem_alloc(&binned->allocation, bytes), "allocating copies of a section");
    binned->start = status == REDUX_OK && binned->lease ? binned->lease->work : binned->allocation;
    return status;
}

/* Merges some cells of one accumulator into others, or clears them if there are no others. */
static redux_status launch_cells(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned,
                                 unsigned i, CUdeviceptr cells, CUdeviceptr into, size_t bytes)
{
    uint64_t count = bytes / binned->loop->redux_binned[i].redux_cell_size;
    void *arguments[] = {&i, &cells, &into, &count};
    return count ? rdx_launch_over(queue, binned->module, "cells", count, arguments) : REDUX_OK;
}

static redux_status copy_cells(const struct rdx_queue *queue, CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return bytes ? rdx_cuda_check(rdx_cu.copy_within(to, from, bytes, queue->stream), "copying a section")
                 : REDUX_OK;
}

static redux_status start_copies(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned,
                                 unsigned i)
{
    if (binned->dense.copies == 1)
        return copy_cells(queue, binned->copy[i], (uintptr_t)binned->real[i].redux_cells,
                          binned->real[i].redux_bytes);
    return launch_cells(queue, binned, i, binned->copy[i], 0, private_bytes(binned, i));
}

static redux_status merge_copies(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned,
                                 unsigned i)
{
    const CUdeviceptr first = binned->copy[i], real = (uintptr_t)binned->real[i].redux_cells;
    const size_t bytes = binned->real[i].redux_bytes, stride = REDUX_COPY_STRIDE(bytes);
    redux_status status = REDUX_OK;
    if (binned->dense.copies == 1)
        return copy_cells(queue, real, first, bytes);
    for (uint64_t count = binned->dense.copies; count > 1 && status == REDUX_OK;
         count = rdx_dense_half(count))
        status =
            launch_cells(queue, binned, i, first + rdx_dense_half(count) * stride, first, count / 2 * stride);
    return status ? status : launch_cells(queue, binned, i, first, real, bytes);
}

static redux_status launch_columns(const struct rdx_queue *queue, struct rdx_gpu_cells *binned,
                                   const char *entry)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0, column = 0; column < binned->columns.count && status == REDUX_OK; i++) {
        const struct redux_bins *bins = &binned->loop->redux_binned[i];
        if (bins->redux_terms)
            status = rdx_gpu_column_section(queue, entry, &binned->columns, column++,
                                            (uintptr_t)binned->real[i].redux_cells,
                                            bins->redux_type == REDUX_WORD_F32);
    }
    return status;
}

/* The scratch has the word that says the ledgers ran out, then the columns, and then the private copies. */
static redux_status install(const struct rdx_queue *queue, char *captures, struct rdx_gpu_cells *binned)
{
    struct rdx_gpu_columns *columns = &binned->columns;
    CUdeviceptr next = binned->start + FULL_BYTES + columns->bytes;
    rdx_gpu_columns_place(columns, binned->start + FULL_BYTES, binned->start);
    memcpy(captures + columns_at(binned->loop), columns->column, columns->count * sizeof *columns->column);
    redux_status status =
        columns->count ? rdx_queue_zero(queue, binned->start, FULL_BYTES + columns->zeroed_bytes) : REDUX_OK;
    status = status ? status : launch_columns(queue, binned, "survey");
    for (unsigned i = 0; i < binned->count && status == REDUX_OK; i++) {
        const struct redux_bins *bins = &binned->loop->redux_binned[i];
        binned->copy[i] = private_bytes(binned, i) ? next : 0;
        next += private_bytes(binned, i);
        if (!binned->copy[i])
            continue;
        rdx_storage_of(bins, captures)->redux_cells = rdx_pointer(binned->copy[i]);
        rdx_storage_of(bins, captures)->redux_runs =
            is_spread(bins, binned->walk) ? (struct redux_runs){.redux_lanes = exact_copies(binned, i)}
                                          : binned->dense.each;
        status = bins->redux_merge ? start_copies(queue, binned, i)
                                   : rdx_queue_zero(queue, binned->copy[i], private_bytes(binned, i));
    }
    return status;
}

redux_status rdx_gpu_cells_open(const struct rdx_queue *queue, const struct rdx_run *run,
                                enum rdx_loop_walk walk, bool unfailing, void *captures,
                                struct rdx_gpu_cells *binned)
{
    const struct redux_loop *loop = run->loop;
    binned->loop = loop;
    binned->walk = walk;
    binned->lease = NULL;
    binned->dense = (struct rdx_dense_shape){0};
    binned->allocation = binned->near = binned->shared_bytes = binned->shared_room = binned->count = 0;
    binned->columns.count = 0;
    binned->columns.may_fill = false;
    if (!rdx_has_bins(run))
        return rdx_loop_module(queue, loop, walk, 0, &binned->module);
    if (near_at(loop, loop->redux_binned_count) > RDX_LOOP_MAX_CAPTURES)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the loop has too many variables and sections for a GPU");
    for (; binned->count < loop->redux_binned_count; binned->count++)
        binned->real[binned->count] = *rdx_storage_of(&loop->redux_binned[binned->count], captures);
    plan(run, captures, unfailing, binned);
    size_t bytes = FULL_BYTES + binned->columns.bytes;
    for (unsigned i = 0; i < binned->count; i++)
        bytes += private_bytes(binned, i);
    redux_status status = rdx_loop_module(queue, loop, walk, binned->near, &binned->module);
    status = status ? status : reserve(queue, bytes, binned);
    return status ? status : install(queue, captures, binned);
}

static redux_status download(const struct rdx_queue *queue, void *to, uintptr_t from, size_t bytes)
{
    return rdx_cuda_check(rdx_cu.download(to, from, bytes, queue->stream), "copying from the GPU");
}

redux_status rdx_gpu_cells_ran_out(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned,
                                   bool *ran_out)
{
    uint32_t full = 0;
    redux_status status = REDUX_OK;
    if (binned->columns.may_fill && (status = download(queue, &full, binned->start, sizeof full)) == REDUX_OK)
        status = rdx_queue_wait(queue);
    *ran_out = full != 0;
    return status;
}

/* The host rounds an exact scalar, and exchanges exact sums with other ranks, so it merges those too. */
static redux_status merge_exact(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned, unsigned i)
{
    const struct redux_storage real = binned->real[i];
    const size_t bytes = real.redux_bytes, copies = exact_copies(binned, i);
    char *cells = rdx_scratch_take((1 + copies) * bytes);
    if (!cells)
        return rdx_out_of_memory();
    redux_status status = download(queue, cells, (uintptr_t)real.redux_cells, bytes);
    status = status ? status : download(queue, cells + bytes, binned->copy[i], copies * bytes);
    if (status == REDUX_OK && (status = rdx_queue_wait(queue)) == REDUX_OK) {
        for (size_t k = 1; k <= copies; k++)
            redux_loop_merge_exact(cells, cells + k * bytes, bytes / REDUX_EXACT_CELL);
        status = rdx_cuda_check(rdx_cu.upload((uintptr_t)real.redux_cells, cells, bytes, queue->stream),
                                "copying to the GPU");
    }
    status = status ? status : rdx_queue_wait(queue);
    rdx_scratch_give(cells);
    return status;
}

redux_status rdx_gpu_cells_merge(const struct rdx_queue *queue, struct rdx_gpu_cells *binned)
{
    redux_status status = launch_columns(queue, binned, "finish");
    for (unsigned i = 0; i < binned->count && status == REDUX_OK; i++)
        if (binned->copy[i])
            status = binned->loop->redux_binned[i].redux_merge ? merge_copies(queue, binned, i)
                                                               : merge_exact(queue, binned, i);
    return status;
}

void rdx_gpu_cells_close(const struct rdx_queue *queue, void *captures, struct rdx_gpu_cells *binned)
{
    for (unsigned i = 0; i < binned->count; i++)
        *rdx_storage_of(&binned->loop->redux_binned[i], captures) = binned->real[i];
    rdx_lease_release(queue, binned->lease, RDX_LEASE_QUEUED);
    if (binned->allocation) {
        rdx_cu.stream_wait(queue->stream);
        rdx_cu.mem_free(binned->allocation);
    }
}
