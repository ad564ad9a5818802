/* When lanes cannot give what the plain loop would, as when a NaN resets a maximum, the loop runs again in
 * order. One that changes what it reads cannot, and must know beforehand. */
#include "config.h"

#include "rules.h"

static bool is_repeatable(const struct loop *loop)
{
    EACH (store, loop->accesses)
        EACH (other, loop->accesses)
            if (store->kind == ACCESS_ELEMENT && store->writes && !other->writes &&
                (store->root == other->root || !store->root ||
                 (loop->directive->independent && !is_bounded(other))))
                return false;
    return !loop->directive->independent || !loop->cpu_only; /* an unknown function may store */
}

static bool can_be_ordered(const struct accumulator *accumulator)
{
    EACH (update, accumulator->updates)
        if (!update->nan_replaces || update->keeps_nan || update->may_not_fit || update->forced ||
            update->vetoed || update->ties_replace != accumulator->updates.items[0]->ties_replace)
            return false;
    return !is_ranked(accumulator) && accumulator->type->kind == TYPE_FLOAT && !accumulator->else_partner;
}

static void check_restarts(struct loop *loop, const struct accumulator *accumulator)
{
    EACH (update, accumulator->updates)
        if (update->forced && accumulator->else_partner)
            complain(loop->refusals, update->forced->first, "drop the 'else'",
                     "'%s' restarts '%s', which an 'else' ties to '%s'", spell(update->forced),
                     accumulator->text, accumulator->else_partner->text);
    const struct update *first = accumulator->updates.count ? accumulator->updates.items[0] : NULL;
    EACH (update, accumulator->updates)
        if (update->unset != first->unset ||
            (update->unset && !same_expression(update->forced, first->forced)))
            complain(loop->refusals, update->assignment->first, "start from the worst possible value instead",
                     "the updates of '%s' test for the first term in different ways", accumulator->text);
}

/* A loop that changes what it reads cannot be run again when a NaN turns up. */
static void check_accumulator(struct loop *loop, struct accumulator *accumulator)
{
    check_restarts(loop, accumulator);
    if (loop->repeatable || !may_need_rerun(accumulator) || is_unscaled_product(accumulator))
        return;
    if (can_be_ordered(accumulator)) {
        accumulator->ordered = loop->form == FORM_HEAVY;
        loop->needs_rows = !accumulator->ordered;
        return;
    }
    const struct node *forced = accumulator->updates.items[0]->forced;
    if (forced)
        run_in_order(loop, forced,
                     format("'%s' may restart '%s', and the loop changes what it reads", spell(forced),
                            accumulator->text),
                     "drop that test, and start from the worst possible value");
    run_in_order(
        loop, accumulator->updates.items[0]->assignment,
        format("a NaN, or a term that does not fit, would reset '%s', and the loop changes what it reads",
               accumulator->text),
        "write the update with 'if', in the type of its terms");
}

static void check_lookup(struct loop *loop, const struct accumulator *implied)
{
    const struct node *incumbent = implied->updates.items[0]->incumbent;
    const char *change = has_stores(loop) ? "stores to memory" : NULL;
    EACH (temporary, loop->temporaries)
        if (mentions(incumbent, temporary->variable))
            change = format("changes '%s'", temporary->variable->name);
    if (change)
        complain(loop->refusals, incumbent->first,
                 "keep the best value in a variable, and name it before the index",
                 "'%s' is read again, but the loop %s", implied->text, change);
}

void check_reruns(struct loop *loop)
{
    loop->repeatable = is_repeatable(loop);
    EACH (accumulator, loop->accumulators) {
        check_accumulator(loop, accumulator);
        if (is_implied(accumulator))
            check_lookup(loop, accumulator);
    }
}

void plan_reruns(struct loop *loop)
{
    EACH (a, loop->binned)
        loop->may_rerun |= may_need_rerun(a);
    EACH (a, loop->accumulators) {
        if (a->scan || a->merger)
            continue;
        const bool is_float = a->type->kind == TYPE_FLOAT;
        loop->may_rerun |=
            may_need_rerun(a) || (!is_integer(a->type) && !is_ranked(a) && a->operation != OP_SUM);
        a->bad_starts = (a->else_partner && seeks_maximum(a) ? START_CROSSED : 0) |
                        (a->start && is_extremum(a) && is_float && !loop->repeatable ? START_NAN : 0) |
                        (a->only_grows ? START_FAR_BELOW : 0) | (tests_own_flag(a) ? START_DECIDED : 0) |
                        (is_logical(a) && is_float ? START_NOT_FLAG : 0);
    }
    loop->may_rerun &= loop->repeatable;
}
