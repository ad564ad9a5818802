/* Many threads add to a column that is too large for each to have a slice. Its bins are cut into ranges. A
 * thread keeps a pile of terms for each range, and holds the range only while it adds a whole pile. The sums
 * are exact, so the order in which piles arrive does not matter. */
#ifndef RDX_BINS_PILES_H
#define RDX_BINS_PILES_H

#include "column.h"

enum { RDX_PILE_RANGES = 128 };

struct rdx_piles {
    struct rdx_column *column;
    bool single;
    unsigned threads, shift; /* a bin's range is its number >> shift */
    struct rdx_hand *hands;  /* each thread's piles */
    struct rdx_range {
        _Alignas(64) atomic_bool is_held;
        bool is_used; /* else its cells have not even been cleared */
    } ranges[RDX_PILE_RANGES];
};

/* For a column of one slice. Gives NULL if memory has run out; else the caller ends with rdx_scratch_give. */
struct rdx_piles *rdx_piles_open(struct rdx_column *column, bool single, unsigned threads);
/* Terms for the column's last bin are dropped. */
void rdx_piles_add(struct rdx_piles *piles, unsigned thread, const uint32_t *index, const void *terms,
                   size_t count);
/* Adds the terms that are still in piles. */
void rdx_piles_flush(struct rdx_piles *piles);

#endif
