/* The limits on a loop as a whole. */
#include "config.h"

#include "rules.h"

static const struct node *too_deep(const struct node *node, int depth)
{
    depth += is_loop(node) || node->kind == NODE_IF || node->kind == NODE_SWITCH;
    if (depth > MAX_STATEMENT_DEPTH)
        return node;
    EACH (part, node->children) {
        const struct node *found = too_deep(part, depth);
        if (found)
            return found;
    }
    return NULL;
}

static bool too_much_state(diagnostic_list *refusals, const struct node *statement)
{
    return complain(refusals, statement->first, "split the loop, or use an array section",
                    "the accumulators take more than the limit of %d words", MAX_STATE_WORDS);
}

bool check_size(struct directive *d)
{
    if (d->reductions.count > MAX_STATE_WORDS)
        return too_much_state(&d->refusals, d->statement);
    if (d->statement->last - d->statement->first >= MAX_LOOP_TOKENS)
        return complain(&d->refusals, d->statement->first, NULL,
                        "the loop has more than the limit of %d tokens", MAX_LOOP_TOKENS);
    const struct node *deep = too_deep(d->statement, 0);
    return !deep || complain(&d->refusals, deep->first, NULL, "statements nest beyond the limit of %d levels",
                             MAX_STATEMENT_DEPTH);
}

void check_state_size(struct loop *loop)
{
    if (loop->captures.count > MAX_CAPTURES)
        complain(loop->refusals, loop->statement->first, "split the loop",
                 "the loop uses more than the limit of %d outside values and addresses", MAX_CAPTURES);
    else if (loop->words > MAX_STATE_WORDS)
        too_much_state(loop->refusals, loop->statement);
}
