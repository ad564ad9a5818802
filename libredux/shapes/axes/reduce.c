/* redux_reduce_axes. */
#include "config.h"

#include "base/status.h"
#include "cpu.h"
#include "exact/groups.h"
#include "gpu.h"
#include "run/shape.h"

static redux_status on_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    return rdx_axes_cpu(work->context, record);
}

static redux_status on_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                           struct rdx_record *record)
{
    struct rdx_axes moved = *(const struct rdx_axes *)work->context;
    const struct rdx_array *arrays = work->arrays, *word = &arrays[RDX_STEPPED];
    moved.problem.x = rdx_gpu_operand(moved.problem.x, &arrays[RDX_X]);
    moved.problem.y = rdx_gpu_operand(moved.problem.y, &arrays[RDX_Y]);
    moved.result = rdx_pointer(rdx_gpu_address(&arrays[RDX_OUT]));
    const redux_status status = rdx_axes_gpu(&moved, queue, record);
    if (status != REDUX_OK || word->bytes == 0)
        return status;
    return rdx_queue_zero(queue, rdx_gpu_address(word), word->bytes); /* REDUX_OK */
}

static void append(struct rdx_walk *walk, const struct rdx_nest *nest, unsigned first, unsigned second)
{
    for (const struct rdx_dimension *loop = nest->loop; loop < nest->loop + nest->depth; loop++)
        walk->loop[walk->depth++] =
            (struct rdx_walk_loop){loop->extent, {loop->step[first], loop->step[second]}};
}

/* Numbering each output's terms in turn makes them segments of one length. */
static redux_status run_exactly(const struct rdx_work *work)
{
    static const struct rdx_array none;
    const struct rdx_axes *axes = work->context;
    struct rdx_groups groups = {.problem = work->problem,
                                .grouping = RDX_GROUP_BY_LENGTH,
                                .elements = axes->terms.count * axes->outputs.count,
                                .outputs = axes->outputs.count,
                                .length = axes->terms.count,
                                .x = &work->arrays[RDX_X],
                                .y = &work->arrays[RDX_Y],
                                .indices = &none,
                                .results = &work->arrays[RDX_OUT],
                                .status = work->count > RDX_STEPPED ? &work->arrays[RDX_STEPPED] : &none};
    append(&groups.element_walk, &axes->terms, RDX_X, RDX_Y);
    append(&groups.element_walk, &axes->outputs, RDX_X, RDX_Y);
    append(&groups.output_walk, &axes->outputs, RDX_OUT, RDX_OUT);
    return rdx_exact_run_groups(work, &groups);
}

redux_status redux_reduce_axes(redux_op op, redux_type type, const void *x, unsigned rank,
                               const size_t *shape, const ptrdiff_t *strides, const ptrdiff_t *y_strides,
                               unsigned axes, void *result, const redux_options *options)
{
    const struct rdx_axes_call call = {x, rank, shape, strides, y_strides, axes, result};
    struct rdx_axes checked;
    redux_status status = rdx_problem_init(&checked.problem, op, type, options);
    if (status != REDUX_OK || (status = rdx_axes_set_arrays(&checked, &call)) != REDUX_OK)
        return status;

    struct rdx_array arrays[RDX_STEPPED + 1];
    const bool async = checked.problem.options.flags & REDUX_ASYNC;
    rdx_axes_arrays(&checked, arrays);
    arrays[RDX_STEPPED] = rdx_status_array(&checked.problem.options);
    const struct rdx_work work = {.name = "axes",
                                  .problem = &checked.problem,
                                  .arrays = arrays,
                                  .count = RDX_STEPPED + async,
                                  .cpu = on_cpu,
                                  .gpu = on_gpu,
                                  .context = &checked};
    return (checked.problem.recipe.flags & REDUX_EXACT ? run_exactly : rdx_run_shape)(&work);
}
