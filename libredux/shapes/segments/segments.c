/* The public reductions of segments: they check their arguments and hand the work to the dispatcher. */
#include "config.h"

#include "exact/groups.h"
#include "segments.h"

#include <inttypes.h>

static const char *const cut_names[] = {"offsets", "length", "parents"};

redux_status rdx_segments_bad_data(const struct rdx_segments *segments)
{
    if (segments->cut == RDX_BY_OFFSETS)
        return rdx_fail(REDUX_ERROR_DATA,
                        "the offsets decrease, or are not all from 0 to n, which is %" PRIu64,
                        segments->problem.n);
    return rdx_fail(REDUX_ERROR_DATA,
                    "the parents decrease, are negative, or are not all below count, which is %" PRIu64,
                    segments->count);
}

static redux_status set_input(struct rdx_segments *segments, redux_op op, redux_type type, const void *x,
                              size_t n, const redux_options *options)
{
    const redux_status status = rdx_problem_init(&segments->problem, op, type, options);
    return status != REDUX_OK ? status : rdx_problem_set_input(&segments->problem, x, n);
}

static redux_status run_exactly(const struct rdx_work *work)
{
    static const enum rdx_grouping groupings[] = {[RDX_BY_OFFSETS] = RDX_GROUP_BY_OFFSETS,
                                                  [RDX_BY_LENGTH] = RDX_GROUP_BY_LENGTH,
                                                  [RDX_BY_PARENTS] = RDX_GROUP_BY_PARENTS};
    const struct rdx_segments *segments = work->context;
    struct rdx_groups groups = rdx_flat_groups(work->problem, groupings[segments->cut], segments->count);
    groups.length = segments->length;
    groups.index_width = segments->indices.width;
    groups.index_count = segments->indices.total;
    groups.index_bound = segments->indices.bound;
    groups.x = &work->arrays[RDX_SEGMENTS_X];
    groups.y = &work->arrays[RDX_SEGMENTS_Y];
    groups.indices = &work->arrays[RDX_SEGMENTS_INDICES];
    groups.results = &work->arrays[RDX_SEGMENTS_RESULTS];
    groups.status = &work->arrays[RDX_SEGMENTS_STATUS];
    return rdx_exact_run_groups(work, &groups);
}

static redux_status run(struct rdx_segments *segments)
{
    const struct rdx_problem *problem = &segments->problem;
    const struct rdx_recipe *recipe = &problem->recipe;
    const redux_status status =
        rdx_check_array("results", segments->results, segments->count, rdx_alignment(recipe->result));
    if (status != REDUX_OK)
        return status;
    struct rdx_array arrays[RDX_SEGMENTS_Y + 1] = {
        [RDX_SEGMENTS_RESULTS] =
            rdx_output_array("results", segments->results, segments->count * rdx_result_size(recipe)),
        [RDX_SEGMENTS_STATUS] = rdx_status_array(&problem->options),
        [RDX_SEGMENTS_INDICES] = {.name = cut_names[segments->cut],
                                  .start = (uintptr_t)segments->indices.at,
                                  .bytes = segments->indices.total * segments->indices.width,
                                  .access = REDUX_READS}};
    const struct rdx_work work = {.name = cut_names[segments->cut],
                                  .problem = &segments->problem,
                                  .arrays = arrays,
                                  .count =
                                      RDX_SEGMENTS_X + rdx_problem_arrays(problem, &arrays[RDX_SEGMENTS_X]),
                                  .cpu = rdx_segments_cpu,
                                  .gpu = rdx_segments_gpu,
                                  .context = segments};
    return (recipe->flags & REDUX_EXACT ? run_exactly : rdx_run_shape)(&work);
}

redux_status redux_reduce_by_offsets(redux_op op, redux_type type, const void *x, size_t n,
                                     redux_type offset_type, const void *offsets, size_t count, void *results,
                                     const redux_options *options)
{
    struct rdx_segments segments = {.cut = RDX_BY_OFFSETS, .count = count, .results = results};
    const uint64_t total = count == 0 && !offsets ? 0 : (uint64_t)count + 1;
    redux_status status = set_input(&segments, op, type, x, n, options);
    if (status != REDUX_OK || (status = rdx_set_indices(&segments.indices, "offsets", offset_type, offsets,
                                                        total, (uint64_t)n + 1)) != REDUX_OK)
        return status;
    return run(&segments);
}

redux_status redux_reduce_by_length(redux_op op, redux_type type, const void *x, size_t n, size_t length,
                                    void *results, const redux_options *options)
{
    if (length == 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "length is 0");
    struct rdx_segments segments = {.cut = RDX_BY_LENGTH,
                                    .length = RDX_MIN(length, n),
                                    .count = rdx_divide_up(n, length),
                                    .results = results};
    const redux_status status = set_input(&segments, op, type, x, n, options);
    return status != REDUX_OK ? status : run(&segments);
}

redux_status redux_reduce_by_parents(redux_op op, redux_type type, const void *x, size_t n,
                                     redux_type parent_type, const void *parents, size_t count, void *results,
                                     const redux_options *options)
{
    struct rdx_segments segments = {.cut = RDX_BY_PARENTS, .count = count, .results = results};
    redux_status status = set_input(&segments, op, type, x, n, options);
    if (status != REDUX_OK ||
        (status = rdx_set_indices(&segments.indices, "parents", parent_type, parents, n, count)) != REDUX_OK)
        return status;
    return run(&segments);
}
