/* For a loop that is refused: the clauses that would have it taken, if there are any. */
#include "config.h"

#include "analyse.h"
#include "match/match.h"

#include <string.h>

static const char *clauses_of(const struct directive *d)
{
    struct text out = {0};
    EACH (reduction, d->reductions) {
        put(&out, "%s%s(%s", out.length ? " " : "",
            reduction->is_scanned ? "scan" : operators[reduction->operation].name, reduction->target->text);
        EACH (companion, reduction->companions)
            put(&out, ", %s", companion->text);
        put(&out, ")");
    }
    return out.bytes;
}

void advise(const struct program *program, struct directive *d, const struct loop *refused)
{
    struct directive trial = *d;
    trial.refusals = (diagnostic_list){0};
    trial.exits = (node_list){0};
    struct diagnostic *first = d->refusals.items[0];
    if (infer_scans(program, &trial) && find_form(program, &trial, 0) && !trial.refusals.count &&
        !trial.obstacle) {
        d->better_clauses = clauses_of(&trial);
        first->advice = format("with the clauses %s, the body may use the running value", d->better_clauses);
        return;
    }
    EACH (refusal, d->refusals)
        if (strstr(refusal->message, "may carry a value") && !has_stores(refused) && !refused->scans.count)
            refusal->advice =
                format("%s; if a function can merge two partial results, keep them in a struct and "
                       "write reduction(function : struct)",
                       refusal->advice);
}
