/* The private copies of a loop's bins, and the real ones wherever they are. */
#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "base/status.h"
#include "bins.h"

#include <string.h>

enum { MERGE_BYTES = 1 << 14 };

redux_status rdx_cells_allocate(const struct redux_bins *bins, void *captures, unsigned count,
                                struct rdx_cells_copies *copies)
{
    const struct redux_storage real = *rdx_storage_of(bins, captures);
    const size_t stride = REDUX_COPY_STRIDE(real.redux_bytes);
    *copies =
        (struct rdx_cells_copies){bins, real, count, stride, count ? rdx_scratch_take(count * stride) : NULL};
    return copies->host || !count ? REDUX_OK : rdx_out_of_memory();
}

void rdx_cells_clear(const struct rdx_cells_copies *copies, unsigned copy)
{
    char *cells = copies->host + copy * copies->stride;
    if (!copies->bins->redux_clear || copies->bins->redux_cell_size > sizeof(double)) /* or its padding */
        memset(cells, 0, copies->real.redux_bytes);
    if (copies->bins->redux_clear)
        copies->bins->redux_clear(cells, copies->real.redux_bytes / copies->bins->redux_cell_size);
}

struct merger {
    const struct rdx_cells_copies *copies;
    char *cells;
    size_t count, share; /* of cells */
};

/* Widens the range `reached`, which starts out reversed, to hold the bytes that a copy has changed. */
static void widen_to_changes(size_t reached[2], const char *copy, const char *empty, size_t bytes)
{
    if (reached[0] > 0 && memcmp(copy, empty, RDX_MIN(reached[0], bytes)) != 0)
        for (reached[0] = 0; copy[reached[0]] == empty[reached[0]];)
            reached[0]++;
    if (reached[1] < bytes && memcmp(copy + reached[1], empty + reached[1], bytes - reached[1]) != 0)
        for (reached[1] = bytes; copy[reached[1] - 1] == empty[reached[1] - 1];)
            reached[1]--;
}

/* A constant size makes each comparison one instruction. */
static inline void store_changed(char *cells, const char *before, const char *after, size_t bytes,
                                 size_t size)
{
    for (size_t at = 0; at < bytes; at += size)
        if (memcmp(before + at, after + at, size) != 0)
            memcpy(cells + at, after + at, size);
}

/* Cells that no term has reached may be missing, read-only, or another thread's. */
static void merge_section(const struct merger *m, size_t offset, size_t count)
{
    const struct redux_bins *bins = m->copies->bins;
    const size_t size = bins->redux_cell_size;
    _Alignas(64) char before[MERGE_BYTES], after[MERGE_BYTES];
    size_t reached[2] = {count * size, 0};
    memset(before, 0, size > sizeof(double) ? count * size : 0); /* a long double has padding */
    bins->redux_clear(before, count);
    for (unsigned copy = 0; copy < m->copies->count; copy++)
        widen_to_changes(reached, m->copies->host + copy * m->copies->stride + offset, before, count * size);
    if (reached[0] >= reached[1])
        return;
    offset += reached[0] / size * size;
    count = rdx_divide_up(reached[1], size) - reached[0] / size;
    memcpy(after, memcpy(before, m->cells + offset, count * size), count * size);
    for (unsigned copy = 0; copy < m->copies->count; copy++)
        bins->redux_merge(after, m->copies->host + copy * m->copies->stride + offset, count);
    if (size == sizeof(float))
        store_changed(m->cells + offset, before, after, count * size, sizeof(float));
    else if (size == sizeof(double))
        store_changed(m->cells + offset, before, after, count * size, sizeof(double));
    else
        store_changed(m->cells + offset, before, after, count * size, size);
}

static void merge_share(void *context, uint64_t task, unsigned worker)
{
    const struct merger *m = context;
    const struct redux_bins *bins = m->copies->bins;
    const size_t first = task * m->share, count = RDX_MIN(m->count - first, m->share),
                 offset = first * bins->redux_cell_size;
    (void)worker;
    if (bins->redux_merge)
        merge_section(m, offset, count);
    for (unsigned copy = 0; copy < m->copies->count && !bins->redux_merge; copy++)
        redux_loop_merge_exact(m->cells + offset, m->copies->host + copy * m->copies->stride + offset, count);
}

void rdx_cells_merge(const struct rdx_cells_copies *copies, void *cells, unsigned threads)
{
    const size_t size = copies->bins->redux_cell_size, bytes = copies->real.redux_bytes;
    struct merger merger = {copies, cells, bytes / size, MERGE_BYTES / size};
    if (bytes > 0 && copies->count > 0)
        rdx_pool_run(rdx_pool_threads(0.1 * (double)bytes * copies->count, threads),
                     rdx_divide_up(merger.count, merger.share), merge_share, &merger);
}

static bool has_too_many_sums(const struct rdx_run *run)
{
    const struct redux_bins *bins = run->loop->redux_binned, *end = bins + run->loop->redux_binned_count;
    for (; bins < end; bins++)
        if (bins->redux_terms &&
            rdx_sums_count(bins, *rdx_storage_of(bins, rdx_pointer((uintptr_t)run->call->redux_captures))) >
                INT32_MAX)
            return true;
    return false;
}

bool rdx_sums_exactly(const struct rdx_run *run)
{
    return (run->walk != RDX_WALK_SERIAL || run->loop->redux_binned->redux_exact) && !has_too_many_sums(run);
}

bool rdx_bins_need_order(const struct rdx_run *run)
{
    for (unsigned i = 0; i < run->loop->redux_binned_count; i++)
        if (rdx_cells_round(&run->loop->redux_binned[i]) && !rdx_is_dense(run->loop))
            return true;
    return has_too_many_sums(run);
}

static size_t slot_bytes(const struct redux_bins *bins)
{
    return bins->redux_terms ? (bins->redux_slots + 1) * sizeof(struct redux_queue)
                             : bins->redux_slots * sizeof(double[RDX_TILE]);
}

size_t rdx_cells_slot_bytes(const struct redux_loop *loop)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < loop->redux_binned_count; i++)
        bytes += slot_bytes(&loop->redux_binned[i]);
    return bytes;
}

void rdx_cells_give_slots(const struct redux_loop *loop, void *captures, double *slots)
{
    for (const struct redux_bins *bins = loop->redux_binned;
         bins < loop->redux_binned + loop->redux_binned_count; slots += slot_bytes(bins++) / sizeof *slots) {
        struct redux_storage *storage = rdx_storage_of(bins, captures);
        storage->redux_terms = slots;
        storage->redux_queues = bins->redux_terms ? (struct redux_queue *)slots : NULL;
        for (unsigned q = 0; q <= bins->redux_slots && bins->redux_terms; q++) {
            storage->redux_queues[q].redux_sums = NULL;
            storage->redux_queues[q].redux_count = 0;
        }
    }
}
