#include "config.h"

#include "analyse.h"
#include "check/check.h"
#include "match/match.h"
#include "trace/trace.h"

static struct loop *attempt(const struct program *program, struct directive *d, int number, enum form most,
                            int levels)
{
    struct loop *loop = NEW(struct loop);
    *loop = (struct loop){program, d, d->statement, &d->refusals, .number = number};
    d->refusals = (diagnostic_list){0};
    if (!match_shape(loop, most, levels))
        return levels > 1 ? NULL : loop;
    check_control(loop);
    if (!match_accumulators(loop))
        return loop;
    match_inductions(loop);
    trace_loop(loop);
    check_safety(loop);
    return loop;
}

/* A GPU needs many rows, so a heavy loop takes them from as many of its outer loops as it can. An attempt
 * leaves marks on the program, so the one that stands must be the last. */
static struct loop *with_most_rows(const struct program *program, struct directive *d, struct loop *loop)
{
    bool has_tried = false;
    for (int levels = d->collapse > 1 ? d->collapse : MAX_NEST; levels > 1; levels--) {
        struct loop *wider =
            levels <= MAX_NEST ? attempt(program, d, loop->number, FORM_HEAVY, levels) : NULL;
        if (wider && !d->refusals.count && spreads_well(wider))
            return wider;
        has_tried |= wider != NULL;
    }
    d->refusals = (diagnostic_list){0};
    return has_tried ? attempt(program, d, loop->number, FORM_HEAVY, 1) : loop;
}

/* A nest whose inner loop carries something from term to term may
 * still have independent rows. */
struct loop *find_form(const struct program *program, struct directive *d, int number)
{
    hide_exits(d);
    match_reductions(program, d);
    struct loop *loop = attempt(program, d, number, FORM_NEST, 1);
    if (loop->form == FORM_NEST &&
        (d->refusals.count || loop->inner_level_carries || (loop->in_order && d->independent)))
        loop = attempt(program, d, number, FORM_LIGHT, 1);
    if (loop->needs_rows && !d->refusals.count)
        loop = attempt(program, d, number, FORM_HEAVY, 1);
    if (loop->form == FORM_HEAVY && !d->refusals.count && may_spread(loop))
        loop = with_most_rows(program, d, loop);
    d->obstacle = loop->unclear;
    if (!d->refusals.count && !d->obstacle)
        check_plan(loop);
    show_exits(d);
    return loop;
}

struct loop *analyse_loop(const struct program *program, struct directive *d, int number)
{
    if (!d->statement || d->statement->kind != NODE_FOR) {
        complain(&d->refusals, d->statement ? d->statement->first : directive_token(d), NULL,
                 "expected a 'for' or a counted 'while' loop after the directive");
        return NULL;
    }
    check_neighbours(program, d);
    struct loop *loop =
        d->refusals.count || d->obstacle || !check_size(d) ? NULL : find_form(program, d, number);
    if (d->refusals.count && !d->obstacle) /* which may come of what is hidden */
        d->obstacle = unclear_around(program, d);
    if (loop && d->refusals.count && !d->obstacle && !d->construct)
        advise(program, d, loop);
    return d->refusals.count || d->obstacle ? NULL : loop;
}
