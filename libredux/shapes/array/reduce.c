/* redux_reduce: the reduction of a whole array. */
#include "config.h"

#include "base/env.h"
#include "base/fpenv.h"
#include "base/keep_errno.h"
#include "base/status.h"
#include "cpu.h"
#include "exact/array.h"
#include "gpu.h"
#include "model/range.h"
#include "model/scalar.h"
#include "quick.h"
#include "reduce.h"
#include "run/resident.h"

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

static redux_status on_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    rdx_cpu_array(work->problem, work->context, record);
    return REDUX_OK;
}

static redux_status run_pass(struct rdx_problem *problem, struct rdx_state *state, struct rdx_record *record)
{
    struct rdx_array arrays[2];
    const struct rdx_work work = {NULL, problem, arrays,        rdx_problem_arrays(problem, arrays),
                                  true, on_cpu,  rdx_array_gpu, state};
    return rdx_dispatch(&work, record);
}

/* A later pass is too rare to be worth tuning, and has the fixed order under any variant, as it does within a
 * kernel. The shims of preload/ call the original routine instead, wherever the host can read the data. */
__attribute__((noinline)) static redux_status
run_later_pass(const struct rdx_problem *problem, enum rdx_pass pass, bool on_gpu, struct rdx_states *states)
{
    if (!on_gpu && (problem->options.flags & RDX_IN_CALLERS_MODE ||
                    !(rdx_fpenv_get().flags & rdx_range_exception(pass))))
        return REDUX_OK;
    struct rdx_problem later = *problem;
    struct rdx_record unwanted;
    later.recipe = rdx_range_recipe(&problem->recipe, pass);
    later.options.variant = NULL;
    later.options.block = 256;
    states->made |= 1U << pass;
    return run_pass(&later, &states->after[pass], &unwanted);
}

redux_status rdx_reduce_states(struct rdx_problem *problem, struct rdx_states *states,
                               struct rdx_record *record)
{
    struct rdx_state *first = &states->after[RDX_PASS_FIRST];
    const redux_status status = run_pass(problem, first, record);
    const enum rdx_pass pass =
        status == REDUX_OK ? rdx_range_next_pass(&problem->recipe, first) : RDX_PASS_FIRST;
    states->made = 0;
    return pass == RDX_PASS_FIRST ? status : run_later_pass(problem, pass, record->on_gpu, states);
}

static void finish_states(const struct rdx_problem *problem, const struct rdx_states *states, void *value)
{
    const struct rdx_state *first = &states->after[RDX_PASS_FIRST];
    rdx_finish(&problem->recipe, first, problem->n, value);
    const enum rdx_pass pass = states->made ? rdx_range_next_pass(&problem->recipe, first) : RDX_PASS_FIRST;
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

static redux_status reduce_blocking(struct rdx_problem *problem, struct rdx_array *result,
                                    struct rdx_record *record)
{
    struct rdx_states states;
    if (is_exact(problem))
        return rdx_exact_reduce(problem, result, record);
    const redux_status status = rdx_reduce_states(problem, &states, record);
    return status != REDUX_OK ? status : rdx_reduce_finish(problem, &states, result, record->on_gpu);
}

static redux_status reduce_async(struct rdx_problem *problem, const struct rdx_array *result,
                                 struct rdx_record *record)
{
    struct rdx_array arrays[4];
    const unsigned inputs = rdx_problem_arrays(problem, arrays);
    if (problem->n == 0 && !problem->options.empty && !rdx_has_identity(&problem->recipe))
        return no_terms(&problem->recipe);
    arrays[inputs] = *result;
    arrays[inputs + 1] = rdx_status_array(&problem->options);
    if (result->start % rdx_alignment(problem->recipe.result) != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the result of an asynchronous call must be aligned");
    const struct rdx_work work = {NULL, problem, arrays, inputs + 2,
                                  .gpu = is_exact(problem) ? rdx_exact_array_gpu_async : rdx_array_gpu_async};
    return rdx_dispatch(&work, record);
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

    struct rdx_array output = rdx_output_array("result", result, rdx_result_size(&problem.recipe));
    struct rdx_record record;
    const bool sets_mode = !(problem.options.flags & RDX_IN_CALLERS_MODE) || is_exact(&problem);
    const rdx_fpmode mode = sets_mode ? rdx_fpmode_enter() : (rdx_fpmode){0};
    if (problem.options.flags & REDUX_ASYNC)
        status = reduce_async(&problem, &output, &record);
    else
        status = reduce_blocking(&problem, &output, &record);
    if (sets_mode)
        rdx_fpmode_leave(mode);
    if (status == REDUX_OK && rdx_env()->log)
        rdx_log(rdx_recipe_name(&problem.recipe).text, n, &record);
    return status;
}

redux_status redux_reduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                          const redux_options *options)
{
    return !rdx_any_resident() && rdx_cpu_quick(op, type, x, n, result, options)
               ? REDUX_OK
               : plan_and_reduce(op, type, x, n, result, options);
}
