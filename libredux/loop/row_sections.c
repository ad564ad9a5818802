/* A section whose rows are pointers is gathered into one array for its loop, and scattered afterwards. */
#include "config.h"

#include "base/keep_errno.h"
#include "base/scratch.h"
#include "probe.h"
#include "run/place.h"
#include "run/region.h"

#include <stdlib.h>
#include <string.h>

static int by_address(const void *a, const void *b)
{
    const uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

static struct rdx_array bytes_at(uintptr_t start, size_t bytes)
{
    return (struct rdx_array){
        .name = "a section", .start = start, .bytes = bytes, .access = REDUX_READS | REDUX_WRITES};
}

static bool is_on_host(uintptr_t start, size_t bytes)
{
    return (!rdx_cuda_active() || rdx_on_host(rdx_pointer(start))) && rdx_host_has(start, bytes);
}

/* Asking whether memory exists takes long, so rows that lie near each other are asked about together. */
static bool are_apart_on_host(const uintptr_t *sorted, size_t count, size_t bytes)
{
    enum { PAGE = 4096 };
    for (size_t first = 0, next = 1; first < count; next++) {
        if (next < count && sorted[next] - sorted[next - 1] < bytes)
            return false;
        if (next < count && sorted[next] - sorted[next - 1] - bytes < PAGE)
            continue;
        if (!is_on_host(sorted[first], sorted[next - 1] - sorted[first] + bytes))
            return false;
        first = next;
    }
    return true;
}

/* After the cells come the rows' addresses, in the table's order and sorted. */
static uintptr_t *starts_of(const struct redux_gathered *rows)
{
    return (uintptr_t *)((char *)rows->redux_cells +
                         rdx_round_up(rows->redux_rows * rows->redux_row_bytes, sizeof(uintptr_t)));
}

static bool find_rows(struct redux_gathered *rows, const void *table, redux_i64 skipped)
{
    const size_t count = rows->redux_rows, bytes = rows->redux_row_bytes;
    const struct rdx_array pointers = bytes_at((uintptr_t)table, count * sizeof(uintptr_t));
    uintptr_t *const starts = starts_of(rows), *const sorted = starts + count;
    if (!is_on_host(pointers.start, pointers.bytes) || rdx_region_before_host(&pointers, 1) != REDUX_OK)
        return false;
    memcpy(starts, table, pointers.bytes);
    for (size_t row = 0; row < count; row++)
        sorted[row] = starts[row] += (uintptr_t)skipped;
    qsort(sorted, count, sizeof *sorted, by_address);
    rows->redux_reach = (redux_i64)(sorted[count - 1] + bytes - sorted[0]);
    rows->redux_start = rdx_pointer(sorted[0]);
    return are_apart_on_host(sorted, count, bytes);
}

struct redux_gathered redux_loop_gather(const void *table, redux_u64 count, redux_i64 skipped,
                                        redux_u64 bytes)
{
    RDX_KEEP_ERRNO;
    struct redux_gathered rows = {.redux_rows = count, .redux_row_bytes = bytes};
    size_t room;
    if (!count || !bytes || __builtin_mul_overflow(count, bytes + 3 * sizeof(uintptr_t), &room) ||
        !(rows.redux_cells = rdx_scratch_take(room)))
        return rows;
    bool is_whole = find_rows(&rows, table, skipped);
    for (size_t row = 0; row < count && is_whole; row++) {
        const struct rdx_array real = bytes_at(starts_of(&rows)[row], bytes);
        if ((is_whole = rdx_region_before_host(&real, 1) == REDUX_OK))
            memcpy((char *)rows.redux_cells + row * bytes, rdx_pointer(real.start), bytes);
    }
    if (is_whole)
        return rows;
    rdx_scratch_give(rows.redux_cells);
    return (struct redux_gathered){0};
}

/* An element that no term has changed is not stored to. */
void redux_loop_scatter(const char *where, const struct redux_gathered *rows, unsigned size, int has_run)
{
    RDX_KEEP_ERRNO;
    const size_t bytes = rows->redux_row_bytes;
    const struct rdx_array cells = bytes_at((uintptr_t)rows->redux_cells, rows->redux_rows * bytes);
    if (!rows->redux_cells)
        return;
    redux_require(rdx_region_before_host(&cells, 1), where);
    for (size_t row = 0; row < rows->redux_rows && has_run; row++) {
        const struct rdx_array real = bytes_at(starts_of(rows)[row], bytes);
        const char *from = (const char *)rows->redux_cells + row * bytes;
        for (char *to = rdx_pointer(real.start); to < (char *)rdx_pointer(real.start) + bytes;
             to += size, from += size)
            if (memcmp(to, from, size) != 0)
                memcpy(to, from, size);
        redux_require(rdx_region_after_host(&real, 1), where);
    }
    redux_require(rdx_region_after_host(&cells, 1), where);
    rdx_scratch_give(rows->redux_cells);
}
