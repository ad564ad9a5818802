/* The CPU's tables of bins. A slot is a state's words, then a tally if elements are counted. Float sums are
 * kept apart (sums.h), and their slots have only their counts. */
#ifndef RDX_KEYS_BINS_H
#define RDX_KEYS_BINS_H

#include "sums.h"

struct rdx_bins;
/* Stops, and gives false, at an unchecked index that is out of range. */
typedef bool rdx_scatter_fn(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *batch);
/* Combines `count` slots with those that follow them in the order. */
typedef void rdx_merge_fn(union rdx_word *to, const union rdx_word *from, size_t count, bool counted);

struct rdx_bins {
    const struct rdx_keyed *keyed;
    const struct rdx_fold *fold;
    struct rdx_state start;
    rdx_scatter_fn *scatter;
    rdx_merge_fn *merge;
    bool counted, skip_nan;
    unsigned stride;         /* words in a slot */
    size_t slots;            /* in a table */
    unsigned tables, copies; /* a slice has `copies` tables, one after another */
    size_t pitch;            /* words from one slice's tables to the next's */
    union rdx_word *words;
    struct rdx_key_sums sums;
};

/* Sets the two kernels. */
void rdx_bins_choose_kernels(struct rdx_bins *bins);

/* The slots in a table, which is padded so that no two share a cache line. */
size_t rdx_bins_slots(const struct rdx_keyed *keyed);
/* Of one table, with its sums. */
size_t rdx_bins_bytes(const struct rdx_keyed *keyed);
/* The tables start uninitialised. Whatever the status, the caller ends with rdx_bins_close. */
redux_status rdx_bins_open(struct rdx_bins *bins, const struct rdx_keyed *keyed, unsigned slices,
                           unsigned copies);
void rdx_bins_close(struct rdx_bins *bins);

static inline union rdx_word *rdx_bins_slot(const struct rdx_bins *bins, unsigned table, size_t bin)
{
    return bins->words + table / bins->copies * bins->pitch +
           (table % bins->copies * bins->slots + bin) * bins->stride;
}

void rdx_bins_clear(const struct rdx_bins *bins, unsigned slice, size_t first, size_t count);
/* Takes the state of `count` elements into a slot. */
void rdx_bins_add(const struct rdx_bins *bins, union rdx_word *slot, const struct rdx_state *state,
                  uint64_t count);
/* Merges the tables in order, and stores the results of `count` bins from `first` on. */
void rdx_bins_finish(const struct rdx_bins *bins, size_t first, size_t count);

#endif
