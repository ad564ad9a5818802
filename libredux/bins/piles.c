#include "config.h"

#include "base/numbers.h"
#include "base/pool.h"
#include "base/scratch.h"
#include "piles.h"

#include <sched.h>
#include <string.h>

/* A pile takes an odd number of cache lines, so that the tops of all do not fall into a few sets. */
enum { DEPTH = 240 };

struct rdx_hand {
    _Alignas(64) uint32_t heights[RDX_PILE_RANGES];
    struct pile {
        uint32_t index[DEPTH];
        char terms[DEPTH * sizeof(double)];
    } piles[RDX_PILE_RANGES];
};

struct rdx_piles *rdx_piles_open(struct rdx_column *column, bool single, unsigned threads)
{
    struct rdx_piles *piles = rdx_scratch_take(sizeof *piles + threads * sizeof *piles->hands);
    if (!piles)
        return NULL;
    *piles = (struct rdx_piles){column, single, threads,
                                rdx_log2_up(rdx_divide_up(column->bins - 1, RDX_PILE_RANGES)),
                                .hands = (struct rdx_hand *)(piles + 1)};
    for (unsigned thread = 0; thread < threads; thread++)
        memset(piles->hands[thread].heights, 0, sizeof piles->hands->heights);
    return piles;
}

static void add_pile(struct rdx_piles *piles, struct rdx_hand *hand, size_t range)
{
    const size_t first = range << piles->shift;
    const struct pile *pile = &hand->piles[range];
    if (!piles->ranges[range].is_used)
        rdx_column_clear(piles->column, 0, first,
                         RDX_MIN((size_t)1 << piles->shift, piles->column->bins - first));
    piles->ranges[range].is_used = true;
    for (unsigned i = 0; i < hand->heights[range]; i++)
        __builtin_prefetch(&piles->column->cells[pile->index[i]], 1, 2);
    rdx_column_add(
        piles->column, 0,
        (struct rdx_addends){pile->index, pile->terms, hand->heights[range], piles->single, false, true});
}

/* A caller that has jumped out of the loop may hold a range for ever. */
__attribute__((noinline)) static void add_in_turn(struct rdx_piles *piles, struct rdx_hand *hand,
                                                  size_t range)
{
    atomic_bool *is_held = &piles->ranges[range].is_held;
    while (atomic_exchange_explicit(is_held, true, memory_order_acquire))
        while (atomic_load_explicit(is_held, memory_order_relaxed)) {
            if (rdx_pool_abandoned())
                return;
            sched_yield();
        }
    add_pile(piles, hand, range);
    atomic_store_explicit(is_held, false, memory_order_release);
}

RDX_INLINE void deal(struct rdx_piles *piles, struct rdx_hand *hand, const uint32_t *index, const char *terms,
                     size_t count, size_t size)
{
    const unsigned shift = piles->shift;
    const size_t spare = piles->column->bins - 1;
    for (size_t i = 0; i < count; i++) {
        const uint32_t bin = index[i], range = bin >> shift;
        if (bin == spare)
            continue;
        const uint32_t height = hand->heights[range]++;
        hand->piles[range].index[height] = bin;
        memcpy(hand->piles[range].terms + height * size, terms + i * size, size);
        if (height + 1 == DEPTH) {
            add_in_turn(piles, hand, range);
            hand->heights[range] = 0;
        }
    }
}

void rdx_piles_add(struct rdx_piles *piles, unsigned thread, const uint32_t *index, const void *terms,
                   size_t count)
{
    if (piles->single)
        deal(piles, &piles->hands[thread], index, terms, count, sizeof(float));
    else
        deal(piles, &piles->hands[thread], index, terms, count, sizeof(double));
}

static void flush_range(void *context, uint64_t range, unsigned worker)
{
    struct rdx_piles *piles = context;
    (void)worker;
    for (struct rdx_hand *hand = piles->hands; hand < piles->hands + piles->threads; hand++)
        if (hand->heights[range] > 0)
            add_pile(piles, hand, range);
}

void rdx_piles_flush(struct rdx_piles *piles)
{
    rdx_pool_run(piles->threads, RDX_PILE_RANGES, flush_range, piles);
}
