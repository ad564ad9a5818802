/* The kernels of digits.h. Compiled for each instruction set. */
#include "config.h"

#include "cpu/vector.h"
#include "digits.h"
#include "model/two.h"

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

#define LOW_DIGIT ((UINT64_C(1) << RDX_DIGIT_BITS) - 1)

/* A high digit may have 53 bits and a sign. */
RDX_INLINE uint64_t mark_if_long(uint64_t high)
{
    return ((high + (UINT64_C(1) << 53)) >> 54 != 0) * (uint64_t)RDX_CELL_HAS_LEDGER;
}

static void gather(struct rdx_totals *restrict totals, const struct rdx_cell *restrict cells, size_t count,
                   bool is_first)
{
    if (is_first) {
        memset(totals->low, 0, count * sizeof *totals->low);
        memset(totals->high, 0, count * sizeof *totals->high);
        memset(totals->marks, 0, count * sizeof *totals->marks);
    }
    for (size_t i = 0; i < count; i++) {
        const int64_t low = (int64_t)totals->low[i] + (cells[i].low >> RDX_CELL_MARK_BITS);
        const uint64_t high = totals->high[i] + (uint64_t)cells[i].high + (uint64_t)(low >> RDX_DIGIT_BITS);
        totals->marks[i] |= ((uint64_t)cells[i].low & RDX_CELL_MARKS) | mark_if_long(high);
        totals->low[i] = (uint64_t)low & LOW_DIGIT;
        totals->high[i] = high;
    }
}

/* Of an integer below 2^51 in magnitude, or of one from 0 to 2^52. */
RDX_INLINE double to_real(uint64_t integer, double offset)
{
    return from_bits_F64(to_bits_F64(offset) + integer) - offset;
}

/* A total that is not too long is exactly two f64. With the starting value that makes three, which Boldo and
 * Melquiond showed how to add with one rounding. */
#define ROUND(name, single)                                                                                  \
    static void name(struct rdx_totals *restrict totals, const double *restrict starts, size_t count,        \
                     double unit, double *restrict results)                                                  \
    {                                                                                                        \
        for (size_t i = 0; i < count; i++) {                                                                 \
            const uint64_t high = totals->high[i];                                                           \
            const struct rdx_two total =                                                                     \
                rdx_add_two(to_real((uint64_t)((int64_t)high >> 2), 0x1.8p52) * (unit * 0x1p52),             \
                            to_real((high & 3) << RDX_DIGIT_BITS | totals->low[i], 0x1p52) * unit);          \
            const struct rdx_two most = rdx_add_two(starts[i], total.sum);                                   \
            const struct rdx_two all =                                                                       \
                rdx_add_two(most.sum, rdx_to_odd(rdx_add_two(most.lost, total.lost)));                       \
            const double error = all.lost + most.lost;                                                       \
            totals->marks[i] |= (error - error != 0) * (uint64_t)RDX_CELL_HAS_LEDGER;                        \
            results[i] = (single) ? rdx_to_odd(all) : all.sum;                                               \
        }                                                                                                    \
    }
ROUND(round_doubles, false)
ROUND(round_singles, true)

const struct rdx_digit_kernels RDX_ISA_NAME(rdx_digit_kernels) = {
    {split_doubles, split_singles}, add, gather, {round_doubles, round_singles}};
