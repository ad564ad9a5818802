/* Float sums, norms and variances by key on the CPU, from the exact sums of bins/column.h. */
#ifndef RDX_KEYS_SUMS_H
#define RDX_KEYS_SUMS_H

#include "bins/column.h"
#include "cpu/source.h"
#include "keyed.h"

/* Terms, and the slot of each. Term i is at `position` plus offsets[i], or plus i if that is NULL. */
struct rdx_batch {
    const uint32_t *index;
    const void *terms;
    const uint32_t *offsets;
    uint64_t position;
    size_t count;
    bool unchecked;      /* the index is the caller's keys */
    bool terms_in_place; /* the terms are the caller's elements */
    bool one_bin;
    unsigned slice;
};

/* Each of the binning's totals has a column, and a second for the low halves of products of f64. */
struct rdx_key_sums {
    const struct rdx_keyed *keyed;
    struct rdx_column column[2][2];
    struct rdx_recipe later[RDX_PASSES];
    struct rdx_source source[RDX_PASSES];
};

/* They must start as zeros. Whatever the result, the caller ends with rdx_key_sums_close. */
bool rdx_key_sums_open(struct rdx_key_sums *sums, const struct rdx_keyed *keyed, size_t slots,
                       unsigned slices, unsigned copies);
void rdx_key_sums_close(struct rdx_key_sums *sums);
/* Whether memory has run out since they were opened. */
bool rdx_key_sums_failed(const struct rdx_key_sums *sums);
/* How many cells a bin has. */
unsigned rdx_key_sums_cells(const struct rdx_binning *binning);

void rdx_key_sums_clear(const struct rdx_key_sums *sums, unsigned slice, size_t first, size_t count);
/* Takes a checked batch. Counts each bin's terms in `counts` if that is not NULL; if NaN is skipped, a count
 * of the elements follows each. */
void rdx_key_sums_add(struct rdx_key_sums *sums, const struct rdx_batch *batch, union rdx_word *counts);
/* Stores the results of `count` bins from `first` on, quickly, and returns true, if they are plain real sums.
 */
bool rdx_key_sums_round(const struct rdx_key_sums *sums, size_t first, size_t count, void *results);
/* A bin that no key can reach has no terms. */
void rdx_key_sums_finish(const struct rdx_key_sums *sums, size_t bin, uint64_t terms, void *result);

#endif
