/* Exact sums into bins on the CPU. A column has one real sum for each bin.
 *
 * A bin's cell is two integer digits (digits.h) under a top exponent that the whole column shares, and that
 * is guessed from the first terms. A bin that meets a term which does not fit, or fills its cell, also gets a
 * ledger: a number wide enough for anything. So the guess affects only speed. All of this needs the default
 * floating-point mode, and may raise any exception flag. */
#ifndef RDX_BINS_COLUMN_H
#define RDX_BINS_COLUMN_H

#include "digits.h"
#include "number.h"

enum { RDX_LEDGER_SHELVES = 36 };

/* Threads may work at once on different slices, or on different cells of one. A slice has `copies` cells for
 * each bin: the index of bin b's copy c is c * bins + b. */
struct rdx_column {
    struct rdx_exponents span;
    size_t bins, pitch;
    unsigned slices, copies;
    struct rdx_cell *cells;
    atomic_int unit;
    /* These are made when first needed. Each shelf holds twice as many ledgers as the one before. */
    void *_Atomic directory; /* a pointer for each cell, which is set if the cell says so */
    void *_Atomic shelves[RDX_LEDGER_SHELVES];
    atomic_size_t ledgers;
    atomic_bool failed; /* memory ran out, and terms were lost */
};

/* The cells start uninitialised. Whatever the result, the caller ends with rdx_column_close. */
bool rdx_column_open(struct rdx_column *column, struct rdx_exponents span, size_t bins, unsigned slices,
                     unsigned copies);
void rdx_column_close(struct rdx_column *column);
void rdx_column_clear(const struct rdx_column *column, unsigned slice, size_t first, size_t count);

/* Terms of type f64, or f32 if `single`, and the index of each one's cell. */
struct rdx_addends {
    const uint32_t *index;
    const void *terms;
    size_t count;
    bool single;
    bool one_bin;     /* the first index will do for all */
    bool signs_zeros; /* RDX_EXACT_PLUS_ZERO must not be set by terms of -0 */
};

void rdx_column_add(struct rdx_column *column, unsigned slice, struct rdx_addends addends);
/* Adds term * 2^scale, slowly. */
void rdx_column_add_scaled(struct rdx_column *column, unsigned slice, uint32_t index, double term, int scale);

/* Adds a bin's terms in all the slices to a number. */
void rdx_column_total(const struct rdx_column *column, size_t bin, struct rdx_number *total);

/* Rounds the totals of `count` bins from `first` on to an array of f32 or f64. With `onto`, each element is
 * one more term, and one whose bin has had no term but -0 is not touched at all. Otherwise a total of zero is
 * +0. */
void rdx_column_round(const struct rdx_column *column, size_t first, size_t count, bool single, bool onto,
                      void *elements);

#endif
