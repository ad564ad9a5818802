/* redux_reduce_axes. */
#include "config.h"

#include "cpu.h"
#include "exact/groups.h"
#include "gpu.h"
#include "shape.h"
#include "status.h"

static redux_status on_cpu(const struct rdx_shape *shape, struct rdx_trace *trace)
{
    return rdx_axes_cpu(shape->context, trace);
}

static redux_status on_gpu(const struct rdx_shape *shape, const struct rdx_queue *queue,
                           struct rdx_trace *trace)
{
    struct rdx_axes moved = *(const struct rdx_axes *)shape->context;
    const struct rdx_array *arrays = shape->arrays, *word = &arrays[RDX_STEPPED];
    moved.problem.x = rdx_gpu_operand(moved.problem.x, &arrays[RDX_X]);
    moved.problem.y = rdx_gpu_operand(moved.problem.y, &arrays[RDX_Y]);
    moved.result = rdx_pointer(arrays[RDX_OUT].start + arrays[RDX_OUT].shift);
    const redux_status status = rdx_axes_gpu(&moved, queue, trace);
    if (status != REDUX_OK || !queue->async || word->bytes == 0)
        return status;
    return rdx_cuda_check(rdx_cu.fill_32(word->start + word->shift, REDUX_OK, 1, queue->stream),
                          "storing the status");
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
    if (async && arrays[RDX_STEPPED].start % sizeof(uint32_t) != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.status is not aligned");
    const struct rdx_shape work = {.name = "axes",
                                   .problem = &checked.problem,
                                   .arrays = arrays,
                                   .count = RDX_STEPPED + async,
                                   .cpu = on_cpu,
                                   .gpu = on_gpu,
                                   .context = &checked};
    return (checked.problem.recipe.flags & REDUX_EXACT ? rdx_exact_run_axes : rdx_shape_run)(&work);
}
