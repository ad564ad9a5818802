/* Many threads on one table, without atomics. The bins are cut into ranges, and the input goes in rounds.
 * First each thread deals a hand of elements into piles, one for each range; then each takes a range, and
 * scatters its pile from every hand in turn. So a bin sees its terms in order, as it would on one thread. */
#include "config.h"

#include "cpu.h"
#include "cpu/pool.h"
#include "cpu/scalar.h"
#include "cpu/scratch.h"
#include "status.h"

enum { HAND = 16384, MAX_RANGES = 256, RANGES_PER_THREAD = 8 };

struct hand {
    uint32_t keys[HAND];
    /* Pile r runs from starts[r] to starts[r + 1] in the next three. */
    uint32_t index[HAND], offsets[HAND];
    double terms[2 * HAND];
    uint32_t starts[MAX_RANGES + 1];
};

struct round {
    struct rdx_key_job *job;
    struct hand *hands;
    uint64_t first, hand_count;
    unsigned ranges, shift; /* a key's range is key >> shift */
    size_t term_size;
};

static bool size_piles(const struct round *round, struct hand *hand, uint64_t first, unsigned count)
{
    const unsigned shift = round->shift;
    bool uniform;
    memset(hand->starts, 0, sizeof hand->starts);
    for (unsigned done = 0; done < count; done += RDX_KEY_BATCH)
        if (!rdx_key_job_index(round->job, first + done, RDX_MIN(count - done, RDX_KEY_BATCH),
                               hand->keys + done, &uniform))
            return false;
    for (unsigned i = 0; i < count; i++)
        hand->starts[(hand->keys[i] >> shift) + 1]++;
    for (unsigned range = 0; range < round->ranges; range++)
        hand->starts[range + 1] += hand->starts[range];
    return true;
}

/* `next` holds the first free place in each pile. */
RDX_INLINE void deal_batch(const struct round *round, struct hand *hand, uint32_t *next, unsigned done,
                           unsigned count, const char *terms, size_t size)
{
    const bool positions = rdx_gives_position(&round->job->keyed->binning.recipe);
    const unsigned shift = round->shift;
    for (unsigned i = 0; i < count; i++) {
        const uint32_t key = hand->keys[done + i], place = next[key >> shift]++;
        hand->index[place] = key;
        if (size > 0)
            memcpy((char *)hand->terms + place * size, terms + i * size, size);
        if (positions)
            hand->offsets[place] = done + i;
    }
}

static void deal_hand(void *context, uint64_t number, unsigned worker)
{
    const struct round *round = context;
    const uint64_t first = round->first + number * HAND;
    const unsigned length = (unsigned)RDX_MIN(round->job->keyed->problem.n - first, HAND);
    struct hand *hand = &round->hands[number];
    struct rdx_key_buffers buffers;
    uint32_t next[MAX_RANGES];
    (void)worker;
    if (!size_piles(round, hand, first, length))
        return;
    memcpy(next, hand->starts, sizeof next);
    for (unsigned done = 0; done < length; done += RDX_KEY_BATCH) {
        const unsigned count = RDX_MIN(length - done, RDX_KEY_BATCH);
        const void *terms = rdx_key_job_terms(round->job, first + done, count, &buffers);
        switch (round->term_size) { /* so that each copy is of a constant size */
        case 0: deal_batch(round, hand, next, done, count, terms, 0); break;
        case 4: deal_batch(round, hand, next, done, count, terms, 4); break;
        case 8: deal_batch(round, hand, next, done, count, terms, 8); break;
        default: deal_batch(round, hand, next, done, count, terms, 16);
        }
    }
}

static void clear_range(void *context, uint64_t range, unsigned worker)
{
    const struct round *round = context;
    const struct rdx_bins *bins = &round->job->bins;
    const size_t first = range << round->shift;
    (void)worker;
    rdx_bins_clear(bins, rdx_bins_slot(bins, 0, first),
                   RDX_MIN((size_t)1 << round->shift, bins->slots - first));
}

static void scatter_piles(void *context, uint64_t range, unsigned worker)
{
    const struct round *round = context;
    struct rdx_bins *bins = &round->job->bins;
    (void)worker;
    for (uint64_t number = 0; number < round->hand_count; number++) {
        const struct hand *hand = &round->hands[number];
        const uint32_t start = hand->starts[range];
        const struct rdx_batch pile = {hand->index + start,
                                       (const char *)hand->terms + start * round->term_size,
                                       hand->offsets + start,
                                       round->first + number * HAND,
                                       hand->starts[range + 1] - start,
                                       false,
                                       false};
        bins->scatter(bins, bins->words, &pile);
    }
}

redux_status rdx_key_job_deal(struct rdx_key_job *job, unsigned *threads)
{
    const struct rdx_keyed *keyed = job->keyed;
    const struct rdx_binning *binning = &keyed->binning;
    const redux_type term = job->bins.takes_singles ? REDUX_F32 : binning->kept.term;
    const uint64_t n = keyed->problem.n, hands = RDX_MIN(*threads, rdx_divide_up(n, HAND));
    const unsigned shift =
        rdx_log2_up(rdx_divide_up(keyed->limit, RDX_MIN(*threads * RANGES_PER_THREAD, MAX_RANGES)));
    struct round round = {.job = job,
                          .hands = rdx_scratch_take(hands * sizeof(struct hand)),
                          .ranges = (unsigned)rdx_divide_up(keyed->limit, UINT64_C(1) << shift),
                          .shift = shift,
                          .term_size = binning->has_values ? rdx_types[term].size : 0};
    if (!round.hands)
        return rdx_out_of_memory();
    const unsigned had = rdx_pool_run(*threads, round.ranges, clear_range, &round);
    for (; round.first < n && !job->bad_key; round.first += hands * HAND) {
        round.hand_count = RDX_MIN(hands, rdx_divide_up(n - round.first, HAND));
        rdx_pool_run(*threads, round.hand_count, deal_hand, &round);
        if (!job->bad_key)
            rdx_pool_run(*threads, round.ranges, scatter_piles, &round);
    }
    *threads = had;
    rdx_scratch_give(round.hands);
    return REDUX_OK;
}
