#include "config.h"

#include "base/scratch.h"
#include "base/status.h"
#include "bins.h"

#include <string.h>

enum { CACHE_LINE = 64, PAGE = 4096 };

size_t rdx_bins_slots(const struct rdx_keyed *keyed)
{
    const size_t per_line = CACHE_LINE / sizeof(union rdx_word);
    return (rdx_divide_up(keyed->limit, per_line) + 1) * per_line;
}

static bool has_tally(const struct rdx_binning *binning)
{
    const bool skip_nan = binning->recipe.flags & REDUX_SKIP_NAN;
    return binning->totals ? binning->counted && skip_nan : binning->counted || skip_nan;
}

static unsigned stride_of(const struct rdx_binning *binning)
{
    return (binning->totals ? binning->counted : binning->recipe.fold->words) + has_tally(binning);
}

size_t rdx_bins_bytes(const struct rdx_keyed *keyed)
{
    return rdx_bins_slots(keyed) * (stride_of(&keyed->binning) * sizeof(union rdx_word) +
                                    rdx_key_sums_cells(&keyed->binning) * sizeof(struct rdx_cell));
}

redux_status rdx_bins_open(struct rdx_bins *bins, const struct rdx_keyed *keyed, unsigned slices,
                           unsigned copies)
{
    const struct rdx_binning *binning = &keyed->binning;
    *bins = (struct rdx_bins){.keyed = keyed,
                              .fold = binning->totals ? rdx_fold_find(RDX_FOLD_SUM, REDUX_U64)
                                                      : binning->recipe.fold,
                              .counted = has_tally(binning),
                              .skip_nan = binning->recipe.flags & REDUX_SKIP_NAN,
                              .stride = stride_of(binning),
                              .slots = rdx_bins_slots(keyed),
                              .tables = slices * copies,
                              .copies = copies};
    bins->fold->identity(&bins->start);
    rdx_bins_choose_kernels(bins);
    /* Slices do not share a page, or one core's prefetcher would keep taking another's lines. */
    bins->pitch = rdx_round_up(copies * bins->slots * bins->stride, PAGE / sizeof *bins->words);
    bins->words = rdx_scratch_take((slices * bins->pitch + 1) * sizeof *bins->words);
    return rdx_key_sums_open(&bins->sums, keyed, bins->slots, slices, copies) && bins->words
               ? REDUX_OK
               : rdx_out_of_memory();
}

void rdx_bins_close(struct rdx_bins *bins)
{
    rdx_scratch_give(bins->words);
    rdx_key_sums_close(&bins->sums);
}

static struct rdx_state load(const struct rdx_bins *bins, const union rdx_word *slot)
{
    struct rdx_state state = {0};
    for (unsigned w = 0; w < RDX_STATE_WORDS && w < bins->fold->words; w++)
        state.word[w] = slot[w];
    return state;
}

void rdx_bins_clear(const struct rdx_bins *bins, unsigned slice, size_t first, size_t count)
{
    const size_t stride = bins->stride;
    union rdx_word *slot = rdx_bins_slot(bins, slice * bins->copies, first);
    memset(slot, 0, count * stride * sizeof *slot);
    for (unsigned w = 0; w < bins->fold->words; w++) {
        const uint64_t start = bins->start.word[w].u64;
        for (size_t i = 0; i < count && start != 0; i++)
            slot[i * stride + w].u64 = start;
    }
    rdx_key_sums_clear(&bins->sums, slice, first, count);
}

void rdx_bins_add(const struct rdx_bins *bins, union rdx_word *slot, const struct rdx_state *state,
                  uint64_t count)
{
    struct rdx_state own = load(bins, slot);
    bins->fold->combine(&own, state);
    for (unsigned w = 0; w < RDX_STATE_WORDS && w < bins->fold->words; w++)
        slot[w] = own.word[w];
    if (bins->counted)
        slot[bins->stride - 1].u64 += count;
}

/* Where elements are not counted, only an empty bin needs their number, and its state shows that. */
static uint64_t elements_in(const struct rdx_bins *bins, const union rdx_word *slot)
{
    const struct rdx_binning *binning = &bins->keyed->binning;
    if (rdx_gives_position(&binning->recipe))
        return slot[1].u64 != RDX_NO_POSITION;
    return binning->counted || !binning->has_values ? slot[bins->stride - 1].u64 : 1;
}

/* An integer sum is its own result, which is worth a copy of its own when there are millions. */
static bool are_results(const struct rdx_bins *bins)
{
    const struct rdx_keyed *keyed = bins->keyed;
    return keyed->binning.recipe.op == REDUX_SUM && !keyed->binning.totals && !keyed->problem.options.empty;
}

void rdx_bins_finish(const struct rdx_bins *bins, size_t first, size_t count)
{
    const struct rdx_keyed *keyed = bins->keyed;
    const struct rdx_recipe *recipe = &keyed->binning.recipe;
    const void *empty = keyed->problem.options.empty;
    const size_t size = rdx_result_size(recipe), end = first + count;
    const size_t reached = first < keyed->limit ? RDX_MIN(count, keyed->limit - first) : 0;
    char *results = keyed->results;
    for (unsigned table = 1; table < bins->tables && reached > 0 && bins->stride > 0; table++)
        bins->merge(rdx_bins_slot(bins, 0, first), rdx_bins_slot(bins, table, first), reached, bins->counted);
    if (reached > 0 && are_results(bins)) {
        memcpy(results + first * size, rdx_bins_slot(bins, 0, first), reached * size);
        first += reached;
    } else if (reached > 0 && rdx_key_sums_round(&bins->sums, first, reached, results + first * size)) {
        first += reached;
    }
    for (size_t bin = first; bin < end; bin++) {
        const union rdx_word *slot = bin < keyed->limit ? bins->words + bin * bins->stride : NULL;
        const uint64_t elements = slot ? elements_in(bins, slot) : 0;
        if (elements == 0 && empty) {
            memcpy(results + bin * size, empty, size);
        } else if (keyed->binning.totals) {
            rdx_key_sums_finish(&bins->sums, bin, slot && bins->stride ? slot->u64 : elements,
                                results + bin * size);
        } else {
            const struct rdx_state state = slot ? load(bins, slot) : bins->start;
            rdx_finish(recipe, &state, elements, results + bin * size);
        }
    }
}
