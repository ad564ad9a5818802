#include "config.h"

#include "array.h"
#include "cpu.h"
#include "round.h"
#include "status.h"

#include <string.h>

redux_status rdx_exact_array(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                             enum rdx_place place, struct rdx_exact_total *total, struct rdx_trace *trace)
{
    memset(total, 0, sizeof *total);
    if (place != RDX_ON_CPU && problem->n > 0) {
        const redux_status status = rdx_exact_cuda_array(problem, arrays, inputs, total, trace);
        if (!rdx_cpu_may_stand_in(place, status))
            return status;
        memset(total, 0, sizeof *total);
    }
    const redux_status status = rdx_before_host(&problem->options, arrays, inputs);
    if (status != REDUX_OK)
        return status;
    struct rdx_source source;
    rdx_source_init(&source, &problem->recipe, problem->x, problem->y);
    *trace = (struct rdx_trace){
        .threads = rdx_exact_cpu_parallel(&source, 0, problem->n, problem->options.threads, total)};
    return REDUX_OK;
}

redux_status rdx_exact_reduce(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                              enum rdx_place place, struct rdx_trace *trace)
{
    struct rdx_exact_total total;
    char value[RDX_MAX_RESULT_SIZE];
    const redux_status status = rdx_exact_array(problem, arrays, inputs, place, &total, trace);
    if (status != REDUX_OK)
        return status;
    rdx_exact_round_total(&total, problem->recipe.flags, problem->recipe.result, value);
    return rdx_deliver(&problem->options, &arrays[inputs], value, trace->on_gpu);
}

redux_status rdx_exact_recipe(const struct rdx_recipe *recipe, struct rdx_recipe *exact)
{
    const redux_status status =
        rdx_recipe_make(exact, recipe->op, recipe->element, recipe->map, recipe->flags | REDUX_EXACT);
    if (status == REDUX_OK && !(exact->flags & REDUX_EXACT))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "%s is not a float sum", rdx_recipe_name(recipe).text);
    return status;
}
