/* redux_reduce_partials: a variant's first launch, with each block finishing its own result. */
#include "config.h"

#include "run/copy.h"
#include "run/shape.h"
#include "variants.h"

enum { X, Y, PARTIALS, STATUS, ARRAYS };

static redux_status run_on_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                               struct rdx_record *record)
{
    const struct rdx_problem *problem = work->problem;
    const struct rdx_array *arrays = work->arrays, *word = &arrays[STATUS];
    const struct rdx_variant_pass pass = {.x = rdx_gpu_operand(problem->x, &arrays[X]),
                                          .y = rdx_gpu_operand(problem->y, &arrays[Y]),
                                          .n = problem->n,
                                          .result = rdx_gpu_address(&arrays[PARTIALS])};
    const struct rdx_variant_shape *launch = work->context;
    const redux_status status = rdx_variant_launch(queue, problem, *launch, pass, 0, record);
    if (status != REDUX_OK || word->bytes == 0)
        return status;
    return rdx_queue_zero(queue, rdx_gpu_address(word), word->bytes); /* REDUX_OK */
}

static redux_status check(const struct rdx_problem *problem, const void *partials, size_t blocks)
{
    const redux_options *options = &problem->options;
    if (problem->recipe.flags & REDUX_EXACT)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the variants have no exact partials");
    if (options->device == REDUX_DEVICE_CPU)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the variants run only on the GPU");
    if (blocks == 0 || blocks > INT32_MAX)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "a launch cannot have %zu blocks", blocks);
    if (options->grid && options->grid != blocks)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.grid is %u, but there are %zu partials", options->grid,
                        blocks);
    return rdx_check_array("partials", partials, blocks, rdx_alignment(problem->recipe.result));
}

redux_status redux_reduce_partials(redux_op op, redux_type type, const void *x, size_t n, void *partials,
                                   size_t blocks, const redux_options *options)
{
    struct rdx_problem problem;
    struct rdx_variant_shape launch;
    redux_status status = rdx_problem_init_inexact(&problem, op, type, options);
    if (status != REDUX_OK || (status = rdx_problem_set_input(&problem, x, n)) != REDUX_OK ||
        (status = check(&problem, partials, blocks)) != REDUX_OK)
        return status;
    problem.options.grid = (unsigned)blocks;
    problem.options.device = REDUX_DEVICE_GPU;
    if ((status = rdx_variant_shape(&problem.options, n, &launch)) != REDUX_OK)
        return status;

    struct rdx_array arrays[ARRAYS] = {
        [PARTIALS] = rdx_output_array("partials", partials, blocks * rdx_result_size(&problem.recipe))};
    rdx_problem_arrays(&problem, arrays);
    arrays[STATUS] = rdx_status_array(&problem.options);
    return rdx_run_shape(&(struct rdx_work){.name = "partials",
                                            .problem = &problem,
                                            .arrays = arrays,
                                            .count = ARRAYS,
                                            .gpu = run_on_gpu,
                                            .context = &launch});
}
