#include "config.h"

#include "cpu/fpenv.h"
#include "cuda/copy.h"
#include "env.h"
#include "keep_errno.h"
#include "range.h"
#include "region.h"
#include "shape.h"

#include <stdio.h>

static redux_status check_disjoint(const struct rdx_shape *shape)
{
    const struct rdx_array *end = shape->arrays + shape->count;
    for (const struct rdx_array *out = shape->arrays; out < end; out++)
        for (const struct rdx_array *other = shape->arrays; other < end && out->access & REDUX_WRITES;
             other++)
            if (other != out &&
                RDX_MAX(out->start, other->start) < RDX_MIN(rdx_array_end(out), rdx_array_end(other)))
                return rdx_fail(REDUX_ERROR_ARGUMENT, "%s overlaps %s", out->name, other->name);
    return REDUX_OK;
}

static redux_status run_with_copies(const struct rdx_shape *shape, const struct rdx_queue *queue,
                                    struct rdx_trace *trace)
{
    struct rdx_copies copies;
    redux_status status = rdx_copy_in(queue, shape->arrays, shape->count, &copies);
    if (status == REDUX_OK && (status = shape->gpu(shape, queue, trace)) == REDUX_OK)
        status = rdx_copy_out(queue, shape->arrays, shape->count, &copies);
    rdx_copies_free(queue, &copies);
    return status;
}

static redux_status run_on_gpu(const struct rdx_shape *shape, bool async, struct rdx_trace *trace)
{
    struct rdx_queue queue;
    redux_status status =
        rdx_queue_open(&queue, shape->problem->options.stream, async, shape->arrays, shape->count);
    if (status != REDUX_OK)
        return status;
    if (!async)
        status = run_with_copies(shape, &queue, trace);
    else if ((status = rdx_map_pinned(shape->arrays, shape->count)) == REDUX_OK)
        status = shape->gpu(shape, &queue, trace);
    rdx_queue_close(&queue);
    return status;
}

/* Looking at each result would slow short segments, so the exception flags say whether any could be in doubt.
 */
static redux_status run_passes(const struct rdx_shape *shape, struct rdx_trace *trace)
{
    const struct rdx_recipe first = shape->problem->recipe;
    const struct rdx_fpenv before = rdx_fpenv_get();
    rdx_fpenv_set((struct rdx_fpenv){before.control, before.flags & ~(uint32_t)(FE_OVERFLOW | FE_UNDERFLOW)});
    redux_status status = shape->cpu(shape, trace);
    const uint32_t raised = rdx_fpenv_get().flags;
    for (enum rdx_pass pass = RDX_PASS_HUGE; pass < RDX_PASSES && status == REDUX_OK; pass++) {
        if (!(raised & rdx_range_exception(pass)) || !rdx_range_needs(&first, pass))
            continue;
        shape->problem->recipe = rdx_range_recipe(&first, pass);
        status = shape->cpu(shape, trace);
        shape->problem->recipe = first;
    }
    rdx_fpenv_set((struct rdx_fpenv){before.control, before.flags | raised});
    return status;
}

static redux_status run_on_cpu(const struct rdx_shape *shape, struct rdx_trace *trace)
{
    return (rdx_range_needs(&shape->problem->recipe, RDX_PASS_HUGE) ? run_passes : shape->cpu)(shape, trace);
}

static redux_status execute(const struct rdx_shape *shape, struct rdx_trace *trace)
{
    const redux_options *options = &shape->problem->options;
    const struct rdx_wish wish = {.device = options->device, .async = options->flags & REDUX_ASYNC};
    enum rdx_place place;
    redux_status status = rdx_place(&wish, shape->arrays, shape->count, &place);
    if (status != REDUX_OK)
        return status;
    if (place != RDX_ON_CPU) {
        status = run_on_gpu(shape, wish.async, trace);
        if (!rdx_cpu_may_stand_in(place, status))
            return status;
    }
    *trace = (struct rdx_trace){0};
    if ((status = rdx_before_host(options, shape->arrays, shape->count)) != REDUX_OK ||
        (status = run_on_cpu(shape, trace)) != REDUX_OK)
        return status;
    return rdx_region_after_host(shape->arrays, shape->count);
}

redux_status rdx_shape_run(const struct rdx_shape *shape)
{
    RDX_KEEP_ERRNO;
    struct rdx_trace trace = {0};
    redux_status status = check_disjoint(shape);
    if (status != REDUX_OK)
        return status;
    const rdx_fpmode mode = rdx_fpmode_enter();
    status = execute(shape, &trace);
    rdx_fpmode_leave(mode);
    if (status == REDUX_OK && rdx_env()->log) {
        char name[2 * sizeof(struct rdx_name)];
        snprintf(name, sizeof name, "%s.%s", rdx_recipe_name(&shape->problem->recipe).text, shape->name);
        rdx_log(name, shape->problem->n, &trace);
    }
    return status;
}
