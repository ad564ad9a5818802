/* Where a function's pointers come from. Arrays of unknown extent may still be known to be apart. */
#include "config.h"

#include "model.h"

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
static bool is_fresh(const struct node *function, const struct capture *root)
{
    const struct symbol *variable = own_pointer(root);
    if (!variable || variable->is_parameter)
        return false;
    EACH_NODE (node, function) {
        if (node->kind == NODE_UNSUPPORTED)
            return false;
        if (node->kind == NODE_VARIABLE && node->symbol == variable && node->initializer &&
            !is_allocation(node->initializer))
            return false;
        if (assigned_by(node) && named_variable(assigned_by(node)) == variable &&
            !(is_operator(node, NODE_ASSIGN, "=") && is_allocation(child(node, 1))))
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
    return is_fresh(function, b) && is_older(function, a);
}
