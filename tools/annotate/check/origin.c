/* Where a function's pointers come from. Arrays of unknown extent may still be known to be apart. */
#include "config.h"

#include "rules.h"

static bool is_allocation(const struct node *value)
{
    for (value = bare(value); value->kind == NODE_CAST && value->type->kind == TYPE_POINTER;)
        value = bare(last_child(value));
    const struct symbol *callee = called_function(value);
    return (value->is_constant && !value->value) ||
           (callee && !callee->definition && among(callee->name, "malloc calloc aligned_alloc"));
}

/* The local variable that a root is the value of, if only its own function's assignments can change it. */
static const struct symbol *own_pointer(const struct capture *root)
{
    const struct symbol *variable = root->kind == CAPTURE_VALUE ? root->variable : NULL;
    return variable && !variable->is_static && !address_is_taken(variable) ? variable : NULL;
}

/* Whether it only ever holds memory that this call of the function has allocated for it. */
static bool holds_fresh(const struct node *function, const struct symbol *variable)
{
    /* clang drops an initializer that it cannot parse. */
    if (!variable || variable->is_parameter || (token_is(variable->at + 1, "=") && !variable->initializer))
        return false;
    EACH_NODE (node, function) {
        if (node->kind == NODE_UNSUPPORTED)
            return false;
        if (node->kind == NODE_VARIABLE && node->symbol == variable && node->initializer &&
            !is_allocation(node->initializer))
            return false;
        if (assigned_variable(node) == variable &&
            !(is_operator(node, NODE_ASSIGN, "=") && is_allocation(child(node, 1))))
            return false;
    }
    return true;
}

static bool is_fresh(const struct node *function, const struct capture *root)
{
    return holds_fresh(function, own_pointer(root));
}

/* Its position among the arguments of a call, if it still has that argument's value; or else 0. */
static int argument_of(const struct node *function, const struct symbol *variable)
{
    int index = 0;
    EACH (parameter, function->children)
        if (parameter->kind == NODE_VARIABLE && (index++, parameter->symbol == variable))
            return assigns(function, variable) || variable->has_hidden_uses ? 0 : index;
    return 0;
}

static bool is_own_object(const struct node *function, const struct symbol *variable)
{
    return variable->type->kind == TYPE_ARRAY ||
           (!variable->is_static && !address_is_taken(variable) && holds_fresh(function, variable));
}

/* Whether two variables lead to different objects, by what every call of a static function passes. */
static bool are_passed_apart(const struct node *function, const struct symbol *a, const struct symbol *b,
                             int depth)
{
    enum { MAX_DEPTH = 3 };
    if (!a || !b || a == b)
        return false;
    if (is_own_object(function, a) && is_own_object(function, b))
        return true;
    const int first = argument_of(function, a), second = argument_of(function, b);
    const struct symbol *callee = function->symbol;
    if (!first || !second || callee->is_external || callee->has_hidden_uses || !callee->uses.count ||
        depth == MAX_DEPTH)
        return false;
    EACH (use, callee->uses) {
        const struct node *call = enclosing(use, NODE_CALL);
        if (!call || bare(child(call, 0)) != use || first >= call->children.count ||
            second >= call->children.count || !enclosing(call, NODE_FUNCTION) ||
            !are_passed_apart(enclosing(call, NODE_FUNCTION), named_variable(child(call, first)),
                              named_variable(child(call, second)), depth + 1))
            return false;
    }
    return true;
}

/* Whether its memory was there before the function was called, or is a variable. */
static bool is_older(const struct node *function, const struct capture *root)
{
    const struct symbol *variable = own_pointer(root);
    return root->kind == CAPTURE_ADDRESS ||
           (variable && variable->is_parameter && !assigns(function, variable));
}

bool allocated_apart(const struct loop *loop, const struct capture *a, const struct capture *b)
{
    const struct node *function = enclosing(loop->statement, NODE_FUNCTION);
    if (is_fresh(function, a))
        return is_fresh(function, b) || is_older(function, b);
    return (is_fresh(function, b) && is_older(function, a)) ||
           (!loop->program->may_rename && are_passed_apart(function, own_pointer(a), own_pointer(b), 0));
}

static bool is_restricted(const struct capture *root)
{
    return root->kind == CAPTURE_VALUE && root->type->is_restrict;
}

static bool hands_on(const struct node *use, int depth);

static bool callee_hands_on(const struct node *call, const struct node *argument, int depth)
{
    enum { MAX_DEPTH = 3 };
    int index = 1;
    EACH (parameter, called_function(call)->definition->children) {
        if (parameter->kind != NODE_VARIABLE || index >= call->children.count ||
            child(call, index++) != argument)
            continue;
        EACH (use, parameter->symbol->uses)
            if (depth == MAX_DEPTH || hands_on(use, depth + 1))
                return true;
        return false;
    }
    return true;
}

/* As strtol does through its second argument, and strtok for its next call. */
static bool library_hands_on(const struct node *call)
{
    EACH (argument, call->children) {
        const struct type *type = bare(argument)->type;
        if (argument->position && !type->name && type->element->kind == TYPE_POINTER)
            return true;
    }
    return call->type->kind == TYPE_POINTER &&
           (!is_discarded(call) || equal(called_function(call)->name, "strtok"));
}

/* Whether this use of a pointer may leave its value, or one that is based on it, anywhere else. */
static bool hands_on(const struct node *use, int depth)
{
    const struct node *above = use->parent;
    while (above->type->kind == TYPE_POINTER && !assigned_by(above) &&
           (above->kind == NODE_PARENS || above->kind == NODE_CAST || is_operator(above, NODE_BINARY, "+ -")))
        use = above, above = above->parent;
    if (above->kind == NODE_SUBSCRIPT || above->kind == NODE_MEMBER || is_operator(above, NODE_UNARY, "*"))
        return takes_address(above);
    if (assigned_by(above) == bare(use))
        return !is_discarded(above) && hands_on(above, depth);
    if (called_function(above) && called_function(above)->definition)
        return callee_hands_on(above, use, depth);
    if (called_function(above) && called_function(above)->is_system)
        return library_hands_on(above);
    return !is_discarded(use) && above->kind != NODE_IF && above->kind != NODE_SIZEOF &&
           !is_operator(above, NODE_UNARY, "!") && !is_operator(above, NODE_BINARY, "< <= > >= == != && ||");
}

/* The promise does not cover pointers that are based on the restricted one. The trace follows the body's. */
static bool is_shut_out(const struct loop *loop, const struct capture *restricted,
                        const struct capture *other)
{
    const struct node *function = enclosing(loop->statement, NODE_FUNCTION);
    if (!is_restricted(restricted) || other->kind == CAPTURE_FIRST || other->kind == CAPTURE_WRITTEN)
        return false;
    if (is_restricted(other) || is_fresh(function, other) ||
        (is_older(function, other) && !restricted->variable->is_static))
        return true;
    EACH (use, restricted->variable->uses)
        if (!contains(child(loop->statement, FOR_BODY), use) &&
            (restricted->variable->is_static || may_precede(use, loop->statement)) && hands_on(use, 0))
            return false;
    return !restricted->variable->is_external && !restricted->variable->has_hidden_uses;
}

bool restricted_apart(const struct loop *loop, const struct capture *a, const struct capture *b)
{
    return is_shut_out(loop, a, b) || is_shut_out(loop, b, a);
}
