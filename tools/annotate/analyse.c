#include "config.h"

#include "analyse.h"
#include "check/check.h"
#include "match/match.h"
#include "trace/trace.h"

static struct loop *attempt(const struct program *program, struct directive *d, int number, enum form most)
{
    struct loop *loop = NEW(struct loop);
    *loop = (struct loop){program, d, d->statement, &d->refusals, .number = number};
    d->refusals = (diagnostic_list){0};
    if (!match_shape(loop, most))
        return loop;
    check_control(loop);
    if (!match_accumulators(loop))
        return loop;
    match_inductions(loop);
    trace_loop(loop);
    check_safety(loop);
    return loop;
}

/* A nest whose inner loop carries something from term to term may
 * still have independent rows. */
struct loop *find_form(const struct program *program, struct directive *d, int number)
{
    hide_exits(d);
    match_reductions(program, d);
    struct loop *loop = attempt(program, d, number, FORM_NEST);
    if (loop->form == FORM_NEST && (d->refusals.count || (loop->in_order && d->independent)))
        loop = attempt(program, d, number, FORM_LIGHT);
    if (loop->needs_rows && !d->refusals.count)
        loop = attempt(program, d, number, FORM_HEAVY);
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
