#include "config.h"

#include "groups.h"

#include <inttypes.h>

redux_status rdx_groups_bad_indices(const struct rdx_groups *groups)
{
    return rdx_fail(REDUX_ERROR_DATA, "the %s decrease, are negative, or are not all below %" PRIu64,
                    groups->indices->name, groups->index_bound);
}

redux_status rdx_exact_run_groups(const struct rdx_work *work, struct rdx_groups *groups)
{
    struct rdx_work exact = *work;
    exact.cpu = rdx_exact_groups_cpu;
    exact.gpu = rdx_exact_groups_gpu;
    exact.context = groups;
    groups->shape = work->problem->recipe.fold->kind == RDX_FOLD_PAIR ? work : NULL;
    return rdx_run_shape(&exact);
}

struct rdx_groups rdx_flat_groups(const struct rdx_problem *problem, enum rdx_grouping grouping,
                                  uint64_t outputs)
{
    return (struct rdx_groups){.problem = problem,
                               .grouping = grouping,
                               .elements = problem->n,
                               .outputs = outputs,
                               .element_walk = {1, {{problem->n, {problem->x.step, problem->y.step}}}},
                               .output_walk = {1, {{outputs, {(int64_t)rdx_result_size(&problem->recipe)}}}}};
}
