/* The check of floating accumulators. Lanes have other partial results than the plain loop, and these
 * must not leave the range, or settle a tie between -0 and +0, where its own do not. A loop that can run
 * again does so in such a case. One that cannot has to carry more in its state, or runs as written. */
#include "config.h"

#include "rules.h"

static bool only_grows(const struct accumulator *a)
{
    EACH (update, a->updates) {
        const addend_list addends = addends_of(a, update);
        EACH (addend, addends) {
            const struct node *call = addend->node->kind == NODE_CALL ? addend->node : NULL;
            if (addend->negated || (addend->operand && !is_never_negative(addend->operand)) ||
                (call && !same_expression(child(call, 1), child(call, 2))))
                return false;
        }
    }
    return a->type->kind == TYPE_FLOAT;
}

/* A loop that stores nothing needs the shrunk sum only on a GPU, which has no flag to tell an overflow from
 * an infinite term. */
static void check_sum(struct loop *loop, struct accumulator *a)
{
    const bool can_rerun = loop->repeatable && !has_stores(loop) && !loop->binned.count;
    a->only_grows = only_grows(a);
    if (a->only_grows)
        return;
    lay_out_state(loop);
    if (loop->words + words_of(a->type) <= MAX_STATE_WORDS) {
        a->shrunk = add_hidden(loop, OP_SUM, format("redux shrunk %s", a->name), a->type);
        a->shrunk->is_for_gpu = can_rerun;
    } else if (!can_rerun) {
        run_in_order(loop, a->updates.items[0]->assignment,
                     format("the state has no room left to keep '%s' from overflowing", a->text),
                     "split the loop");
    }
}

static void check_zeros(struct loop *loop, struct accumulator *a)
{
    const struct update *first = a->updates.items[0];
    if (loop->repeatable || a->ordered || is_ranked(a) || !may_meet_minus_zero(a))
        return;
    const char *reason = format("'%s' may meet both -0 and +0, and the loop changes what it reads", a->text);
    a->ranks_zeros = !a->bins;
    if (a->bins)
        avoid_gpu(loop, first->assignment->first, reason);
    EACH (update, a->updates)
        if (a->ranks_zeros && update->ties_replace != first->ties_replace)
            run_in_order(loop, update->assignment, reason, "compare with < or > in each update");
}

static void check_accumulator(struct loop *loop, struct accumulator *a)
{
    if (is_integer(a->type) || !a->updates.count)
        return;
    if (a->operation == OP_SUM && !a->bins)
        check_sum(loop, a);
    else if (is_extremum(a))
        check_zeros(loop, a);
    else if (is_unscaled_product(a) && !loop->repeatable)
        run_in_order(
            loop, a->updates.items[0]->assignment,
            format("a part of the product '%s' may leave the range, and the loop changes what it reads",
                   a->text),
            "store to another array");
}

void check_range(struct loop *loop)
{
    for (int i = 0, count = loop->accumulators.count; i < count; i++)
        check_accumulator(loop, loop->accumulators.items[i]);
    EACH (a, loop->binned)
        check_accumulator(loop, a);
}
