/* From a caller's shape and strides to the two nests of axes.h. */
#include "config.h"

#include "axes.h"
#include "base/status.h"

/* Counts and spans stay below this, so that sums and doubles of them cannot overflow. */
#define LIMIT (PTRDIFF_MAX / 4)

static redux_status check_call(const struct rdx_axes_call *call, const redux_options *options)
{
    if (call->rank > REDUX_MAX_RANK)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the rank is %u, above the limit of %d", call->rank,
                        REDUX_MAX_RANK);
    if (call->rank > 0 && !call->shape)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "shape is NULL");
    if (call->axes >> call->rank != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the set of axes %#x names one that an array of rank %u lacks",
                        call->axes, call->rank);
    if (options->stride != 0 || options->y_stride != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "options.stride and options.y_stride do not apply to axes");
    size_t product = RDX_MAX_RESULT_SIZE;
    for (unsigned d = 0; d < call->rank; d++)
        if (__builtin_mul_overflow(product, RDX_MAX(call->shape[d], 1), &product) || product > LIMIT)
            return rdx_fail(REDUX_ERROR_ARGUMENT, "the shape has too many elements");
    return REDUX_OK;
}

/* Sets the steps of a dense row-major array over the set `among` of the axes. */
static void set_dense_steps(struct rdx_dimension *axis, unsigned rank, unsigned among, unsigned array,
                            size_t size)
{
    for (unsigned d = rank; d-- > 0;) {
        if (among & REDUX_AXIS(d)) {
            axis[d].step[array] = (ptrdiff_t)size;
            size *= axis[d].extent;
        }
    }
}

static redux_status set_input_steps(struct rdx_dimension *axis, unsigned rank, unsigned array, const void *at,
                                    const ptrdiff_t *strides, unsigned size)
{
    const char *name = array == RDX_X ? "x" : "options.y";
    ptrdiff_t span = 0, reach;
    if (!at)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s is NULL, but the shape is not empty", name);
    if (!strides)
        set_dense_steps(axis, rank, ~0U, array, size);
    for (unsigned d = 0; d < rank && strides; d++) {
        if (axis[d].extent == 1 || strides[d] == REDUX_BROADCAST)
            continue;
        if (__builtin_mul_overflow(strides[d], size, &axis[d].step[array]) ||
            __builtin_mul_overflow(axis[d].step[array], axis[d].extent, &reach) || reach < -LIMIT ||
            reach > LIMIT || (span += reach < 0 ? -reach : reach) > LIMIT)
            return rdx_fail(REDUX_ERROR_ARGUMENT, "%s does not fit in memory with stride %td on axis %u",
                            name, strides[d], d);
    }
    return REDUX_OK;
}

/* The loops of a set of axes, the last axis innermost. */
static struct rdx_nest nest_of(const struct rdx_dimension *axis, unsigned rank, unsigned among)
{
    struct rdx_nest nest = {.count = 1};
    for (unsigned d = rank; d-- > 0;) {
        if (among & REDUX_AXIS(d) && axis[d].extent != 1) {
            nest.loop[nest.depth++] = axis[d];
            nest.count *= axis[d].extent;
        }
    }
    if (nest.depth == 0 || nest.count == 0)
        return (struct rdx_nest){.depth = 1, .count = nest.count, .loop = {{.extent = nest.count}}};
    return nest;
}

static void sort_by_stride(struct rdx_nest *nest)
{
    for (unsigned next = 1; next < nest->depth; next++) {
        const struct rdx_dimension moving = nest->loop[next];
        unsigned d = next;
        for (; d > 0 && rdx_stride_length(&nest->loop[d - 1]) > rdx_stride_length(&moving); d--)
            nest->loop[d] = nest->loop[d - 1];
        nest->loop[d] = moving;
    }
}

static void merge_neighbours(struct rdx_nest *nest)
{
    struct rdx_dimension *last = nest->loop;
    for (const struct rdx_dimension *next = last + 1; next < nest->loop + nest->depth; next++) {
        if (rdx_continues(last, next) && next->step[RDX_OUT] == last->step[RDX_OUT] * (ptrdiff_t)last->extent)
            last->extent *= next->extent;
        else
            *++last = *next;
    }
    nest->depth = (unsigned)(last - nest->loop) + 1;
}

static bool has_no_order(const struct rdx_recipe *recipe)
{
    const enum rdx_fold_kind kind = recipe->fold->kind;
    return recipe->flags & REDUX_EXACT || kind == RDX_FOLD_MIN || kind == RDX_FOLD_MAX ||
           kind == RDX_FOLD_MINMAX || (rdx_is_integer(recipe->fold->term) && !rdx_gives_position(recipe));
}

static redux_status check_result(const struct rdx_axes *axes)
{
    const struct rdx_recipe *recipe = &axes->problem.recipe;
    if (axes->outputs.count == 0)
        return REDUX_OK;
    const redux_status status = rdx_check_array("result", axes->result, 1, rdx_alignment(recipe->result));
    if (status == REDUX_OK && axes->terms.count == 0 && !axes->problem.options.empty &&
        !rdx_has_identity(recipe))
        return rdx_fail(REDUX_ERROR_EMPTY, "%s has no value along an empty axis",
                        rdx_recipe_name(recipe).text);
    return status;
}

redux_status rdx_axes_set_arrays(struct rdx_axes *axes, const struct rdx_axes_call *call)
{
    struct rdx_problem *problem = &axes->problem;
    const unsigned size = rdx_types[problem->recipe.element].size, rank = call->rank;
    const void *y = rdx_reads_y(&problem->recipe) ? problem->options.y : NULL;
    struct rdx_dimension axis[REDUX_MAX_RANK] = {0};
    redux_status status = check_call(call, &problem->options);
    if (status != REDUX_OK)
        return status;
    problem->n = 1;
    for (unsigned d = 0; d < rank; d++)
        problem->n *= axis[d].extent = call->shape[d];
    if (problem->n > 0)
        status = set_input_steps(axis, rank, RDX_X, call->x, call->strides, size);
    if (problem->n > 0 && status == REDUX_OK && rdx_reads_y(&problem->recipe))
        status = set_input_steps(axis, rank, RDX_Y, y, call->y_strides, size);
    if (status != REDUX_OK)
        return status;
    set_dense_steps(axis, rank, ~call->axes, RDX_OUT, rdx_result_size(&problem->recipe));

    axes->terms = nest_of(axis, rank, call->axes);
    axes->outputs = nest_of(axis, rank, ~call->axes);
    sort_by_stride(&axes->outputs);
    if (has_no_order(&problem->recipe))
        sort_by_stride(&axes->terms);
    merge_neighbours(&axes->terms);
    merge_neighbours(&axes->outputs);
    problem->x = (struct rdx_operand){call->x, axes->terms.loop->step[RDX_X]};
    problem->y = (struct rdx_operand){y, axes->terms.loop->step[RDX_Y]};
    axes->result = call->result;
    return check_result(axes);
}

static void stretch(struct rdx_array *span, const struct rdx_nest *nest, unsigned array)
{
    for (const struct rdx_dimension *loop = nest->loop; loop < nest->loop + nest->depth; loop++) {
        const ptrdiff_t last = loop->step[array] * (ptrdiff_t)(loop->extent - 1);
        span->start += (uintptr_t)RDX_MIN(last, 0);
        span->bytes += (size_t)(last < 0 ? -last : last);
    }
}

static struct rdx_array input_span(const struct rdx_axes *axes, unsigned array, const char *name,
                                   const char *at)
{
    struct rdx_array span = {.name = name, .start = (uintptr_t)at, .access = REDUX_READS};
    if (at && axes->problem.n > 0) {
        span.bytes = rdx_types[axes->problem.recipe.element].size;
        stretch(&span, &axes->terms, array);
        stretch(&span, &axes->outputs, array);
    }
    return span;
}

void rdx_axes_arrays(const struct rdx_axes *axes, struct rdx_array arrays[RDX_STEPPED])
{
    const struct rdx_problem *problem = &axes->problem;
    arrays[RDX_X] = input_span(axes, RDX_X, "x", problem->x.at);
    arrays[RDX_Y] = input_span(axes, RDX_Y, "options.y", problem->y.at);
    arrays[RDX_OUT] =
        rdx_output_array("result", axes->result, axes->outputs.count * rdx_result_size(&problem->recipe));
}
