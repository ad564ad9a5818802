/* What an expression's syntax alone shows about its value. */
#include "config.h"

#include "front/library.h"
#include "model.h"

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

bool cannot_fail(const struct node *expression)
{
    EACH_NODE (node, expression) {
        const bool divides = is_operator(node, NODE_BINARY, "/ %") && is_integer(node->type);
        if (node->kind == NODE_CALL || node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*") ||
            (node->kind == NODE_MEMBER && child(node, 0)->type->kind == TYPE_POINTER) ||
            (divides && !(child(node, 1)->is_constant && child(node, 1)->value > 0)))
            return expression->is_constant;
    }
    return true;
}

static int64_t precision_of(const struct type *type)
{
    type = type->kind == TYPE_COMPLEX ? type->element : type;
    return type->kind == TYPE_FLOAT ? type->size : 0;
}

bool changes_precision(const struct node *node, int64_t size)
{
    return node->kind == NODE_CAST && precision_of(node->type) == size &&
           precision_of(last_child(node)->type) + size == sizeof(float) + sizeof(double) &&
           bare(last_child(node))->kind != NODE_LITERAL && !is_in_static_initializer(node);
}

bool is_one_bit(const struct loop *loop, const struct node *node)
{
    int64_t constant;
    if (node->kind != NODE_BINARY || node->is_constant || loop->form == FORM_HEAVY ||
        !is_integer(node->type) || (contains(loop->statement, node) && !contains(loop->body, node)))
        return false;
    const struct node *user = parent_past_parens(node);
    const bool becomes_flag = user->kind == NODE_CAST && user->type->kind == TYPE_BOOL;
    if (among(node->text, "&& ||"))
        return becomes_flag && is_operator(user->parent, NODE_ASSIGN, "=") &&
               !accumulator_at(loop, child(user->parent, 0)) && !assigned_variable(user->parent);
    return constant_value(child(node, 1), &constant) && !loop->needs_no_lanes &&
           !is_induction(loop, named_variable(child(node, 0))) &&
           (equal(node->text, "&") ? constant == 1 : equal(node->text, "%") && constant == 2) &&
           (becomes_flag || user->kind == NODE_IF || user->kind == NODE_CONDITIONAL ||
            is_operator(user, NODE_UNARY, "!") || is_operator(user, NODE_BINARY, "&& || == !="));
}
