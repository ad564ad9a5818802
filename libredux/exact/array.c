#include "config.h"

#include "array.h"
#include "base/fpenv.h"
#include "base/status.h"
#include "cpu.h"
#include "round.h"

#include <string.h>

static redux_status on_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    const struct rdx_problem *problem = work->problem;
    struct rdx_exact_total *total = work->context;
    struct rdx_source source;
    const struct rdx_fpenv before = rdx_fpenv_get(); /* splitting terms raises exceptions that mean nothing */
    memset(total, 0, sizeof *total);
    rdx_source_init(&source, &problem->recipe, problem->x, problem->y);
    record->threads = rdx_exact_cpu_parallel(&source, 0, problem->n, problem->options.threads, total);
    rdx_fpenv_set(before);
    return REDUX_OK;
}

redux_status rdx_exact_array(struct rdx_problem *problem, struct rdx_exact_total *total,
                             struct rdx_record *record)
{
    struct rdx_array arrays[2];
    const struct rdx_work work = {
        NULL, problem, arrays, rdx_problem_arrays(problem, arrays), true, on_cpu, rdx_exact_array_gpu, total};
    return rdx_dispatch(&work, record);
}

redux_status rdx_exact_reduce(struct rdx_problem *problem, struct rdx_array *result,
                              struct rdx_record *record)
{
    struct rdx_exact_total total;
    char value[RDX_MAX_RESULT_SIZE];
    const redux_status status = rdx_exact_array(problem, &total, record);
    if (status != REDUX_OK)
        return status;
    rdx_exact_round_total(&total, problem->recipe.flags, problem->recipe.result, value);
    return rdx_deliver(&problem->options, result, value, record->on_gpu);
}

redux_status rdx_exact_recipe(const struct rdx_recipe *recipe, struct rdx_recipe *exact)
{
    const redux_status status =
        rdx_recipe_make(exact, recipe->op, recipe->element, recipe->map, recipe->flags | REDUX_EXACT);
    if (status == REDUX_OK && !(exact->flags & REDUX_EXACT))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "%s is not a float sum", rdx_recipe_name(recipe).text);
    return status;
}
