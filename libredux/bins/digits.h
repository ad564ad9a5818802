/* Splitting terms, without error, into the two digits of a cell on the CPU.
 *
 * Adding 1.5 * 2^52 units to a term rounds it to whole units, which the sum's bits then count. What that left
 * out is split again, with units 2^RDX_DIGIT_BITS times smaller. */
#ifndef RDX_BINS_DIGITS_H
#define RDX_BINS_DIGITS_H

#include "base/isa.h"
#include "model/scalar.h"

enum { RDX_DIGIT_BITS = 50, RDX_DIGIT_BATCH = 256 };

/* The low digit leaves room for these. */
enum { RDX_CELL_PLUS_ZERO = 1, RDX_CELL_HAS_LEDGER = 2, RDX_CELL_MARKS = 3, RDX_CELL_MARK_BITS = 2 };

struct rdx_cell {
    _Alignas(16) int64_t low;
    int64_t high;
};

struct rdx_splitter {
    double low, high;
};

static inline struct rdx_splitter rdx_splitter_at(int unit)
{
    const uint64_t low = (uint64_t)(2 * (unit + FRACTION_F64 + BIAS_F64) + 1) << (FRACTION_F64 - 1);
    return (struct rdx_splitter){from_bits_F64(low),
                                 from_bits_F64(low + ((uint64_t)RDX_DIGIT_BITS << FRACTION_F64))};
}

#define RDX_SPLIT_MINUS_ZERO (UINT64_C(1) << 63)

/* Returns 0 if the digits are the term, or RDX_SPLIT_MINUS_ZERO if they are but for the sign of a zero. */
RDX_INLINE uint64_t rdx_split_term(struct rdx_splitter by, double term, int64_t *low, int64_t *high)
{
    const double upper = term + by.high, rest = term - (upper - by.high), lower = rest + by.low;
    const uint64_t units = to_bits_F64(upper) - to_bits_F64(by.high);
    *high = (int64_t)units;
    *low = (int64_t)((to_bits_F64(lower) - to_bits_F64(by.low)) << RDX_CELL_MARK_BITS);
    return (to_bits_F64(lower - by.low) ^ to_bits_F64(rest)) |
           (units + (UINT64_C(1) << RDX_DIGIT_BITS)) >> (RDX_DIGIT_BITS + 1);
}

/* Splits at most a batch of terms, and returns the union of what rdx_split_term would. */
typedef uint64_t rdx_digits_fn(const void *terms, size_t count, struct rdx_splitter by,
                               struct rdx_cell *restrict digits);
/* Adds each of at least one pair of digits to the cell that its index names, and marks that
 * RDX_CELL_PLUS_ZERO. Returns whether any of those cells now has a digit of 2^62 or more. */
typedef bool rdx_spread_fn(struct rdx_cell *cells, const uint32_t *index, const struct rdx_cell *digits,
                           size_t count);

/* The sums of some bins' cells in all the slices. A mark above RDX_CELL_PLUS_ZERO says that the digits will
 * not do. */
enum { RDX_ROUNDING_BATCH = 256 };
struct rdx_totals {
    uint64_t low[RDX_ROUNDING_BATCH], high[RDX_ROUNDING_BATCH], marks[RDX_ROUNDING_BATCH];
};

typedef void rdx_gather_fn(struct rdx_totals *restrict totals, const struct rdx_cell *restrict cells,
                           size_t count, bool is_first);
/* Adds each total, in these units, to its start, and rounds once: for f32, to odd. Marks those that it
 * cannot. */
typedef void rdx_round_fn(struct rdx_totals *restrict totals, const double *restrict starts, size_t count,
                          double unit, double *restrict results);

struct rdx_digit_kernels {
    rdx_digits_fn *split[2]; /* for f64 and f32 */
    rdx_spread_fn *add;
    rdx_gather_fn *gather;
    rdx_round_fn *round[2];
};
RDX_ISA_DECLARE(struct rdx_digit_kernels, rdx_digit_kernels);

#endif
