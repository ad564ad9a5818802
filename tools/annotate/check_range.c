/* The check pass, for floating accumulators. Lanes have other partial results than the plain loop, and these
 * must not leave the range, or settle a tie between -0 and +0, where its own do not. A loop that can run
 * again does so in such a case. One that cannot has to carry more in its state, or runs as written. */
#include "config.h"

#include "library.h"
#include "limit.h"
#include "table.h"

static bool all_never_negative(const struct node *node, int first)
{
    for (int i = first; i < node->children.count; i++)
        if (!is_never_negative(child(node, i)))
            return false;
    return true;
}

/* The value that a local variable is given where it is declared, if it never gets another. */
static const struct node *only_value(const struct node *name)
{
    const struct symbol *variable = name->symbol;
    EACH (use, variable->uses)
        if (assigned_by(parent_past_parens(use)) == use)
            return NULL;
    return variable->is_static || address_is_taken(variable) || !variable->initializer ||
                   mentions(variable->initializer, variable)
               ? NULL
               : variable->initializer;
}

static bool call_is_never_negative(const struct node *call)
{
    const struct symbol *callee = called_function(call);
    if (!callee || !find_library_function(callee->name) || (callee->definition && !callee->is_system))
        return false;
    const char *name = without_builtin(callee->name);
    return among(name, "fabs fabsf fabsl exp expf expl hypot hypotf hypotl cabs cabsf cabsl") ||
           (among(name, "sqrt sqrtf sqrtl") && all_never_negative(call, 1));
}

bool is_never_negative(const struct node *node)
{
    enum { MAX_DEPTH = 12 }; /* variables that each name the one before twice would take exponential time */
    static int depth;
    node = bare(node);
    if (node->is_constant)
        return node->value >= 0;
    if (is_integer(node->type))
        return !node->type->is_signed || is_operator(node, NODE_BINARY, "< <= > >= == != && ||");
    if (node->type->kind != TYPE_FLOAT || depth == MAX_DEPTH)
        return false;
    if (named_variable(node)) {
        depth++;
        const bool result = only_value(node) && is_never_negative(only_value(node));
        depth--;
        return result;
    }
    if (is_operator(node, NODE_BINARY, "*") && same_expression(child(node, 0), child(node, 1)))
        return !has_effects(node) && !find_kind(node, NODE_CALL);
    return node->kind == NODE_LITERAL || (node->kind == NODE_CALL && call_is_never_negative(node)) ||
           (node->kind == NODE_CAST && is_never_negative(last_child(node))) ||
           (node->kind == NODE_CONDITIONAL && all_never_negative(node, 1)) ||
           (is_operator(node, NODE_BINARY, "+ * /") && all_never_negative(node, 0));
}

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
    const bool can_rerun = loop->repeatable && !has_stores(loop) && !loop->tables.count;
    a->only_grows = only_grows(a);
    if (a->only_grows)
        return;
    if (lay_out_state(loop) + (is_long_double(a->type) ? 2 : 1) * parts_in(a->type) <= MAX_STATE_WORDS) {
        a->shrunk = add_hidden(loop, OP_SUM, format("redux shrunk %s", a->name), a->type);
        a->shrunk->is_for_gpu = can_rerun;
    } else if (!can_rerun) {
        run_in_order(loop, a->updates.items[0]->assignment,
                     format("the state has no room left to keep '%s' from overflowing", a->text),
                     "split the loop");
    }
}

bool may_meet_minus_zero(const struct accumulator *a)
{
    bool may = false;
    EACH (update, a->updates) {
        if (update->by_library) /* which may keep either zero */
            return false;
        may |= !is_never_negative(update->term);
    }
    return may && a->type->kind == TYPE_FLOAT;
}

static void check_zeros(struct loop *loop, struct accumulator *a)
{
    const struct update *first = a->updates.items[0];
    if (loop->repeatable || a->ordered || a->operation >= OP_ARGMIN || !may_meet_minus_zero(a))
        return;
    const char *reason = format("'%s' may meet both -0 and +0, and the loop changes what it reads", a->text);
    a->ranks_zeros = !a->table;
    if (a->table)
        avoid_gpu(loop, first->assignment->first, reason);
    EACH (update, a->updates)
        if (a->ranks_zeros && update->ties_replace != first->ties_replace)
            run_in_order(loop, update->assignment, reason, "compare with < or > in each update");
}

static void check_accumulator(struct loop *loop, struct accumulator *a)
{
    if (is_integer(a->type) || !a->updates.count)
        return;
    if (a->operation == OP_SUM && !a->table)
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
    EACH (a, loop->tables)
        check_accumulator(loop, a);
}
