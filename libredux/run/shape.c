#include "config.h"

#include "base/env.h"
#include "base/fpenv.h"
#include "base/keep_errno.h"
#include "base/status.h"
#include "model/range.h"
#include "shape.h"

#include <stdio.h>

static redux_status check_disjoint(const struct rdx_work *work)
{
    const struct rdx_array *end = work->arrays + work->count;
    for (const struct rdx_array *out = work->arrays; out < end; out++)
        for (const struct rdx_array *other = work->arrays; other < end && out->access & REDUX_WRITES; other++)
            if (other != out &&
                RDX_MAX(out->start, other->start) < RDX_MIN(rdx_array_end(out), rdx_array_end(other)))
                return rdx_fail(REDUX_ERROR_ARGUMENT, "%s overlaps %s", out->name, other->name);
    return REDUX_OK;
}

/* Looking at each result would slow short segments, so the exception flags say whether any could be suspect.
 */
static redux_status run_passes(const struct rdx_work *outer, struct rdx_record *record)
{
    const struct rdx_work *work = outer->context;
    const struct rdx_recipe first = work->problem->recipe;
    const struct rdx_fpenv before = rdx_fpenv_get();
    rdx_fpenv_set((struct rdx_fpenv){before.control, before.flags & ~(uint32_t)(FE_OVERFLOW | FE_UNDERFLOW)});
    redux_status status = work->cpu(work, record);
    const uint32_t raised = rdx_fpenv_get().flags;
    for (enum rdx_pass pass = RDX_PASS_HUGE; pass < RDX_PASSES && status == REDUX_OK; pass++) {
        if (!(raised & rdx_range_exception(pass)) || !rdx_range_needs(&first, pass))
            continue;
        work->problem->recipe = rdx_range_recipe(&first, pass);
        status = work->cpu(work, record);
        work->problem->recipe = first;
    }
    rdx_fpenv_set((struct rdx_fpenv){before.control, before.flags | raised});
    return status;
}

static redux_status run_kernels(const struct rdx_work *outer, const struct rdx_queue *queue,
                                struct rdx_record *record)
{
    const struct rdx_work *work = outer->context;
    return work->gpu(work, queue, record);
}

static redux_status run(const struct rdx_work *work, bool may_repeat)
{
    RDX_KEEP_ERRNO;
    struct rdx_record record;
    redux_status status = check_disjoint(work);
    if (status != REDUX_OK)
        return status;
    const rdx_fpmode mode = rdx_fpmode_enter();
    struct rdx_work inner = *work;
    const struct rdx_work in_passes = {work->name, work->problem, work->arrays, work->count,
                                       false,      run_passes,    run_kernels,  &inner};
    status = rdx_dispatch(may_repeat ? &in_passes : work, &record);
    rdx_fpmode_leave(mode);
    if (status == REDUX_OK && rdx_env()->log) {
        char name[2 * sizeof(struct rdx_name)];
        snprintf(name, sizeof name, "%s.%s", rdx_recipe_name(&work->problem->recipe).text, work->name);
        rdx_log(name, work->problem->n, &record);
    }
    return status;
}

redux_status rdx_run_shape(const struct rdx_work *work)
{
    return run(work, rdx_range_needs(&work->problem->recipe, RDX_PASS_HUGE));
}

redux_status rdx_run_shape_once(const struct rdx_work *work)
{
    return run(work, false);
}
