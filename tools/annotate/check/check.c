/* The order of the checks. */
#include "config.h"

#include "rules.h"

void check_safety(struct loop *loop)
{
    check_comm(loop);
    separate_bins(loop);
    separate_scans(loop);
    check_memory(loop);
    check_reruns(loop);
    check_range(loop);
    check_search(loop);
    check_surroundings(loop);
    check_dense(loop);
    check_bins(loop);
    check_stops(loop);
    check_scans(loop);
    check_merges(loop);
}

void check_plan(struct loop *loop)
{
    check_inner_directives(loop);
    check_names(loop);
    if (loop->refusals->count)
        return;
    plan_gpu(loop);
    plan_loads(loop);
    plan_groups(loop);
    plan_reruns(loop);
    plan_state(loop);
    plan_bins(loop);
    plan_hazards(loop);
    plan_inspection(loop);
    plan_extents(loop);
    plan_fours(loop);
    plan_short_runs(loop);
    plan_fallback(loop);
    plan_scans(loop);
    plan_merges(loop);
    plan_free_tiles(loop);
    plan_compiler(loop);
    plan_side_by_side(loop);
    plan_debugging(loop);
    plan_captures(loop);
    check_state_size(loop);
}
