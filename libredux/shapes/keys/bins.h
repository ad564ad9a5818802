/* The CPU's tables of bins. A slot is a state's words, then a tally if elements are counted.
 *
 * Adding term after term to one f64 would lose accuracy in step with their number. So a real sum keeps what
 * each addition rounds away in a second word. For other such folds a slot takes only RDX_CARRY terms, and
 * then passes its state to a stack, whose levels each take RDX_CARRY states from the one below. Until the
 * slot is settled, its tally is the stack's number and the terms since. */
#ifndef RDX_KEYS_BINS_H
#define RDX_KEYS_BINS_H

#include "keyed.h"

#include <stdatomic.h>

enum { RDX_CARRY = 64 };

/* Terms, and the slot of each. Term i is at `position` plus offsets[i], or plus i if that is NULL. */
struct rdx_batch {
    const uint32_t *index;
    const void *terms;
    const uint32_t *offsets;
    uint64_t position;
    size_t count;
    bool unchecked;      /* the index is the caller's keys */
    bool terms_in_place; /* the terms are the caller's elements */
};

struct rdx_bins;
/* Stops, and gives false, at an unchecked index that is out of range. */
typedef bool rdx_scatter_fn(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *batch);
/* Combines `count` settled slots with those that follow them in the order. */
typedef void rdx_merge_fn(union rdx_word *to, const union rdx_word *from, size_t count, bool counted);

struct rdx_bins {
    const struct rdx_keyed *keyed;
    const struct rdx_fold *fold; /* of a slot: a compensated sum merges as a complex one does */
    rdx_scatter_fn *scatter;
    rdx_merge_fn *merge;
    bool counted, compensated, carries, skip_nan;
    bool takes_singles;      /* the scatter kernel widens f32 terms itself */
    unsigned stride;         /* words in a slot */
    size_t slots;            /* in a table */
    unsigned tables, copies; /* a slice has `copies` tables, one after another */
    size_t pitch;            /* words from one slice's tables to the next's */
    union rdx_word *words;
    struct rdx_carry_stack *stacks;
    atomic_size_t stacks_used;
};

/* Sets the two kernels, and takes_singles. */
void rdx_bins_choose_kernels(struct rdx_bins *bins);

/* The slots in a table, which is padded so that no two share a cache line. */
size_t rdx_bins_slots(const struct rdx_keyed *keyed);
/* The tables start uninitialised. Whatever the status, the caller ends with rdx_bins_close. */
redux_status rdx_bins_open(struct rdx_bins *bins, const struct rdx_keyed *keyed, unsigned slices,
                           unsigned copies);
void rdx_bins_close(struct rdx_bins *bins);

static inline size_t rdx_bins_bytes(const struct rdx_bins *bins)
{
    return bins->slots * bins->stride * sizeof *bins->words; /* of one table */
}

static inline union rdx_word *rdx_bins_slot(const struct rdx_bins *bins, unsigned table, size_t bin)
{
    return bins->words + table / bins->copies * bins->pitch +
           (table % bins->copies * bins->slots + bin) * bins->stride;
}

/* Word 1 gathers the rounding errors. Each is exact unless the term is larger than the sum, and is then off
 * by at most the term's last place. Once the sum is infinite, word 1 is NaN. */
static inline void rdx_add_compensated(union rdx_word *slot, double term)
{
    const double before = slot[0].f64, sum = before + term;
    slot[1].f64 += term - (sum - before);
    slot[0].f64 = sum;
}

void rdx_bins_clear(const struct rdx_bins *bins, union rdx_word *slot, size_t count);
/* Takes the state of `count` elements into a slot. */
void rdx_bins_add(struct rdx_bins *bins, union rdx_word *slot, const struct rdx_state *state, uint64_t count);
/* Empties a full slot into its stack. */
void rdx_bins_carry(struct rdx_bins *bins, union rdx_word *slot);
/* Merges the tables as a tree of adjacent pairs, and stores the results of `count` bins from `first` on. */
void rdx_bins_finish(const struct rdx_bins *bins, size_t first, size_t count);

#endif
