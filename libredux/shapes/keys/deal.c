/* Many threads on one table, without atomics. The bins are cut into ranges, and the input goes in rounds.
 * First each thread deals a hand of elements into piles, one for each range; then each takes a range, and
 * scatters its pile from every hand in turn. So a bin sees its terms in order, as it would on one thread.
 *
 * A table too large for the caches would cost a trip to memory for each element. Then a round has enough
 * hands to use each line of a range several times while it is in one core's cache. */
#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "base/status.h"
#include "cpu.h"
#include "model/scalar.h"

enum {
    HAND = 16384,
    MAX_RANGES = 256,
    RANGES_PER_THREAD = 8,
    PILES_AHEAD = 2,
    LINE = 64,
    STARTS_BYTES = MAX_RANGES * sizeof(uint32_t) + LINE
};

/* Pile r runs from starts[r] to starts[r + 1] in the other arrays. `offsets` is there if positions are
 * needed. */
struct hand {
    uint32_t *starts, *index;
    char *terms;
    uint32_t *offsets;
};

struct round {
    struct rdx_key_job *job;
    char *hands;
    uint64_t first, hand_count;
    unsigned ranges, shift; /* a key's range is key >> shift */
    size_t term_size, hand_size;
    bool positions, large;
};

static struct hand hand_at(const struct round *round, uint64_t number)
{
    char *starts = round->hands + number * round->hand_size, *index = starts + STARTS_BYTES,
         *terms = index + HAND * sizeof(uint32_t);
    return (struct hand){(uint32_t *)starts, (uint32_t *)index, terms,
                         round->positions ? (uint32_t *)(terms + HAND * round->term_size) : NULL};
}

RDX_INLINE void prefetch(const void *from, size_t bytes)
{
    for (size_t byte = 0; byte < bytes; byte += LINE)
        __builtin_prefetch((const char *)from + byte, 0, 2);
}

/* Piles are filled in no order that the hardware could foresee, so this also asks for their memory. */
static bool size_piles(const struct round *round, struct hand hand, uint64_t first, unsigned length)
{
    const unsigned shift = round->shift;
    const size_t element_size = (round->hand_size - STARTS_BYTES) / HAND;
    uint32_t keys[RDX_KEY_BATCH];
    bool uniform;
    memset(hand.starts, 0, STARTS_BYTES);
    for (unsigned done = 0; done < length; done += RDX_KEY_BATCH) {
        const unsigned count = RDX_MIN(length - done, RDX_KEY_BATCH);
        if (!rdx_key_job_index(round->job, first + done, count, keys, &uniform))
            return false;
        prefetch((char *)hand.index + done * element_size, count * element_size);
        for (unsigned i = 0; i < count; i++)
            hand.starts[(keys[i] >> shift) + 1]++;
    }
    for (unsigned range = 0; range < round->ranges; range++)
        hand.starts[range + 1] += hand.starts[range];
    return true;
}

/* `next` holds the first free spot in each pile. */
RDX_INLINE void deal_batch(unsigned shift, struct hand hand, uint32_t *next, unsigned done, unsigned count,
                           const uint32_t *keys, const char *terms, size_t size)
{
    for (unsigned i = 0; i < count; i++) {
        const uint32_t key = keys[i], spot = next[key >> shift]++;
        hand.index[spot] = key;
        if (size > 0)
            memcpy(hand.terms + spot * size, terms + i * size, size);
        if (hand.offsets)
            hand.offsets[spot] = done + i;
    }
}

static void deal_hand(void *context, uint64_t number, unsigned worker)
{
    const struct round *round = context;
    const uint64_t first = round->first + number * HAND;
    const unsigned length = (unsigned)RDX_MIN(round->job->keyed->problem.n - first, HAND),
                   shift = round->shift;
    const struct hand hand = hand_at(round, number);
    struct rdx_term_buffers buffers;
    uint32_t next[MAX_RANGES], keys[RDX_KEY_BATCH];
    bool uniform;
    (void)worker;
    if (!size_piles(round, hand, first, length))
        return;
    memcpy(next, hand.starts, sizeof next);
    for (unsigned done = 0; done < length; done += RDX_KEY_BATCH) {
        const unsigned count = RDX_MIN(length - done, RDX_KEY_BATCH);
        const void *terms = rdx_key_job_terms(round->job, first + done, count, &buffers);
        rdx_key_job_index(round->job, first + done, count, keys, &uniform);
        switch (round->term_size) { /* so that each copy is of a constant size */
        case 0: deal_batch(shift, hand, next, done, count, keys, terms, 0); break;
        case 4: deal_batch(shift, hand, next, done, count, keys, terms, 4); break;
        case 8: deal_batch(shift, hand, next, done, count, keys, terms, 8); break;
        default: deal_batch(shift, hand, next, done, count, keys, terms, 16);
        }
    }
}

static struct rdx_batch pile_at(const struct round *round, uint64_t number, uint64_t range)
{
    const struct hand hand = hand_at(round, number);
    const uint32_t start = hand.starts[range];
    return (struct rdx_batch){.index = hand.index + start,
                              .terms = hand.terms + start * round->term_size,
                              .offsets = hand.offsets ? hand.offsets + start : NULL,
                              .position = round->first + number * HAND,
                              .count = hand.starts[range + 1] - start};
}

/* Asks for the start of a pile, and for the bounds of a later one. */
static void prefetch_pile(const struct round *round, uint64_t number, uint64_t range)
{
    if (number >= round->hand_count)
        return;
    const struct rdx_batch pile = pile_at(round, number, range);
    const size_t count = RDX_MIN(pile.count, RDX_KEY_BATCH);
    prefetch(pile.index, count * sizeof *pile.index);
    prefetch(pile.terms, count * round->term_size);
    if (number + PILES_AHEAD < round->hand_count)
        prefetch(hand_at(round, number + PILES_AHEAD).starts + range, 1);
}

static void scatter_piles(void *context, uint64_t range, unsigned worker)
{
    const struct round *round = context;
    struct rdx_bins *bins = &round->job->bins;
    const size_t first = range << round->shift,
                 slots = RDX_MIN((size_t)1 << round->shift, bins->slots - first);
    (void)worker;
    if (round->first == 0)
        rdx_bins_clear(bins, 0, first, slots);
    for (uint64_t number = 0; number < round->hand_count; number++) {
        const struct rdx_batch pile = pile_at(round, number, range);
        prefetch_pile(round, number + PILES_AHEAD, range);
        bins->scatter(bins, bins->words, &pile);
    }
}

/* The hands take no more memory than a large table does, and the rounds come out even. */
static uint64_t hands_per_round(const struct round *round, unsigned threads)
{
    const uint64_t all = RDX_MAX(rdx_divide_up(round->job->keyed->problem.n, HAND), 1);
    if (!round->large)
        return RDX_MIN(all, threads);
    const uint64_t most = RDX_MAX(rdx_bins_bytes(round->job->keyed) / round->hand_size, threads);
    return rdx_divide_up(all, rdx_divide_up(all, most));
}

redux_status rdx_key_job_deal(struct rdx_key_job *job, unsigned *threads)
{
    const struct rdx_keyed *keyed = job->keyed;
    const struct rdx_binning *binning = &keyed->binning;
    struct round round = {.job = job,
                          .term_size = binning->has_values ? rdx_types[binning->recipe.term].size : 0,
                          .positions = rdx_gives_position(&binning->recipe) || rdx_reads_elements(binning),
                          .large = rdx_bins_bytes(keyed) > RDX_CACHED_TABLE};
    const unsigned ranges = round.large ? MAX_RANGES : RDX_MIN(*threads * RANGES_PER_THREAD, MAX_RANGES);
    round.shift = rdx_log2_up(rdx_divide_up(keyed->limit, ranges));
    round.ranges = (unsigned)rdx_divide_up(keyed->limit, UINT64_C(1) << round.shift);
    round.hand_size = STARTS_BYTES + HAND * (round.term_size + (round.positions ? 2 : 1) * sizeof(uint32_t));
    const uint64_t n = keyed->problem.n, hands = hands_per_round(&round, *threads);
    if (!(round.hands = rdx_scratch_take(hands * round.hand_size)))
        return rdx_out_of_memory();
    unsigned had = 1;
    do {
        round.hand_count = RDX_MIN(hands, rdx_divide_up(n - round.first, HAND));
        rdx_pool_run(*threads, round.hand_count, deal_hand, &round);
        if (!job->bad_key)
            had = rdx_pool_run(*threads, round.ranges, scatter_piles, &round);
    } while ((round.first += hands * HAND) < n && !job->bad_key);
    *threads = had;
    rdx_scratch_give(round.hands);
    return REDUX_OK;
}
