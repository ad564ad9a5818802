/* Code that an accumulator's running value may skip, such as `test` in `ok = ok && test`. A lane has only its
 * own part of that value, so it runs such code where the loop would not, and the code must not fail. */
#include "config.h"

#include "tracer.h"

static bool reads_any_accumulator(const struct loop *loop, const struct node *root)
{
    EACH_NODE (node, root)
        if (accumulator_at(loop, node) && !accumulator_at(loop, node)->scan)
            return true;
    EACH (accumulator, loop->accumulators)
        if (is_implied(accumulator) && contains(root, accumulator->updates.items[0]->incumbent))
            return true;
    return false;
}

/* In `at < 0 || term > m`, the term is evaluated either way: to be compared, or to be taken. */
static bool only_forces(const struct loop *loop, const struct node *test)
{
    EACH (accumulator, loop->accumulators)
        EACH (update, accumulator->updates)
            if (update->forced == test)
                return true;
    return false;
}

struct value trace_decided(struct tracer *t, const struct node *test, const struct node *first,
                           const struct node *second)
{
    const struct node *outer = t->decider;
    if (!t->instance->function && !t->loop->directive->independent && reads_any_accumulator(t->loop, test) &&
        !only_forces(t->loop, test))
        t->decider = test;
    struct value value = trace_choice(t, first, second);
    t->decider = outer;
    return value;
}

bool repeats_compared_term(const struct tracer *t, const struct node *node)
{
    if (!t->decider || t->decider == t->exit || t->instance->function)
        return false;
    EACH (accumulator, t->loop->accumulators)
        EACH (update, accumulator->updates)
            if (is_extremum(accumulator) && update->term && contains(t->decider, update->term) &&
                same_expression_but(update->term, node, &update->read_back))
                return true;
    return false;
}

void may_fail(struct tracer *t, const struct node *node)
{
    if (t->exit && !t->state.unreachable && !t->loop->directive->independent)
        run_in_order(t->loop, node,
                     format("'%s' may fail beyond the iteration that ends the loop",
                            is_loop(node) ? node->first->text : spell(node)),
                     "if it cannot fail, add 'independent'");
    else if (t->decider && !t->state.unreachable && !t->loop->directive->independent)
        run_in_order(t->loop, node,
                     format("'%s' may fail where '%s' would have skipped it",
                            is_loop(node) ? node->first->text : spell(node), spell(t->decider)),
                     "if it cannot fail, do it before that test, or add 'independent'");
}

void note_fallible_float(struct tracer *t)
{
    t->loop->guards_floats |= !t->in_header && (t->conditions || t->jumps);
}

void check_divisor(struct tracer *t, const struct node *division, struct value divisor)
{
    int64_t constant;
    if (!t->decider || (poly_is_constant(divisor.poly, &constant) && constant && constant != -1))
        return;
    if (t->exit && !t->instance->function && !t->in_header) {
        PUSH(t->loop->tested_divisors, child(division, 1));
        return;
    }
    divisor = assume(settle(divisor, child(division, 1)->type), 1, INT64_MAX);
    if (divisor.poly && !poly_has(divisor.poly, ATOM_LOOSE))
        rely_on(t, &divisor, false);
    else
        may_fail(t, division);
}

void check_subscript(struct tracer *t, const struct node *element, struct value pointer, struct value index)
{
    const struct type *array = bare(child(element, 0))->type;
    if (!t->decider || (pointer.root && index.poly)) /* record_access sees to these */
        return;
    if (!pointer.root && array->kind == TYPE_ARRAY && array->length > 0 && index.poly) {
        index = assume(index, 0, array->length - 1);
        rely_on(t, &index, false);
        if (index.poly)
            return;
    }
    may_fail(t, element);
}
