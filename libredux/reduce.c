/* redux_reduce: the reduction of a whole array. */
#include "config.h"

#include "cpu/array.h"
#include "cpu/fpenv.h"
#include "cpu/quick.h"
#include "cpu/scalar.h"
#include "cuda/array.h"
#include "env.h"
#include "exact/array.h"
#include "keep_errno.h"
#include "range.h"
#include "reduce.h"
#include "status.h"

#include <string.h>

static redux_status no_terms(const struct rdx_recipe *recipe)
{
    return rdx_fail(REDUX_ERROR_EMPTY, "%s has no value without terms", rdx_recipe_name(recipe).text);
}

/* Without terms there is nothing to round, and the usual path serves. */
static bool is_exact(const struct rdx_problem *problem)
{
    return problem->recipe.flags & REDUX_EXACT && problem->n > 0;
}

RDX_INLINE redux_status run_pass(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                                 enum rdx_place place, struct rdx_state *state, struct rdx_trace *trace)
{
    if (place != RDX_ON_CPU && problem->n > 0) {
        const redux_status status = rdx_cuda_array(problem, arrays, inputs, state, trace);
        if (!rdx_cpu_may_stand_in(place, status))
            return status;
    }
    const redux_status status = rdx_before_host(&problem->options, arrays, inputs);
    if (status == REDUX_OK)
        rdx_cpu_array(problem, state, trace);
    return status;
}

/* It is too rare to be worth tuning, and has the fixed order under any variant, as it does within a kernel.
 */
static struct rdx_problem later_pass(const struct rdx_problem *first, enum rdx_pass pass)
{
    struct rdx_problem later = *first;
    later.recipe = rdx_range_recipe(&first->recipe, pass);
    later.options.variant = NULL;
    later.options.block = 256;
    return later;
}

/* The drop-in has its own answer to doubt, wherever the host can read the data. */
__attribute__((noinline)) static redux_status run_later_pass(const struct rdx_problem *problem,
                                                             enum rdx_pass pass, struct rdx_array *arrays,
                                                             unsigned inputs, enum rdx_place place,
                                                             bool on_gpu, struct rdx_states *states)
{
    if (!on_gpu && (problem->options.flags & RDX_IN_CALLERS_MODE ||
                    !(rdx_fpenv_get().flags & rdx_range_exception(pass))))
        return REDUX_OK;
    const struct rdx_problem later = later_pass(problem, pass);
    struct rdx_trace unwanted;
    states->made |= 1U << pass;
    return run_pass(&later, arrays, inputs, place, &states->after[pass], &unwanted);
}

redux_status rdx_reduce_states(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                               enum rdx_place place, struct rdx_states *states, struct rdx_trace *trace)
{
    struct rdx_state *first = &states->after[RDX_PASS_FIRST];
    const redux_status status = run_pass(problem, arrays, inputs, place, first, trace);
    const enum rdx_pass pass = status == REDUX_OK ? rdx_range_doubt(&problem->recipe, first) : RDX_PASS_FIRST;
    states->made = 0;
    return pass == RDX_PASS_FIRST
               ? status
               : run_later_pass(problem, pass, arrays, inputs, place, trace->on_gpu, states);
}

static void finish_states(const struct rdx_problem *problem, const struct rdx_states *states, void *value)
{
    const struct rdx_state *first = &states->after[RDX_PASS_FIRST];
    rdx_finish(&problem->recipe, first, problem->n, value);
    const enum rdx_pass pass = states->made ? rdx_range_doubt(&problem->recipe, first) : RDX_PASS_FIRST;
    if (states->made >> pass & 1) {
        const struct rdx_recipe later = rdx_range_recipe(&problem->recipe, pass);
        rdx_finish(&later, &states->after[pass], problem->n, value);
    }
}

redux_status rdx_reduce_finish(const struct rdx_problem *problem, const struct rdx_states *states,
                               struct rdx_array *result, bool from_gpu)
{
    const struct rdx_recipe *recipe = &problem->recipe;
    const struct rdx_state *state = &states->after[RDX_PASS_FIRST];
    char value[RDX_MAX_RESULT_SIZE];
    const bool empty =
        problem->n == 0 || (rdx_gives_position(recipe) && state->word[1].u64 == RDX_NO_POSITION);
    if (empty && problem->options.empty)
        memcpy(value, problem->options.empty, rdx_result_size(recipe));
    else if (empty && !rdx_has_identity(recipe))
        return no_terms(recipe);
    else
        finish_states(problem, states, value);
    return rdx_deliver(&problem->options, result, value, from_gpu);
}

/* arrays[inputs] is the result. */
static redux_status reduce_blocking(const struct rdx_problem *problem, struct rdx_array *arrays,
                                    unsigned inputs, struct rdx_trace *trace)
{
    const struct rdx_wish wish = {.device = problem->options.device};
    enum rdx_place place;
    struct rdx_states states;
    redux_status status = rdx_place(&wish, arrays, inputs, &place);
    if (status != REDUX_OK)
        return status;
    if (is_exact(problem))
        return rdx_exact_reduce(problem, arrays, inputs, place, trace);
    status = rdx_reduce_states(problem, arrays, inputs, place, &states, trace);
    return status != REDUX_OK ? status : rdx_reduce_finish(problem, &states, &arrays[inputs], trace->on_gpu);
}

static redux_status reduce_async(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                                 struct rdx_trace *trace)
{
    const struct rdx_wish wish = {.device = problem->options.device, .async = true};
    enum rdx_place place;
    if (problem->n == 0 && !problem->options.empty && !rdx_has_identity(&problem->recipe))
        return no_terms(&problem->recipe);
    arrays[inputs + 1] = rdx_status_array(&problem->options);
    const redux_status status = rdx_place(&wish, arrays, inputs + 2, &place);
    if (status == REDUX_OK && is_exact(problem))
        return rdx_exact_cuda_array_async(problem, arrays, inputs, trace);
    return status != REDUX_OK ? status : rdx_cuda_array_async(problem, arrays, inputs, trace);
}

/* Not inline, so that a quick call does not pay for its frame. */
__attribute__((noinline)) static redux_status plan_and_reduce(redux_op op, redux_type type, const void *x,
                                                              size_t n, void *result,
                                                              const redux_options *options)
{
    RDX_KEEP_ERRNO;
    struct rdx_problem problem;
    redux_status status = rdx_problem_init(&problem, op, type, options);
    if (status != REDUX_OK || (status = rdx_problem_set_input(&problem, x, n)) != REDUX_OK)
        return status;
    if (!result)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "result is NULL");

    struct rdx_array arrays[4];
    const unsigned inputs = rdx_problem_arrays(&problem, arrays);
    arrays[inputs] = rdx_output_array("result", result, rdx_result_size(&problem.recipe));

    struct rdx_trace trace = {0};
    const bool sets_mode = !(problem.options.flags & RDX_IN_CALLERS_MODE) || is_exact(&problem);
    const rdx_fpmode mode = sets_mode ? rdx_fpmode_enter() : (rdx_fpmode){0};
    if (problem.options.flags & REDUX_ASYNC)
        status = reduce_async(&problem, arrays, inputs, &trace);
    else
        status = reduce_blocking(&problem, arrays, inputs, &trace);
    if (sets_mode)
        rdx_fpmode_leave(mode);
    if (status == REDUX_OK && rdx_env()->log)
        rdx_log(rdx_recipe_name(&problem.recipe).text, n, &trace);
    return status;
}

redux_status redux_reduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                          const redux_options *options)
{
    return rdx_cpu_quick(op, type, x, n, result, options) ? REDUX_OK
                                                          : plan_and_reduce(op, type, x, n, result, options);
}
