#include "config.h"

#include "base/scratch.h"
#include "base/status.h"
#include "bins.h"

#include <math.h>
#include <string.h>

enum { LEVELS = 4, STACK_SHIFT = 7, CACHE_LINE = 64, PAGE = 4096 };
_Static_assert(RDX_CARRY < 1 << STACK_SHIFT, "a full slot's tally stays clear of the stack's number");

struct rdx_carry_stack {
    struct rdx_state state[LEVELS];
    uint64_t count[LEVELS];
};

/* Whether one long run of steps loses accuracy. f32 terms are kept in f64, and a product's error is the same
 * in any order. */
static bool loses_accuracy(const struct rdx_recipe *recipe)
{
    return rdx_types[recipe->term].part == REDUX_F64 &&
           (recipe->op == REDUX_SUM || recipe->op == REDUX_NORM || recipe->op == REDUX_MEANVAR);
}

size_t rdx_bins_slots(const struct rdx_keyed *keyed)
{
    const size_t per_line = CACHE_LINE / sizeof(union rdx_word);
    return (rdx_divide_up(keyed->limit, per_line) + 1) * per_line;
}

redux_status rdx_bins_open(struct rdx_bins *bins, const struct rdx_keyed *keyed, unsigned slices,
                           unsigned copies)
{
    const unsigned tables = slices * copies;
    const struct rdx_binning *binning = &keyed->binning;
    const bool compensated = binning->recipe.fold == rdx_fold_find(RDX_FOLD_SUM, REDUX_F64);
    *bins =
        (struct rdx_bins){.keyed = keyed,
                          .fold = compensated ? rdx_fold_find(RDX_FOLD_SUM, REDUX_C64) : binning->kept.fold,
                          .compensated = compensated,
                          .carries = !compensated && loses_accuracy(&binning->recipe),
                          .skip_nan = binning->recipe.flags & REDUX_SKIP_NAN,
                          .slots = rdx_bins_slots(keyed),
                          .tables = tables,
                          .copies = copies};
    bins->counted = binning->counted || bins->carries || bins->skip_nan;
    bins->stride = bins->fold->words + bins->counted;
    rdx_bins_choose_kernels(bins);
    /* Slices do not share a page, or one core's prefetcher would keep taking another's lines. */
    const size_t page_words = PAGE / sizeof *bins->words;
    bins->pitch = rdx_round_up(copies * bins->slots * bins->stride, page_words);
    const size_t stacks = RDX_MIN(tables * bins->slots, keyed->problem.n / RDX_CARRY) + 1;
    if (!(bins->words = rdx_scratch_take(slices * bins->pitch * sizeof *bins->words)) ||
        (bins->carries && !(bins->stacks = rdx_scratch_take(stacks * sizeof *bins->stacks))))
        return rdx_out_of_memory();
    return REDUX_OK;
}

void rdx_bins_close(struct rdx_bins *bins)
{
    rdx_scratch_give(bins->words);
    rdx_scratch_give(bins->stacks);
}

static struct rdx_state load(const struct rdx_bins *bins, const union rdx_word *slot)
{
    struct rdx_state state = {0};
    for (unsigned w = 0; w < RDX_STATE_WORDS && w < bins->fold->words; w++)
        state.word[w] = slot[w];
    return state;
}

static void store(const struct rdx_bins *bins, union rdx_word *slot, const struct rdx_state *state)
{
    for (unsigned w = 0; w < RDX_STATE_WORDS && w < bins->fold->words; w++)
        slot[w] = state->word[w];
}

static uint64_t *tally_of(const struct rdx_bins *bins, union rdx_word *slot)
{
    return &slot[bins->stride - 1].u64;
}

void rdx_bins_clear(const struct rdx_bins *bins, union rdx_word *slot, size_t count)
{
    const size_t stride = bins->stride;
    memset(slot, 0, count * stride * sizeof *slot);
    for (unsigned w = 0; w < bins->fold->words; w++) {
        const uint64_t start = bins->keyed->binning.start.word[w].u64;
        for (size_t i = 0; i < count && start != 0; i++)
            slot[i * stride + w].u64 = start;
    }
}

/* Stacks are numbered from 1. */
static struct rdx_carry_stack *stack_of(struct rdx_bins *bins, uint64_t *tally)
{
    if (*tally >> STACK_SHIFT == 0) {
        *tally |= (atomic_fetch_add_explicit(&bins->stacks_used, 1, memory_order_relaxed) + 1) << STACK_SHIFT;
        bins->stacks[*tally >> STACK_SHIFT] = (struct rdx_carry_stack){0};
    }
    return &bins->stacks[*tally >> STACK_SHIFT];
}

static void carry_up(const struct rdx_fold *fold, struct rdx_carry_stack *stack,
                     const struct rdx_state *state, uint64_t count)
{
    for (uint64_t level = 0, full = RDX_CARRY * RDX_CARRY;; level++, full *= RDX_CARRY) {
        if (stack->count[level] == 0)
            stack->state[level] = *state;
        else
            fold->combine(&stack->state[level], state);
        if ((stack->count[level] += count) < full || level == LEVELS - 1)
            return;
        state = &stack->state[level];
        count = stack->count[level];
        stack->count[level] = 0;
    }
}

void rdx_bins_add(struct rdx_bins *bins, union rdx_word *slot, const struct rdx_state *state, uint64_t count)
{
    if (bins->carries) {
        carry_up(bins->fold, stack_of(bins, tally_of(bins, slot)), state, count);
        return;
    }
    struct rdx_state own = load(bins, slot);
    if (bins->compensated)
        rdx_add_compensated(own.word, state->word->f64);
    else
        bins->fold->combine(&own, state);
    store(bins, slot, &own);
    if (bins->counted)
        *tally_of(bins, slot) += count;
}

void rdx_bins_carry(struct rdx_bins *bins, union rdx_word *slot)
{
    const struct rdx_state state = load(bins, slot);
    store(bins, slot, &bins->keyed->binning.start);
    *tally_of(bins, slot) -= RDX_CARRY;
    rdx_bins_add(bins, slot, &state, RDX_CARRY);
}

static void settle(const struct rdx_bins *bins, union rdx_word *slot)
{
    uint64_t *tally = tally_of(bins, slot);
    if (*tally >> STACK_SHIFT == 0)
        return;
    const struct rdx_carry_stack *stack = &bins->stacks[*tally >> STACK_SHIFT];
    struct rdx_state state = load(bins, slot);
    *tally %= RDX_CARRY;
    for (unsigned level = 0; level < LEVELS; level++) {
        if (stack->count[level] != 0)
            bins->fold->combine(&state, &stack->state[level]);
        *tally += stack->count[level];
    }
    store(bins, slot, &state);
}

static void merge_tables(const struct rdx_bins *bins, size_t first, size_t count)
{
    for (unsigned table = 0; table < bins->tables && bins->carries; table++)
        for (size_t bin = first; bin < first + count; bin++)
            settle(bins, rdx_bins_slot(bins, table, bin));
    for (unsigned gap = 1; gap < bins->tables; gap *= 2)
        for (unsigned left = 0; left + gap < bins->tables; left += 2 * gap)
            bins->merge(rdx_bins_slot(bins, left, first), rdx_bins_slot(bins, left + gap, first), count,
                        bins->counted);
    if (!bins->compensated)
        return;
    for (union rdx_word *slot = rdx_bins_slot(bins, 0, first); count > 0; count--, slot += bins->stride)
        slot[0].f64 += isfinite(slot[1].f64) ? slot[1].f64 : 0;
}

/* Where elements are not counted, only an empty bin needs their number, and its state shows that. */
static uint64_t elements_in(const struct rdx_bins *bins, union rdx_word *slot)
{
    const struct rdx_binning *binning = &bins->keyed->binning;
    if (rdx_gives_position(&binning->recipe))
        return slot[1].u64 != RDX_NO_POSITION;
    return bins->counted ? *tally_of(bins, slot) : binning->has_values ? 1 : slot->u64;
}

/* A plain sum is its own result, which is worth a loop of its own when there are millions. */
static bool copy_sums(const struct rdx_bins *bins, const union rdx_word *slot, size_t count, void *results)
{
    const struct rdx_recipe *kept = &bins->keyed->binning.kept;
    const size_t stride = bins->stride;
    if (kept->op != REDUX_SUM || bins->counted || kept->flags & REDUX_SQRT || rdx_parts(kept->term) > 1 ||
        bins->keyed->problem.options.empty || kept->pass != RDX_PASS_FIRST)
        return false;
    if (kept->result == REDUX_F32)
        for (size_t i = 0; i < count; i++)
            ((float *)results)[i] = (float)slot[i].f64;
    else
        for (size_t i = 0; i < count; i++)
            memcpy((uint64_t *)results + i, &slot[i * stride], sizeof *slot);
    return true;
}

void rdx_bins_finish(const struct rdx_bins *bins, size_t first, size_t count)
{
    const struct rdx_keyed *keyed = bins->keyed;
    const struct rdx_recipe *kept = &keyed->binning.kept;
    const void *empty = keyed->problem.options.empty;
    const size_t size = rdx_result_size(kept), end = first + count;
    const size_t reached = first < keyed->limit ? RDX_MIN(count, keyed->limit - first) : 0;
    char *results = keyed->results;
    if (reached > 0) {
        merge_tables(bins, first, reached);
        first +=
            copy_sums(bins, rdx_bins_slot(bins, 0, first), reached, results + first * size) ? reached : 0;
    }
    for (size_t bin = first; bin < end; bin++) {
        union rdx_word *slot = bin < keyed->limit ? rdx_bins_slot(bins, 0, bin) : NULL;
        const struct rdx_state state = slot ? load(bins, slot) : keyed->binning.start;
        const uint64_t elements = slot ? elements_in(bins, slot) : 0;
        if (elements == 0 && empty)
            memcpy(results + bin * size, empty, size);
        else
            rdx_finish(kept, &state, elements, results + bin * size);
    }
}
