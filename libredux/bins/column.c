#include "config.h"

#include "base/numbers.h"
#include "base/scratch.h"
#include "column.h"
#include "model/scalar.h"

#include <limits.h>

__extension__ typedef __int128 twice_signed;

enum {
    NO_UNIT = INT_MIN,
    HEADROOM = 8, /* bits above the greatest of the first terms */
    HIGHEST_UNIT = 920,
    FIRST_SHELF = 64,
    PAGE = 4096
};

/* Slices do not share a page, or one core's prefetcher would keep taking another's lines. */
bool rdx_column_open(struct rdx_column *column, struct rdx_exponents span, size_t bins, unsigned slices,
                     unsigned copies)
{
    const size_t pitch = rdx_round_up(bins * copies, PAGE / sizeof *column->cells);
    *column = (struct rdx_column){span, bins, pitch, slices, copies, .unit = NO_UNIT};
    column->cells = rdx_scratch_take(RDX_MAX(slices * pitch, 1) * sizeof *column->cells);
    return column->cells;
}

void rdx_column_close(struct rdx_column *column)
{
    for (unsigned shelf = 0; shelf < RDX_LEDGER_SHELVES && column->ledgers > 0; shelf++)
        rdx_scratch_give(column->shelves[shelf]);
    rdx_scratch_give(column->directory);
    rdx_scratch_give(column->cells);
}

void rdx_column_clear(const struct rdx_column *column, unsigned slice, size_t first, size_t count)
{
    memset(column->cells + slice * column->pitch + first, 0, count * sizeof *column->cells);
}

static void *made_once(void *_Atomic *place, size_t bytes)
{
    void *seen = atomic_load(place), *made;
    if (seen || !(made = rdx_scratch_take(bytes)))
        return seen;
    if (atomic_compare_exchange_strong(place, &seen, made))
        return made;
    rdx_scratch_give(made);
    return seen;
}

static struct rdx_number **entry_of(const struct rdx_column *column, const struct rdx_cell *cell)
{
    return (struct rdx_number **)column->directory + (cell - column->cells);
}

/* A ledger has only the words that the column's span needs. Gives NULL if memory has run out. */
static struct rdx_number *ledger_of(struct rdx_column *column, struct rdx_cell *cell)
{
    if (cell->low & RDX_CELL_HAS_LEDGER)
        return *entry_of(column, cell);
    const size_t size = offsetof(struct rdx_number, word) + rdx_words_for(column->span) * sizeof(int64_t);
    const size_t number = atomic_fetch_add(&column->ledgers, 1) + FIRST_SHELF;
    const unsigned shelf = 63 - (unsigned)__builtin_clzll(number / FIRST_SHELF);
    const size_t length = (size_t)FIRST_SHELF << shelf;
    char *ledgers = column->failed ? NULL : made_once(&column->shelves[shelf], length * size);
    if (!ledgers || !made_once(&column->directory, column->slices * column->pitch * sizeof(void *))) {
        column->failed = true;
        return NULL;
    }
    struct rdx_number *ledger = (struct rdx_number *)(ledgers + (number - length) * size);
    rdx_number_start(ledger, column->span);
    cell->low |= RDX_CELL_HAS_LEDGER;
    return *entry_of(column, cell) = ledger;
}

static void add_to_ledger(struct rdx_column *column, struct rdx_cell *cell, double term, int scale)
{
    struct rdx_number *ledger = ledger_of(column, cell);
    if (ledger)
        rdx_number_add_term(ledger, term, scale);
}

void rdx_column_add_scaled(struct rdx_column *column, unsigned slice, uint32_t index, double term, int scale)
{
    add_to_ledger(column, column->cells + slice * column->pitch + index, term, scale);
}

static bool is_full(int64_t digit)
{
    return ((uint64_t)digit + (UINT64_C(1) << 62)) >> 63;
}

/* Afterwards both digits are under 2^62, and so have room for a batch. */
static void make_room(struct rdx_column *column, struct rdx_cell *cell, int unit)
{
    enum { LOW_BITS = RDX_DIGIT_BITS + RDX_CELL_MARK_BITS };
    if (!is_full(cell->low) && !is_full(cell->high))
        return;
    cell->high += cell->low >> LOW_BITS;
    cell->low &= (INT64_C(1) << LOW_BITS) - 1;
    if (!is_full(cell->high))
        return;
    struct rdx_number *ledger = ledger_of(column, cell);
    if (ledger)
        rdx_number_add(ledger, cell->high, unit + RDX_DIGIT_BITS);
    cell->high = 0;
}

/* While there have only been zeros, infinities and NaN, any unit will do. */
static int unit_for(struct rdx_column *column, struct rdx_addends a)
{
    int unit = atomic_load_explicit(&column->unit, memory_order_relaxed);
    double most = 0;
    if (unit != NO_UNIT)
        return unit;
    for (size_t i = 0; i < a.count; i++)
        most =
            isfinite(rdx_scalar_at(a.single, a.terms, i)) && fabs(rdx_scalar_at(a.single, a.terms, i)) > most
                ? fabs(rdx_scalar_at(a.single, a.terms, i))
                : most;
    if (most == 0)
        return 0;
    const int top = rdx_exact_unpack(most).exponent + FRACTION_F64 + 1 + HEADROOM;
    const int lowest = RDX_MAX(column->span.bottom, rdx_exponents_of(false).bottom);
    const int guess = RDX_MAX(RDX_MIN(top - 2 * RDX_DIGIT_BITS, HIGHEST_UNIT), lowest);
    return atomic_compare_exchange_strong(&column->unit, &unit, guess) ? guess : unit;
}

static void add_one_by_one(struct rdx_column *column, struct rdx_cell *cells, struct rdx_addends a, int unit)
{
    const struct rdx_splitter by = rdx_splitter_at(unit);
    for (size_t i = 0; i < a.count; i++) {
        struct rdx_cell *cell = &cells[a.index[i]], digits;
        const uint64_t misfit =
            rdx_split_term(by, rdx_scalar_at(a.single, a.terms, i), &digits.low, &digits.high);
        if (misfit == 0) {
            cell->low = (cell->low + digits.low) | RDX_CELL_PLUS_ZERO;
            cell->high += digits.high;
            make_room(column, cell, unit);
        } else if (misfit != RDX_SPLIT_MINUS_ZERO) {
            add_to_ledger(column, cell, rdx_scalar_at(a.single, a.terms, i), 0);
        }
    }
}

static void add_batch(struct rdx_column *column, struct rdx_cell *cells, struct rdx_addends a)
{
    const struct rdx_digit_kernels *kernels = RDX_ISA_PICK(rdx_digit_kernels);
    const int unit = unit_for(column, a);
    _Alignas(64) struct rdx_cell digits[RDX_DIGIT_BATCH];
    const uint64_t misfit = kernels->split[a.single](a.terms, a.count, rdx_splitter_at(unit), digits);
    if (a.signs_zeros ? misfit : misfit & ~RDX_SPLIT_MINUS_ZERO) {
        add_one_by_one(column, cells, a, unit);
        return;
    }
    if (a.one_bin) {
        struct rdx_cell all = {0};
        for (size_t i = 0; i < a.count; i++)
            all = (struct rdx_cell){all.low + digits[i].low, all.high + digits[i].high};
        digits[0] = all;
        a.count = 1;
    }
    if (kernels->add(cells, a.index, digits, a.count))
        for (size_t i = 0; i < a.count; i++)
            make_room(column, &cells[a.index[i]], unit);
}

void rdx_column_add(struct rdx_column *column, unsigned slice, struct rdx_addends a)
{
    for (size_t left = a.count; left > 0; left -= a.count) {
        a.count = RDX_MIN(left, RDX_DIGIT_BATCH);
        add_batch(column, column->cells + slice * column->pitch, a);
        a.index += a.count;
        a.terms = (const char *)a.terms + a.count * (a.single ? sizeof(float) : sizeof(double));
    }
}

static twice_signed units_in(struct rdx_cell cell)
{
    return cell.high * ((twice_signed)1 << RDX_DIGIT_BITS) + (cell.low >> RDX_CELL_MARK_BITS);
}

void rdx_column_total(const struct rdx_column *column, size_t bin, struct rdx_number *total)
{
    twice_signed units = 0;
    unsigned marks = 0;
    for (unsigned slice = 0; slice < column->slices; slice++)
        for (unsigned copy = 0; copy < column->copies; copy++) {
            const struct rdx_cell *cell = &column->cells[slice * column->pitch + copy * column->bins + bin];
            units += units_in(*cell);
            marks |= (unsigned)cell->low & RDX_CELL_MARKS;
            if (cell->low & RDX_CELL_HAS_LEDGER)
                rdx_number_merge(total, *entry_of(column, cell));
        }
    const int unit = atomic_load_explicit(&column->unit, memory_order_relaxed);
    total->flags |= marks & RDX_CELL_PLUS_ZERO ? RDX_EXACT_PLUS_ZERO : 0;
    if (units == 0)
        return;
    rdx_number_add(total, (int64_t)units, unit);
    rdx_number_add(total, (int64_t)((units - (int64_t)units) >> 64), unit + 64);
}

__attribute__((noinline)) static void round_slowly(const struct rdx_column *column, size_t bin, double start,
                                                   bool single, void *element)
{
    struct rdx_number total;
    rdx_number_start(&total, rdx_exponents_of(false));
    rdx_column_total(column, bin, &total);
    rdx_number_add_term(&total, start, 0);
    rdx_exact_round_leading(rdx_number_leading(&total), total.flags, 1, 0, single ? REDUX_F32 : REDUX_F64,
                            element);
}

/* Elements that have had no term are not even read. */
RDX_INLINE void round_batch(const struct rdx_column *column, size_t first, size_t count, bool single,
                            bool onto, char *elements)
{
    const struct rdx_digit_kernels *kernels = RDX_ISA_PICK(rdx_digit_kernels);
    const int unit = atomic_load_explicit(&column->unit, memory_order_relaxed);
    struct rdx_totals totals;
    double starts[RDX_ROUNDING_BATCH], results[RDX_ROUNDING_BATCH];
    kernels->gather(&totals, column->cells + first, count, true);
    for (unsigned slice = 0; slice < column->slices; slice++)
        for (unsigned copy = slice == 0; copy < column->copies; copy++)
            kernels->gather(&totals, column->cells + slice * column->pitch + copy * column->bins + first,
                            count, false);
    for (size_t i = 0; i < count; i++)
        starts[i] = !onto || !totals.marks[i] ? 0 : rdx_scalar_at(single, elements, i);
    kernels->round[single](&totals, starts, count, scale_F64(1, unit == NO_UNIT ? 0 : unit), results);
    for (size_t i = 0; i < count; i++)
        if (onto && !totals.marks[i])
            continue;
        else if (totals.marks[i] > RDX_CELL_PLUS_ZERO)
            round_slowly(column, first + i, starts[i], single,
                         elements + i * (single ? sizeof(float) : sizeof(double)));
        else if (single)
            ((float *)elements)[i] = (float)results[i];
        else
            ((double *)elements)[i] = results[i];
}

void rdx_column_round(const struct rdx_column *column, size_t first, size_t count, bool single, bool onto,
                      void *elements)
{
    for (size_t done = 0; done < count; done += RDX_ROUNDING_BATCH) {
        const size_t batch = RDX_MIN(count - done, RDX_ROUNDING_BATCH);
        if (single)
            round_batch(column, first + done, batch, true, onto, (char *)elements + done * sizeof(float));
        else
            round_batch(column, first + done, batch, false, onto, (char *)elements + done * sizeof(double));
    }
}
