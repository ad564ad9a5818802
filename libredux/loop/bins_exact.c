/* The cells of a loop's exact sums: what goes in before, during and after the loop, and what comes out. */
#include "config.h"

#include "base/fpmode.h"
#include "bins.h"
#include "exact/round.h"

#include <stddef.h>
#include <string.h>

_Static_assert(sizeof(struct rdx_exact_cell) == REDUX_EXACT_CELL &&
                   (int)REDUX_EXACT_DIGITS == RDX_EXACT_DIGITS &&
                   (int)REDUX_EXACT_BOTTOM == RDX_EXACT_BOTTOM &&
                   offsetof(struct rdx_exact_cell, sum.flags) == sizeof(int64_t[RDX_EXACT_DIGITS]),
               "the GPU code of rewritten files knows this layout");

void redux_loop_deposit(void *cell, double term)
{
    rdx_exact_add(cell, term);
}

/* A GPU fills digits without counting its deposits. */
static struct rdx_exact_sum carried(const struct rdx_exact_cell *cell)
{
    struct rdx_exact_sum sum = cell->sum;
    rdx_exact_carry(&sum);
    return sum;
}

static bool has_terms(const struct rdx_exact_cell *cell)
{
    int64_t any = cell->sum.flags;
    for (unsigned i = 0; i < RDX_EXACT_DIGITS; i++)
        any |= cell->sum.digit[i];
    return any != 0;
}

void redux_loop_merge_exact(void *into, const void *from, redux_u64 count)
{
    struct rdx_exact_cell *a = into;
    const struct rdx_exact_cell *b = from;
    for (uint64_t i = 0; i < count; i++) {
        if (!has_terms(&b[i]))
            continue;
        const struct rdx_exact_sum sum = carried(&b[i]);
        rdx_exact_merge(&a[i].sum, &sum);
        a[i].started |= b[i].started;
    }
}

static void start(struct rdx_exact_cell *cell, const void *values, uint64_t i, unsigned size)
{
    const rdx_fpmode mode = rdx_fpmode_enter();
    rdx_exact_add(&cell->sum,
                  size == sizeof(float) ? ((const float *)values)[i] : ((const double *)values)[i]);
    rdx_fpmode_leave(mode);
    cell->started = true;
}

void redux_loop_watch_exact(void *cells, const void *values, redux_u64 count, unsigned size)
{
    struct rdx_exact_cell *cell = cells;
    for (uint64_t i = 0; i < count; i++) {
        memcpy(cell[i].left, (const char *)values + i * size, size);
        cell[i].watched = true;
    }
}

static void end_watch(struct rdx_exact_cell *cell, const void *values, uint64_t i, unsigned size)
{
    if (!cell->watched)
        return;
    if (memcmp(cell->left, (const char *)values + i * size, size) != 0)
        memset(cell, 0, sizeof *cell);
    cell->watched = false;
}

void redux_loop_start_exact(void *cells, const void *values, redux_u64 count, unsigned size)
{
    struct rdx_exact_cell *cell = cells;
    for (uint64_t i = 0; i < count; i++) {
        end_watch(&cell[i], values, i, size);
        if (!cell[i].started)
            start(&cell[i], values, i, size);
    }
}

void redux_loop_round_exact(void *cells, void *values, redux_u64 count, unsigned size)
{
    struct rdx_exact_cell *cell = cells;
    const rdx_fpmode mode = rdx_fpmode_enter();
    for (uint64_t i = 0; i < count; i++) {
        end_watch(&cell[i], values, i, size);
        if (!has_terms(&cell[i]))
            continue;
        if (!cell[i].started)
            start(&cell[i], values, i, size);
        rdx_exact_round(&cell[i].sum, 1, 0, size == sizeof(float) ? REDUX_F32 : REDUX_F64,
                        (char *)values + i * size);
    }
    rdx_fpmode_leave(mode);
}
