/* Whether two accesses could be to the same object at all, by C's rules and the program's declarations. */
#include "config.h"

#include "rules.h"

static bool is_variable(const struct capture *root)
{
    return root && root->kind == CAPTURE_ADDRESS;
}

/* Whether some pointer that the loop did not make itself could lead to a variable. */
static bool is_exposed(const struct loop *loop, const struct symbol *variable, bool to_own_pointers)
{
    EACH (use, variable->uses)
        if (takes_address(use) && (to_own_pointers || !contains(child(loop->statement, FOR_BODY), use)))
            return true;
    return variable->is_external || variable->has_hidden_uses;
}

bool is_shared_with_callees(const struct loop *loop, const struct symbol *variable)
{
    EACH (use, variable->uses)
        if (variable->is_static && enclosing(use, NODE_FUNCTION) != enclosing(loop->statement, NODE_FUNCTION))
            return true;
    return is_exposed(loop, variable, false);
}

static bool is_in_union(const struct node *node)
{
    EACH_NODE (part, node) {
        const struct type *record = part->kind == NODE_MEMBER ? base_of(child(part, 0)->type) : NULL;
        if (record && record->is_union)
            return true;
    }
    return false;
}

/* C's own rule: an object is only reached through its type, through a union, or as bytes. */
static bool types_may_alias(const struct loop *loop, const struct access *a, const struct access *b)
{
    if (loop->program->aliases_freely || !is_scalar(a->type) || !is_scalar(b->type) || a->size <= 1 ||
        b->size <= 1 || is_in_union(a->node) || is_in_union(b->node))
        return true;
    return a->type->kind == b->type->kind && a->size == b->size;
}

bool may_meet(const struct loop *loop, const struct access *a, const struct access *b)
{
    if (a->root && a->root == b->root)
        return true;
    if (is_variable(a->root) && is_variable(b->root))
        return false;
    for (int side = 0; side < 2; side++) {
        const struct access *one = side ? a : b, *other = side ? b : a;
        const struct symbol *variable = is_variable(one->root) ? one->root->variable : NULL;
        const struct type *type = variable ? innermost_element(variable->type) : NULL;
        const bool has_copy = find_temporary(loop, variable) || is_induction(loop, variable);
        const bool by_callee = variable && !other->root && other->node->kind == NODE_CALL &&
                               is_shared_with_callees(loop, variable);
        if (type && (type->is_const || !(by_callee || is_exposed(loop, variable, !other->root && !has_copy))))
            return false;
    }
    if (is_bounded(a) && is_bounded(b))
        return true;
    if (a->root && b->root &&
        (allocated_apart(loop, a->root, b->root) || restricted_apart(loop, a->root, b->root)))
        return false;
    return types_may_alias(loop, a, b);
}
