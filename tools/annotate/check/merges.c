/* The check of reductions by the program's own function. A run of iterations has only its own part of such a
 * value, so nothing else may depend on it. */
#include "config.h"

#include "rules.h"
#include "slice.h"

/* All that outlives a term, apart from one accumulator. */
static struct slice other_results(const struct loop *loop, const struct accumulator *own)
{
    struct slice slice = empty_slice(loop);
    EACH (access, loop->accesses)
        if (access->writes && site_of(&slice, access))
            add_to_slice(&slice, site_of(&slice, access), false);
    EACH (a, loop->accumulators)
        EACH (reference, a->references)
            add_to_slice(&slice, reference, false);
    EACH (instance, loop->instances)
        EACH (call, instance->assertions)
            add_to_slice(&slice, instance->function ? map_get(&slice.sites, instance) : call, false);
    EACH (temporary, loop->temporaries) {
        bool is_kept = temporary->original;
        EACH (a, loop->accumulators)
            is_kept |= a != own && a->variable == temporary->variable;
        EACH (use, temporary->variable->uses)
            if (is_kept && may_change(use))
                add_to_slice(&slice, use, false);
    }
    return slice;
}

static void check_merged(struct loop *loop, const struct accumulator *a)
{
    const struct slice slice = other_results(loop, a);
    EACH (use, a->variable->uses)
        if (is_in_slice(&slice, use) && !is_in_constant_sizeof(use)) {
            complain(loop->refusals, use->first,
                     format("an iteration has only a part of '%s', so only '%s' may depend on it", a->text,
                            a->text),
                     "another of the loop's results depends on the running value of '%s'", a->text);
            return;
        }
    if (is_induction(loop, a->variable))
        complain(loop->refusals, a->at, NULL, "'%s' only steps along with the index", a->text);
}

void check_merges(struct loop *loop)
{
    const struct directive *d = loop->directive;
    if (!has_merger(loop) || loop->refusals->count || loop->unclear)
        return;
    EACH (a, loop->accumulators)
        if (a->merger)
            check_merged(loop, a);
    if (!loop->refusals->count && (d->exits.count || loop->binned.count))
        leave_loop(loop, loop->statement->first,
                   format("it has a reduction by a function, and %s",
                          d->exits.count ? "may end early" : "a section"),
                   "split the loop");
}

void plan_merges(struct loop *loop)
{
    if (!has_merger(loop))
        return;
    loop->run_length = holds_long_loop(loop->body, 0) ? 1 : MERGED_RUN;
    loop->short_limit =
        loop->run_length > 1 && !loop->needs_library && !loop->has_own_libm ? SHORT_ROW : NEVER_SHORT;
    loop->groups_freely = loop->merges_plainly = false;
    loop->fallback_clauses = NULL;
}
