/* The check of a loop that says `comm`. */
#include "config.h"

#include "rules.h"

void check_comm(struct loop *loop)
{
    if (!loop->directive->comm)
        return;
    for (int i = 0, count = loop->accumulators.count; i < count; i++) {
        struct accumulator *a = loop->accumulators.items[i];
        if (is_reset_by_nan(a) && is_section(a))
            run_in_order(loop, a->updates.items[0]->assignment,
                         format("a NaN would reset an element of '%s' for the earlier ranks too", a->text),
                         "write the update with 'if', or with fmin or fmax");
        else if (is_reset_by_nan(a))
            a->was_reset = add_hidden(loop, OP_BITOR, format("redux reset %s", a->name), &bits_type);

        if (is_implied(a))
            complain(loop->refusals, a->at, "keep the best value in a variable, and name it before the index",
                     "'comm' cannot compare '%s' with another rank's", a->text);
        if (a->else_partner && seeks_maximum(a))
            complain(loop->refusals, a->at, "drop the 'else'",
                     "'comm' cannot tell whether an earlier rank's '%s' would skip the 'else'", a->text);
        EACH (update, a->updates)
            if (update->forced)
                complain(loop->refusals, update->forced->first, "start from the worst possible value instead",
                         "'comm' cannot restart '%s' on one rank for all the others", a->text);
    }
}
