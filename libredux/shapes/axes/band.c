#include "config.h"

#include "band.h"
#include "model/scalar.h"

#include <string.h>

enum {
    LINE = 64,
    BLOCK = 16,
    LEAST_ROWS = 4,
    STRETCH_BYTES = 1024, /* read in one place, since finding each page costs more than a line does */
    MOST_BYTES = 8 << 20,
    MOST_FOR_ALL = 128 << 20
};

static size_t element_size(const struct rdx_axes *axes)
{
    return rdx_types[axes->problem.recipe.element].size;
}

struct rdx_band_plan rdx_band_plan(const struct rdx_axes *axes, unsigned threads)
{
    const struct rdx_nest *terms = &axes->terms;
    const size_t size = element_size(axes), arrays = axes->problem.y.at ? 2 : 1;
    struct rdx_band_plan plan = {axes, .row_length = 1};
    if (terms->count <= RDX_TILE || (axes->outputs.count > 1 && rdx_outputs_are_closer(axes)))
        return plan;
    for (unsigned d = 1; d < terms->depth; d++)
        if (rdx_stride_length(&terms->loop[d]) < rdx_stride_length(&terms->loop[plan.closest]))
            plan.closest = d;
    for (unsigned d = 0; d < plan.closest; d++)
        plan.row_length *= terms->loop[d].extent;
    const uint64_t stride = rdx_stride_length(&terms->loop[plan.closest]);
    plan.rows = RDX_MAX(STRETCH_BYTES / size, rdx_round_up(RDX_TILE / plan.row_length, LINE / size));
    plan.rows =
        RDX_MIN(plan.rows, RDX_MIN(MOST_BYTES, MOST_FOR_ALL / threads) / arrays / size / plan.row_length);
    plan.rows = RDX_MIN(plan.rows, terms->loop[plan.closest].extent);
    if (plan.closest > 0 && stride <= LINE / LEAST_ROWS && plan.rows >= LEAST_ROWS)
        plan.bytes = arrays * rdx_round_up((RDX_TILE + plan.rows * plan.row_length) * size, LINE);
    return plan;
}

void rdx_band_init(struct rdx_band *band, const struct rdx_band_plan *plan, const struct rdx_cursor *output,
                   uint64_t first, uint64_t count, char *memory)
{
    const struct rdx_problem *problem = &plan->axes->problem;
    const ptrdiff_t size = (ptrdiff_t)element_size(plan->axes);
    band->plan = plan;
    band->from[RDX_X] = problem->x.at + output->offset[RDX_X];
    band->from[RDX_Y] = problem->y.at ? problem->y.at + output->offset[RDX_Y] : NULL;
    band->copy[RDX_X] = memory;
    band->copy[RDX_Y] = problem->y.at ? memory + plan->bytes / 2 : NULL;
    band->first = band->end = first - first % plan->row_length;
    band->last = first + count - 1;
    rdx_source_init(&band->source, &problem->recipe, (struct rdx_operand){band->copy[RDX_X], size},
                    (struct rdx_operand){band->copy[RDX_Y], size});
}

/* Steps are in bytes. */
struct patch {
    char *to;
    const char *from;
    size_t rows, columns, to_row_step;
    ptrdiff_t row_step, column_step;
};

/* Strides that are powers of two would evict a line before it is used up, so each is read and written whole.
 */
RDX_INLINE void copy_block(struct patch p, size_t rows, size_t columns, size_t size)
{
    alignas(LINE) char lines[BLOCK][LINE];
    for (size_t c = 0; c < columns; c++) {
        const char *line = p.from + (ptrdiff_t)c * p.column_step;
        __builtin_prefetch(rdx_pointer((uintptr_t)line + (uintptr_t)(2 * BLOCK * p.column_step)), 0, 2);
        if (p.row_step == (ptrdiff_t)size && rows == LINE / size)
            memcpy(lines[c], line, LINE);
        else
            for (size_t r = 0; r < rows; r++)
                memcpy(lines[c] + r * size, line + (ptrdiff_t)r * p.row_step, size);
    }
    for (size_t r = 0; r < rows; r++)
#pragma GCC unroll 16
        for (size_t c = 0; c < columns; c++)
            memcpy(p.to + r * p.to_row_step + c * size, lines[c] + r * size, size);
}

RDX_INLINE void copy_elements(const struct patch *whole, size_t size)
{
    for (size_t c = 0; c < whole->columns; c += BLOCK)
        for (size_t r = 0; r < whole->rows; r += LINE / size) {
            const size_t rows = RDX_MIN(whole->rows - r, LINE / size);
            struct patch p = *whole;
            p.to += r * p.to_row_step + c * size;
            p.from += (ptrdiff_t)r * p.row_step + (ptrdiff_t)c * p.column_step;
            if (whole->columns - c >= BLOCK)
                copy_block(p, rows, BLOCK, size);
            else
                copy_block(p, rows, whole->columns - c, size);
        }
}

static void copy_patch(const struct patch *patch, size_t size)
{
    switch (size) {
    case 1: copy_elements(patch, 1); break;
    case 2: copy_elements(patch, 2); break;
    case 4: copy_elements(patch, 4); break;
    case 8: copy_elements(patch, 8); break;
    default: copy_elements(patch, 16); break;
    }
}

/* Drops the terms before `start`, and adds rows. */
static void move_on(struct rdx_band *band, uint64_t start)
{
    const struct rdx_band_plan *plan = band->plan;
    const struct rdx_nest *terms = &plan->axes->terms;
    const struct rdx_dimension *closest = &terms->loop[plan->closest];
    const uint64_t length = plan->row_length, row = band->end / length, kept = RDX_MIN(start, band->end),
                   rows = RDX_MIN(plan->rows, RDX_MIN(closest->extent - row % closest->extent,
                                                      band->last / length + 1 - row));
    const size_t size = element_size(plan->axes);
    for (unsigned a = RDX_X; a <= RDX_Y && band->from[a]; a++) {
        memmove(band->copy[a], band->copy[a] + (kept - band->first) * size, (band->end - kept) * size);
        for (uint64_t at = band->end; at < band->end + length; at += terms->loop->extent)
            copy_patch(&(struct patch){band->copy[a] + (at - kept) * size,
                                       band->from[a] + rdx_nest_seek(terms, at).offset[a], rows,
                                       terms->loop->extent, length * size, closest->step[a],
                                       terms->loop->step[a]},
                       size);
    }
    band->first = kept;
    band->end += rows * length;
}

void rdx_band_tile(struct rdx_band *band, uint64_t start, unsigned count, struct rdx_state *state)
{
    while (band->end < start + count)
        move_on(band, start);
    rdx_source_tile(&band->source, start - band->first, count, start, state);
}
