/* The kernels of digits.h. Compiled for each instruction set. */
#include "config.h"

#include "cpu/vector.h"
#include "digits.h"

enum { CELLS_IN_LINE = VECTOR_SIZE / sizeof(struct rdx_cell) };

#define SPLIT(name, type)                                                                                    \
    static uint64_t name(const void *terms, size_t count, struct rdx_splitter by,                            \
                         struct rdx_cell *restrict digits)                                                   \
    {                                                                                                        \
        uint64_t misfit = 0;                                                                                 \
        for (size_t i = 0; i < count; i++)                                                                   \
            misfit |= rdx_split_term(by, ((const type *)terms)[i], &digits[i].low, &digits[i].high);         \
        return misfit;                                                                                       \
    }
SPLIT(split_doubles, double)
SPLIT(split_singles, float)

typedef uint64_t pair __attribute__((vector_size(16), may_alias));

static bool are_consecutive(const uint32_t *index, size_t count)
{
    uint32_t gaps = index[count - 1] - index[0] - (uint32_t)(count - 1);
    if (gaps != 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        gaps |= index[i] - index[0] - i;
    return gaps == 0;
}

/* As in column sums, whose cells then fill vectors. */
static bool add_in_line(struct rdx_cell *restrict cells, const struct rdx_cell *restrict digits, size_t count)
{
    typedef uint64_t line __attribute__((vector_size(VECTOR_SIZE), aligned(sizeof *cells), may_alias));
    line full = {0}, marks;
    uint64_t any = 0;
    for (unsigned l = 0; l < VECTOR_SIZE / sizeof any; l++)
        marks[l] = l % 2 ? 0 : RDX_CELL_PLUS_ZERO;
    for (size_t i = 0; i < count; i += CELLS_IN_LINE) {
        const line sum = (*(line *)&cells[i] + *(const line *)&digits[i]) | marks;
        *(line *)&cells[i] = sum;
        full |= sum + (UINT64_C(1) << 62);
    }
    for (unsigned l = 0; l < VECTOR_SIZE / sizeof any; l++)
        any |= full[l];
    return any >> 63;
}

static bool add(struct rdx_cell *cells, const uint32_t *index, const struct rdx_cell *digits, size_t count)
{
    const size_t lined = are_consecutive(index, count) ? count / CELLS_IN_LINE * CELLS_IN_LINE : 0;
    const bool line_full = lined > 0 && add_in_line(cells + *index, digits, lined);
    pair full = {0};
#pragma GCC unroll 8
    for (size_t i = lined; i < count; i++) {
        pair *cell = (pair *)&cells[index[i]];
        const pair sum = (*cell + *(const pair *)&digits[i]) | (pair){RDX_CELL_PLUS_ZERO};
        *cell = sum;
        full |= sum + (UINT64_C(1) << 62);
    }
    return line_full || (full[0] | full[1]) >> 63;
}

const struct rdx_digit_kernels RDX_ISA_NAME(rdx_digit_kernels) = {{split_doubles, split_singles}, add};
