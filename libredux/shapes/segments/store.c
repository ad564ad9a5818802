/* rdx_finish takes longer than a short segment's own terms, so the results that are just one word of the
 * state get loops of their own. */
#include "config.h"

#include "model/two.h"
#include "store.h"

struct batch {
    unsigned count;
    const uint64_t *bounds;
    const struct rdx_state *states;
    char *results;
    bool none_empty;
};

/* Copies a word, or `empty` for a segment without elements, or decodes it if it is a float's key. */
RDX_INLINE void copy_words(struct batch batch, unsigned word, size_t size, bool keyed, union rdx_word empty)
{
    if (!keyed && batch.none_empty) {
        _Pragma("GCC unroll 4") for (size_t i = 0; i < batch.count; i++)
            memcpy(batch.results + i * size, &batch.states[i].word[word], size);
        return;
    }
    for (size_t i = 0; i < batch.count; i++) {
        const uint64_t keep = (uint64_t)(batch.bounds[i] == batch.bounds[i + 1]) - 1;
        const union rdx_word *from = &batch.states[i].word[word];
        union rdx_word value;
        if (size == 4) {
            value.u32 = keyed ? (union rdx_word){.f32 = from_key_F32(from->i32)}.u32 : from->u32;
            value.u32 = empty.u32 ^ ((value.u32 ^ empty.u32) & (uint32_t)keep);
        } else {
            value.u64 = keyed ? (union rdx_word){.f64 = from_key_F64(from->i64)}.u64 : from->u64;
            value.u64 = empty.u64 ^ ((value.u64 ^ empty.u64) & keep);
        }
        memcpy(batch.results + i * size, &value, size);
    }
}

static bool is_one_word(const struct rdx_problem *problem)
{
    const struct rdx_recipe *r = &problem->recipe;
    if (rdx_gives_position(r))
        return !(problem->options.empty && r->flags & REDUX_SKIP_NAN);
    return r->fold->words == 1 && r->fold->word_size[0] == rdx_result_size(r) && r->op != REDUX_NORM &&
           !(r->flags & (REDUX_MEAN | REDUX_SQRT)) && r->pass == RDX_PASS_FIRST;
}

static void store_one(const struct rdx_problem *problem, const struct rdx_state *state, uint64_t length,
                      void *result)
{
    const struct rdx_recipe *r = &problem->recipe;
    if (problem->options.empty &&
        (rdx_gives_position(r) ? state->word[1].u64 == RDX_NO_POSITION : length == 0))
        memcpy(result, problem->options.empty, rdx_result_size(r));
    else
        rdx_finish(r, state, length, result);
}

static void store_words(const struct rdx_problem *problem, struct batch batch)
{
    const struct rdx_recipe *r = &problem->recipe;
    const bool keyed = (r->op == REDUX_MIN || r->op == REDUX_MAX) && !rdx_is_integer(r->term);
    struct rdx_state identity;
    union rdx_word empty = {0};
    r->fold->identity(&identity);
    store_one(problem, &identity, 0, &empty);
    if (rdx_result_size(r) == 4)
        keyed ? copy_words(batch, 0, 4, true, empty) : copy_words(batch, 0, 4, false, empty);
    else
        keyed ? copy_words(batch, 0, 8, true, empty)
              : copy_words(batch, rdx_gives_position(r), 8, false, empty);
}

void rdx_segments_store(const struct rdx_segments *segments, uint64_t first, unsigned count,
                        const uint64_t *bounds, const struct rdx_state *states)
{
    const struct rdx_problem *problem = &segments->problem;
    const size_t size = rdx_result_size(&problem->recipe);
    char *results = (char *)segments->results + first * size;
    if (is_one_word(problem)) {
        store_words(problem, (struct batch){count, bounds, states, results, segments->cut == RDX_BY_LENGTH});
        return;
    }
    const bool is_pair = rdx_is_plain_pair(&problem->recipe);
    for (unsigned i = 0; i < count; i++)
        if (is_pair && bounds[i + 1] > bounds[i])
            rdx_store_pair(results, i, states[i].word[0].f64, states[i].word[1].f64, size == sizeof(float));
        else
            store_one(problem, &states[i], bounds[i + 1] - bounds[i], results + i * size);
}
