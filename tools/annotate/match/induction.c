/* The match pass, last part: variables that step with a loop's index. */
#include "config.h"

#include "matchers.h"

#include <stdlib.h>

/* Whether an expression names a type or an enumerator that is not in scope before the statement. */
static bool names_own_type(const struct node *statement, const struct node *expression)
{
    EACH_NODE (node, statement)
        for (const struct token *at = expression->first;
             (node->kind == NODE_TYPE || node->kind == NODE_ENUMERATOR) && at <= expression->last; at++)
            if (token_is(at, node->text))
                return true;
    return false;
}

bool is_fixed(const struct node *statement, const struct node *expression)
{
    if (names_own_type(statement, expression))
        return false;
    EACH_NODE (node, expression)
        if (node->kind == NODE_NAME &&
            (node->symbol->kind != SYMBOL_VARIABLE || declared_in(node->symbol, statement) ||
             assigns(statement, node->symbol)))
            return false;
    return true;
}

/* `for (j = 0; j < m; j++)`, with the same m each time that `statement` reaches it. */
static bool always_repeats_alike(const struct node *statement, const struct header *inner)
{
    int64_t start, step;
    return inner && !inner->rest && !inner->offset && inner->start && constant_value(inner->start, &start) &&
           start >= 0 && start <= INT32_MAX && constant_step(&inner->index, &step) &&
           inner->relation[0] == '<' && is_integer(inner->bound->type) &&
           inner->index.variable->type->size >= 4 && is_fixed(statement, inner->bound) &&
           !breaks_out(inner->loop) && !assigns(child(inner->loop, FOR_BODY), inner->index.variable);
}

/* Whether every iteration makes the update equally often. Lists the inner loops that repeat it. */
static bool runs_regularly(const struct node *statement, struct induction *induction)
{
    const struct node *update = induction->update, *body = child(statement, FOR_BODY);
    for (const struct node *part = update; part->parent != statement; part = part->parent) {
        const struct node *above = part->parent;
        bool chooses = above->kind == NODE_IF || above->kind == NODE_CONDITIONAL ||
                       above->kind == NODE_SWITCH || is_operator(above, NODE_BINARY, "&& ||");
        if ((chooses && part != child(above, 0)) || above->kind == NODE_SIZEOF || above->kind == NODE_OTHER)
            return false;
        if (!is_loop(above))
            continue;
        struct header *inner = match_header(above, NULL);
        if (!always_repeats_alike(statement, inner) || part == child(above, FOR_CONDITION) ||
            part == child(above, FOR_INIT))
            return false;
        PUSH(induction->repeats, inner);
    }
    if (!contains(body, update))
        return true;
    EACH_NODE (node, body)
        if (node->kind == NODE_LABEL || (node->kind == NODE_CONTINUE && node->first < update->first))
            return false;
    return true;
}

static bool add_step(const struct node *statement, struct induction *induction, struct node *update)
{
    struct induction other;
    int64_t sum, step;
    if (!match_step(update, &other) || !runs_regularly(statement, &other) || other.repeats.count ||
        induction->repeats.count || !constant_step(&other, &step) || !constant_step(induction, &sum) ||
        (step < 0) != (sum < 0) || llabs(sum + step) > INT32_MAX)
        return false;
    induction->further += step;
    return true;
}

/* Returns whether all its other changes are steps too. */
static bool add_other_steps(const struct node *statement, struct induction *induction)
{
    EACH (use, induction->variable->uses) {
        if (!contains(statement, use) || contains(child(statement, FOR_INIT), use))
            continue;
        struct node *above = parent_past_parens(use);
        if (takes_address(use) || contains(child(statement, FOR_CONDITION), use) ||
            (assigned_by(above) == use && above != induction->update &&
             !add_step(statement, induction, above)))
            return false;
    }
    return true;
}

static bool has_fixed_amount(const struct node *statement, const struct induction *induction)
{
    int64_t step;
    if (induction->amount && !constant_step(induction, &step) && names_own_type(statement, induction->amount))
        return false;
    EACH_NODE (node, induction->amount)
        for (int part = FOR_CONDITION; node->kind == NODE_NAME && part <= FOR_BODY; part++)
            if (declared_in(node->symbol, child(statement, part)) ||
                assigns(child(statement, part), node->symbol))
                return false;
    return true;
}

struct induction *match_induction(const struct node *statement, struct node *update)
{
    struct induction *induction = NEW(struct induction);
    return match_step(update, induction) && !declared_in(induction->variable, child(statement, FOR_BODY)) &&
                   (!is_global(induction->variable) || !find_kind(statement, NODE_CALL)) &&
                   runs_regularly(statement, induction) && add_other_steps(statement, induction) &&
                   has_fixed_amount(statement, induction)
               ? induction
               : NULL;
}

bool match_index_steps(const struct node *statement, struct induction *index)
{
    if (!runs_regularly(statement, index) || index->repeats.count || !has_fixed_amount(statement, index))
        return false;
    for (int part = FOR_CONDITION; part <= FOR_BODY; part++)
        EACH_NODE (node, child(statement, part))
            if (node != index->update && assigned_variable(node) == index->variable &&
                (part == FOR_CONDITION || !add_step(statement, index, node)))
                return false;
    return true;
}

static bool add_induction(struct loop *loop, struct node *update)
{
    struct induction *induction = match_induction(loop->statement, update);
    if (!induction || accumulator_at(loop, assigned_by(update)))
        return false;
    if (!is_induction(loop, induction->variable))
        PUSH(loop->inductions, induction);
    return true;
}

void match_inductions(struct loop *loop)
{
    struct induction *index = &loop->headers.items[0]->index;
    PUSH(loop->inductions, index);
    node_list steps = flatten(child(loop->statement, FOR_STEP));
    EACH (step, steps)
        if (assigned_variable(step) != index->variable && !add_induction(loop, step))
            complain(loop->refusals, step->first, "move it into the body",
                     "'%s' in the loop's header does not advance a variable by a fixed step", spell(step));
    if (loop->headers.count > 1)
        return;
    EACH_NODE (node, loop->body) {
        /* A counter that nothing reads is a sum that the directive forgot. */
        const struct symbol *variable = assigned_variable(node);
        int uses = 0;
        for (int i = 0; variable && i < variable->uses.count; i++)
            uses += contains(loop->body, variable->uses.items[i]) && !contains(node, variable->uses.items[i]);
        if (variable && variable != index->variable && (uses || !is_discarded(node)))
            add_induction(loop, node);
    }
}
