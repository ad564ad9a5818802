/* Each shape with many outputs, described as groups. */
#include "config.h"

#include "axes/axes.h"
#include "groups.h"
#include "keys/keyed.h"
#include "segments/segments.h"

#include <inttypes.h>

redux_status rdx_groups_bad_indices(const struct rdx_groups *groups)
{
    return rdx_fail(REDUX_ERROR_DATA, "the %s %sare negative, or are not all below %" PRIu64,
                    groups->indices->name, groups->grouping == RDX_GROUP_BY_KEYS ? "" : "decrease, ",
                    groups->index_bound);
}

static redux_status run(struct rdx_shape shape, const struct rdx_groups *groups)
{
    shape.cpu = rdx_exact_groups_cpu;
    shape.gpu = rdx_exact_groups_gpu;
    shape.context = groups;
    return rdx_shape_run(&shape);
}

/* Elements at the problem's strides, and dense results. */
static struct rdx_groups flat_groups(const struct rdx_problem *problem, enum rdx_grouping grouping,
                                     uint64_t outputs)
{
    return (struct rdx_groups){.problem = problem,
                               .grouping = grouping,
                               .elements = problem->n,
                               .outputs = outputs,
                               .element_walk = {1, {{problem->n, {problem->x.step, problem->y.step}}}},
                               .output_walk = {1, {{outputs, {(int64_t)rdx_result_size(&problem->recipe)}}}}};
}

redux_status rdx_exact_run_keys(const struct rdx_shape *shape)
{
    const struct rdx_keyed *keyed = shape->context;
    struct rdx_groups groups = flat_groups(shape->problem, RDX_GROUP_BY_KEYS, keyed->bins);
    groups.index_width = keyed->binning.key_size;
    groups.index_count = shape->problem->n;
    groups.index_bound = keyed->limit;
    groups.x = &shape->arrays[RDX_KEYED_X];
    groups.y = &shape->arrays[RDX_KEYED_Y];
    groups.indices = &shape->arrays[RDX_KEYED_KEYS];
    groups.results = &shape->arrays[RDX_KEYED_RESULTS];
    groups.status = &shape->arrays[RDX_KEYED_STATUS];
    return run(*shape, &groups);
}

redux_status rdx_exact_run_segments(const struct rdx_shape *shape)
{
    static const enum rdx_grouping groupings[] = {[RDX_BY_OFFSETS] = RDX_GROUP_BY_OFFSETS,
                                                  [RDX_BY_LENGTH] = RDX_GROUP_BY_LENGTH,
                                                  [RDX_BY_PARENTS] = RDX_GROUP_BY_PARENTS};
    const struct rdx_segments *segments = shape->context;
    struct rdx_groups groups = flat_groups(shape->problem, groupings[segments->cut], segments->count);
    groups.length = segments->length;
    groups.index_width = segments->indices.width;
    groups.index_count = segments->indices.total;
    groups.index_bound = segments->indices.bound;
    groups.x = &shape->arrays[RDX_SEGMENTS_X];
    groups.y = &shape->arrays[RDX_SEGMENTS_Y];
    groups.indices = &shape->arrays[RDX_SEGMENTS_INDICES];
    groups.results = &shape->arrays[RDX_SEGMENTS_RESULTS];
    groups.status = &shape->arrays[RDX_SEGMENTS_STATUS];
    return run(*shape, &groups);
}

static void append(struct rdx_walk *walk, const struct rdx_nest *nest, unsigned first, unsigned second)
{
    for (const struct rdx_dimension *loop = nest->loop; loop < nest->loop + nest->depth; loop++)
        walk->loop[walk->depth++] =
            (struct rdx_walk_loop){loop->extent, {loop->step[first], loop->step[second]}};
}

/* Numbering each output's terms in turn makes them segments of one length. */
redux_status rdx_exact_run_axes(const struct rdx_shape *shape)
{
    static const struct rdx_array none;
    const struct rdx_axes *axes = shape->context;
    struct rdx_groups groups = {.problem = shape->problem,
                                .grouping = RDX_GROUP_BY_LENGTH,
                                .elements = axes->terms.count * axes->outputs.count,
                                .outputs = axes->outputs.count,
                                .length = axes->terms.count,
                                .x = &shape->arrays[RDX_X],
                                .y = &shape->arrays[RDX_Y],
                                .indices = &none,
                                .results = &shape->arrays[RDX_OUT],
                                .status = shape->count > RDX_STEPPED ? &shape->arrays[RDX_STEPPED] : &none};
    append(&groups.element_walk, &axes->terms, RDX_X, RDX_Y);
    append(&groups.element_walk, &axes->outputs, RDX_X, RDX_Y);
    append(&groups.output_walk, &axes->outputs, RDX_OUT, RDX_OUT);
    return run(*shape, &groups);
}
