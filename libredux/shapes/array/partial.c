/* Partial results: a recipe, a count of elements, and the fold's states or a saved exact sum. Pieces that are
 * each in range may leave it together, so there is a state for every pass of model/range.h that could be
 * needed. */
#include "config.h"

#include "base/env.h"
#include "base/fpmode.h"
#include "base/hash.h"
#include "base/keep_errno.h"
#include "base/status.h"
#include "exact/accumulator.h"
#include "exact/array.h"
#include "exact/round.h"
#include "model/range.h"
#include "reduce.h"

#include <string.h>

struct packed {
    uint64_t release; /* tells a partial result from other bytes */
    uint32_t op, type, map, flags;
    uint64_t n;
    union {
        struct rdx_state states[RDX_PASSES];
        unsigned char exact[REDUX_EXACT_SAVED_SIZE];
    };
};
_Static_assert(sizeof(struct packed) == sizeof(redux_partial), "the header gives a partial result's size");

struct unpacked {
    struct rdx_recipe recipe;
    uint64_t n;
    struct rdx_states states;
    redux_exact exact;
};

static uint64_t this_release(void)
{
    return rdx_hash(PACKAGE_STRING, sizeof PACKAGE_STRING);
}

static bool is_exact(const struct unpacked *p)
{
    return p->recipe.flags & REDUX_EXACT;
}

static void pack(const struct unpacked *p, redux_partial *partial)
{
    const struct rdx_recipe *r = &p->recipe;
    struct packed packed = {this_release(), r->op, r->element, r->map, r->flags, p->n, .exact = {0}};
    if (is_exact(p))
        redux_exact_save(&p->exact, packed.exact, sizeof packed.exact);
    else
        memcpy(packed.states, p->states.after, sizeof packed.states);
    memcpy(partial, &packed, sizeof packed);
}

static redux_status unpack(const redux_partial *partial, struct unpacked *p)
{
    struct packed packed;
    if (!partial)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "a partial result is NULL");
    memcpy(&packed, partial, sizeof packed);
    if (packed.release != this_release() ||
        rdx_recipe_make(&p->recipe, packed.op, packed.type, packed.map, packed.flags) != REDUX_OK)
        return rdx_fail(REDUX_ERROR_DATA, "the bytes are not a partial result of " PACKAGE_STRING);
    p->n = packed.n;
    if (is_exact(p)) /* without terms, it is finished from the state */
        p->recipe.fold->identity(&p->states.after[RDX_PASS_FIRST]);
    else
        memcpy(p->states.after, packed.states, sizeof packed.states);
    p->states.made = 0;
    for (enum rdx_pass pass = RDX_PASS_HUGE; pass < RDX_PASSES; pass++)
        p->states.made |= (unsigned)rdx_range_needs(&p->recipe, pass) << pass;
    return is_exact(p) ? redux_exact_load(&p->exact, packed.exact, sizeof packed.exact) : REDUX_OK;
}

static void complete_states(struct unpacked *p)
{
    for (enum rdx_pass pass = RDX_PASS_HUGE; pass < RDX_PASSES; pass++) {
        if (p->states.made >> pass & 1 || !rdx_range_needs(&p->recipe, pass))
            continue;
        const struct rdx_recipe later = rdx_range_recipe(&p->recipe, pass);
        p->states.after[pass] = rdx_range_convert(&p->recipe, &later, &p->states.after[RDX_PASS_FIRST]);
    }
}

static redux_status reduce(struct rdx_problem *problem, struct unpacked *p)
{
    struct rdx_record record;
    const redux_status status = is_exact(p) ? rdx_exact_array(problem, &p->exact.total, &record)
                                            : rdx_reduce_states(problem, &p->states, &record);
    if (status == REDUX_OK)
        complete_states(p);
    if (status == REDUX_OK && rdx_env()->log)
        rdx_log(rdx_recipe_name(&p->recipe).text, p->n, &record);
    return status;
}

redux_status redux_partial_reduce(redux_op op, redux_type type, const void *x, size_t n,
                                  redux_partial *partial, const redux_options *options)
{
    RDX_KEEP_ERRNO;
    struct rdx_problem problem;
    redux_status status = rdx_problem_init(&problem, op, type, options);
    if (status != REDUX_OK || (status = rdx_problem_set_input(&problem, x, n)) != REDUX_OK)
        return status;
    if (!partial)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "partial is NULL");
    if (problem.options.flags & REDUX_ASYNC)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "a partial result cannot be asynchronous");
    struct unpacked p = {.recipe = problem.recipe, .n = n};
    const rdx_fpmode mode = rdx_fpmode_enter();
    status = reduce(&problem, &p);
    rdx_fpmode_leave(mode);
    if (status == REDUX_OK)
        pack(&p, partial);
    return status;
}

static void combine(struct unpacked *a, struct unpacked *b)
{
    struct rdx_state *left = a->states.after, *right = b->states.after;
    if (rdx_gives_position(&b->recipe) && right->word[1].u64 != RDX_NO_POSITION)
        right->word[1].u64 += a->n;
    if (is_exact(a))
        rdx_exact_merge_totals(&a->exact.total, &b->exact.total);
    else
        a->recipe.fold->combine(left, right);
    for (enum rdx_pass pass = RDX_PASS_HUGE; pass < RDX_PASSES; pass++)
        if (a->states.made >> pass & 1)
            rdx_range_recipe(&a->recipe, pass).fold->combine(&left[pass], &right[pass]);
    a->n += b->n;
}

redux_status redux_partial_merge(redux_partial *first, const redux_partial *second)
{
    struct unpacked a, b;
    redux_status status = unpack(first, &a);
    if (status != REDUX_OK || (status = unpack(second, &b)) != REDUX_OK)
        return status;
    if (rdx_recipe_key(&a.recipe) != rdx_recipe_key(&b.recipe))
        return rdx_fail(REDUX_ERROR_ARGUMENT, "cannot merge %s with %s", rdx_recipe_name(&a.recipe).text,
                        rdx_recipe_name(&b.recipe).text);
    if (a.n > INT64_MAX || b.n > INT64_MAX - a.n)
        return rdx_fail(REDUX_ERROR_DATA, "a partial result holds fewer than 2^63 elements");
    const rdx_fpmode mode = rdx_fpmode_enter();
    combine(&a, &b);
    rdx_fpmode_leave(mode);
    pack(&a, first);
    return REDUX_OK;
}

static redux_status finish(const struct rdx_problem *problem, const struct unpacked *p, void *result)
{
    struct rdx_array output = rdx_output_array("result", result, rdx_result_size(&p->recipe));
    char value[RDX_MAX_RESULT_SIZE];
    if (!is_exact(p) || p->n == 0)
        return rdx_reduce_finish(problem, &p->states, &output, false);
    rdx_exact_round_total(&p->exact.total, p->recipe.flags, p->recipe.result, value);
    return rdx_deliver(&problem->options, &output, value, false);
}

redux_status redux_partial_finish(const redux_partial *partial, void *result, const redux_options *options)
{
    RDX_KEEP_ERRNO;
    struct unpacked p;
    struct rdx_problem problem;
    redux_status status = unpack(partial, &p);
    if (status != REDUX_OK || (status = rdx_problem_set_options(&problem, options)) != REDUX_OK)
        return status;
    if (!result)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "result is NULL");
    problem.recipe = p.recipe;
    problem.n = p.n;
    const rdx_fpmode mode = rdx_fpmode_enter();
    status = finish(&problem, &p, result);
    rdx_fpmode_leave(mode);
    return status;
}
