/* Kahan's and Neumaier's summations become plain sums, which the name of their term then makes exact. An
 * exact sum leaves no error for the correction to hold, so that must start as zero, and stays so. */
#include "config.h"

#include "front/directive.h"
#include "match/match.h"
#include "model/model.h"
#include "respell.h"

#include <stdlib.h>

/* A statement that gives a value, one variable of a declaration, or something else. */
struct step {
    const struct node *statement, *target, *value;
    const struct symbol *variable;
};

struct sum {
    const struct node *total, *term;
    const struct symbol *correction, *next, *corrected;
};

static const struct node *operand(const struct node *node, const char *symbol, int side)
{
    return node && is_operator(bare(node), NODE_BINARY, symbol) ? child(bare(node), side) : NULL;
}

static bool is(const struct node *node, const struct symbol *variable)
{
    return node && variable && named_variable(node) == variable;
}

static bool is_same(const struct node *a, const struct node *b)
{
    return a && b && same_expression(a, b);
}

/* The other operand of a sum. */
static const struct node *added_to(const struct node *sum, const struct node *known)
{
    return is_same(operand(sum, "+", 0), known)   ? operand(sum, "+", 1)
           : is_same(operand(sum, "+", 1), known) ? operand(sum, "+", 0)
                                                  : NULL;
}

/* `(larger - t) + smaller`, or `smaller - (t - larger)` */
static bool is_lost_part(const struct node *value, const struct symbol *next, const struct node *larger,
                         const struct node *smaller)
{
    const struct node *fall = added_to(value, smaller), *rise = operand(value, "-", 1);
    return (is_same(operand(fall, "-", 0), larger) && is(operand(fall, "-", 1), next)) ||
           (is_same(operand(value, "-", 0), smaller) && is(operand(rise, "-", 0), next) &&
            is_same(operand(rise, "-", 1), larger));
}

/* y = x - c; t = s + y; c = (t - s) - y; s = t; or the same with the other sign of c. */
static bool match_kahan(const struct step *steps, struct sum *sum)
{
    *sum = (struct sum){steps[3].target, NULL, steps[2].variable, steps[1].variable, steps[0].variable};
    const struct node *y = added_to(steps[1].value, sum->total), *rise = operand(steps[2].value, "-", 0);
    if (!is(y, sum->corrected) || !is(steps[3].value, sum->next) || !steps[2].target)
        return false;
    if (is_lost_part(steps[2].value, sum->next, sum->total, y))
        sum->term = added_to(steps[0].value, steps[2].target);
    else if (is(operand(rise, "-", 0), sum->next) && is_same(operand(rise, "-", 1), sum->total) &&
             is(operand(steps[2].value, "-", 1), sum->corrected) &&
             is(operand(steps[0].value, "-", 1), sum->correction))
        sum->term = operand(steps[0].value, "-", 0);
    return sum->term;
}

static const struct node *magnitude_of(const struct node *node)
{
    const struct symbol *function = node ? called_function(bare(node)) : NULL;
    return function && !function->definition && among(function->name, "fabs fabsf") ? last_child(bare(node))
                                                                                    : NULL;
}

/* t = s + x; if (fabs(s) >= fabs(x)) c += (s - t) + x; else c += (x - t) + s; s = t; */
static bool match_neumaier(const struct step *steps, struct sum *sum)
{
    const struct node *choice = steps[1].statement;
    *sum = (struct sum){steps[2].target, added_to(steps[0].value, steps[2].target), NULL, steps[0].variable,
                        NULL};
    if (choice->kind != NODE_IF || choice->children.count != 3 || !sum->term || has_effects(sum->term) ||
        !is(steps[2].value, sum->next))
        return false;
    if (sum->term->type->size > sum->total->type->size) /* the correction would get its further digits */
        return false;
    const struct node *left = magnitude_of(operand(child(choice, 0), "> >=", 0)),
                      *right = magnitude_of(operand(child(choice, 0), "> >=", 1));
    for (int branch = 1; branch <= 2; branch++) {
        const node_list all = flatten(child(choice, branch));
        if (all.count != 1 || !is_operator(all.items[0], NODE_ASSIGN, "+=") ||
            (branch == 2 && assigned_variable(all.items[0]) != sum->correction) ||
            !is_lost_part(child(all.items[0], 1), sum->next, branch == 1 ? left : right,
                          branch == 1 ? right : left))
            return false;
        sum->correction = assigned_variable(all.items[0]);
    }
    return sum->correction && ((is_same(left, sum->total) && is_same(right, sum->term)) ||
                               (is_same(right, sum->total) && is_same(left, sum->term)));
}

static bool is_zero(const struct node *value)
{
    value = bare(value);
    if (value->kind == NODE_CAST || is_operator(value, NODE_ASSIGN, "="))
        return is_zero(last_child(value));
    return value->kind == NODE_LITERAL && value->first->kind == TOKEN_NUMBER &&
           (value->is_constant ? !value->value : strtod(value->first->text, NULL) == 0);
}

/* `c = 0`, or `s = c = 0` */
static bool sets_to_zero(const struct node *node, const struct symbol *variable)
{
    node = bare(node);
    return is_operator(node, NODE_ASSIGN, "=") &&
           (assigned_variable(node) == variable ? is_zero(node) : sets_to_zero(child(node, 1), variable));
}

static bool starts_as_zero(const struct symbol *variable, const struct node *loop)
{
    if (variable->is_static || address_is_taken(variable) || may_change_in(child(loop, FOR_INIT), variable) ||
        find_kind(enclosing(loop, NODE_FUNCTION), NODE_LABEL))
        return false;
    for (const struct node *part = loop; part->parent->kind == NODE_BLOCK || part->parent->kind == NODE_IF;
         part = part->parent)
        for (int i = part->parent->kind == NODE_IF ? 0 : part->position - 1; i >= 0; i--) {
            const struct node *earlier = child(part->parent, i);
            if (find_kind(earlier, NODE_CASE))
                return false;
            if (declared_in(variable, earlier))
                return !may_change_in(earlier, variable) && variable->initializer &&
                       is_zero(variable->initializer);
            if (may_change_in(earlier, variable))
                return sets_to_zero(earlier, variable);
        }
    return false;
}

/* Whether the loop uses it only between two tokens, where it has the sum's type. */
static bool stays_within(const struct symbol *variable, const struct sum *sum, const struct node *loop,
                         const struct token *first, const struct token *last)
{
    EACH (use, variable->uses)
        if (contains(loop, use) && (use->first < first || use->first > last || contains(sum->term, use)))
            return false;
    return equal(variable->type->name, sum->total->type->name);
}

/* Whether an lvalue is the same object throughout the loop. */
static bool is_one_object(const struct node *object, const struct node *loop)
{
    object = bare(object);
    if (named_variable(object))
        return !declared_in(object->symbol, loop);
    if (object->kind == NODE_SUBSCRIPT ? !is_fixed(loop, child(object, 1))
                                       : object->kind != NODE_MEMBER && !is_operator(object, NODE_UNARY, "*"))
        return false;
    const struct node *base = bare(child(object, 0));
    return base->type->kind == TYPE_POINTER && base->kind != NODE_MEMBER ? is_fixed(loop, base)
                                                                         : is_one_object(base, loop);
}

/* Whether an expression is the total, or the whole of a struct or an array that holds it. */
static bool holds_total(const struct node *node, const struct node *total)
{
    const struct node *above = node->parent;
    while (above->is_implicit || above->kind == NODE_PARENS)
        above = above->parent;
    if ((above->kind == NODE_MEMBER || above->kind == NODE_SUBSCRIPT) && bare(child(above, 0)) == node)
        return false;
    for (total = bare(total); total->type->kind != TYPE_POINTER; total = bare(child(total, 0))) {
        if (same_expression(node, total))
            return true;
        if (total->kind != NODE_MEMBER && total->kind != NODE_SUBSCRIPT)
            break;
    }
    return false;
}

/* Whether some code, and what it calls, does nothing but add to the total, outside the sum's own steps. */
static bool only_adds(const struct node *code, const struct sum *sum, const struct token *first,
                      const struct token *last, struct map *seen)
{
    EACH_NODE (node, code) {
        const struct symbol *callee = called_function(node);
        if (callee && callee->definition && map_put(seen, callee, callee) &&
            !only_adds(callee->definition, sum, first, last, seen))
            return false;
        if (node->kind > NODE_TYPEOF || node != bare(node) || (first <= node->first && node->first <= last) ||
            !holds_total(node, sum->total))
            continue;
        const struct node *update = parent_past_parens(node);
        if (!is_operator(update, NODE_ASSIGN, "+= -=") || assigned_by(update) != node ||
            !is_discarded(update))
            return false;
    }
    return true;
}

/* Only the loop's own accumulators become exact. Any other total would just lose its correction. */
static bool is_accumulator(const struct sum *sum, const struct node *loop, const struct token *first,
                           const struct token *last)
{
    return is_one_object(sum->total, loop) && !mentions(sum->total, sum->correction) &&
           only_adds(loop, sum, first, last, &(struct map){.by_address = true});
}

static bool respell_sum(struct respelling *in, const struct node *loop, const struct sum *sum,
                        const struct step *steps, int count)
{
    const struct token *first = steps[0].statement->first,
                       *last = end_of_statement(steps[count - 1].statement);
    const struct type *type = sum->total->type;
    if (type->kind != TYPE_FLOAT || is_long_double(type) || has_effects(sum->total) || !sum->correction ||
        (steps[0].statement->kind == NODE_DECLARATIONS &&
         child(steps[0].statement, 0)->symbol != steps[0].variable) ||
        sum->correction == sum->next || sum->correction == sum->corrected || sum->next == sum->corrected ||
        !stays_within(sum->correction, sum, loop, first, last) || !starts_as_zero(sum->correction, loop) ||
        !is_accumulator(sum, loop, first, last))
        return false;
    for (int k = 0; k < 2; k++) {
        const struct symbol *temporary = k ? sum->corrected : sum->next;
        if (temporary &&
            (!stays_within(temporary, sum, loop, first, last) || mentions(sum->total, temporary) ||
             (!declared_in(temporary, loop) && is_read_after(temporary, loop))))
            return false;
    }
    add_change(&in->changes, first, last,
               format("{ const %s %s = %s; %s += %s; }", type->name, compensated_term, spell(sum->term),
                      spell(sum->total), compensated_term));
    return true;
}

static void respell_block(struct respelling *in, const struct node *loop, const struct node *block)
{
    LIST(struct step) steps = {0};
    struct sum sum;
    EACH (statement, block->children) {
        const bool sets = is_operator(statement, NODE_ASSIGN, "=");
        if (statement->kind != NODE_DECLARATIONS)
            PUSH(steps, ((struct step){statement, sets ? child(statement, 0) : NULL,
                                       sets ? child(statement, 1) : NULL,
                                       sets ? assigned_variable(statement) : NULL}));
        else
            EACH (declared, statement->children)
                PUSH(steps, ((struct step){statement, NULL, declared->initializer, declared->symbol}));
    }
    for (int i = 0; i + 3 <= steps.count; i++)
        if (i + 4 <= steps.count && match_kahan(steps.items + i, &sum))
            i += 3 * respell_sum(in, loop, &sum, steps.items + i, 4);
        else if (match_neumaier(steps.items + i, &sum))
            i += 2 * respell_sum(in, loop, &sum, steps.items + i, 3);
}

void respell_compensated_sums(struct respelling *in, const struct node *loop)
{
    EACH_NODE (node, child(loop, FOR_BODY))
        if (node->kind == NODE_BLOCK && token_is(node->first, "{"))
            respell_block(in, loop, node);
}
