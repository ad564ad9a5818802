/* Whether two accesses could be to the same object at all, by C's rules and the program's declarations. */
#include "config.h"

#include "rules.h"

#include <stdlib.h>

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

/* The greatest number that divides `period` and all but the constant part of an offset. */
static int64_t common_period(int64_t period, const struct poly *offset)
{
    for (const struct monomial *term = offset->terms.items; term < offset->terms.items + offset->terms.count;
         term++)
        for (int64_t other = term->degree && term->factor != INT64_MIN ? llabs(term->factor)
                                                                       : term->degree > 0;
             other;) {
            const int64_t rest = period % other;
            period = other;
            other = rest;
        }
    return period;
}

/* As x[3 * i] and x[3 * j + 1] do, whatever i and j are. */
static bool keep_to_own_bytes(const struct access *a, const struct access *b)
{
    const int64_t period = a->offset && b->offset ? common_period(common_period(0, a->offset), b->offset) : 0;
    if (!period || period < a->size + b->size || period > INT32_MAX)
        return false;
    const int64_t gap =
        (poly_constant_part(b->offset) % period - poly_constant_part(a->offset) % period + 2 * period) %
        period;
    return gap >= a->size && period - gap >= b->size;
}

/* The member that an object is, or is an element of; or null. */
static const struct node *member_around(const struct node *object)
{
    for (object = bare(object);
         object->kind == NODE_SUBSCRIPT && bare(child(object, 0))->type->kind == TYPE_ARRAY;)
        object = bare(child(object, 0));
    return object->kind == NODE_MEMBER && !object->is_bit_field ? object : NULL;
}

static const struct node *outer_member(const struct node *member)
{
    return child(member, 0)->type->kind == TYPE_POINTER ? NULL : member_around(child(member, 0));
}

/* Two structs of one type are the same or apart, so different members never meet. */
static bool are_different_members(const struct loop *loop, const struct access *a, const struct access *b)
{
    if (loop->program->aliases_freely || a->type != a->node->type || b->type != b->node->type ||
        a->size != a->type->size || b->size != b->type->size || is_in_union(a->node) || is_in_union(b->node))
        return false;
    for (const struct node *one = member_around(a->node); one; one = outer_member(one))
        for (const struct node *other = member_around(b->node); other; other = outer_member(other)) {
            const struct token *record = base_of(child(one, 0)->type)->declared;
            if (record && record == base_of(child(other, 0)->type)->declared && one->value != other->value)
                return true;
        }
    return false;
}

bool may_meet(const struct loop *loop, const struct access *a, const struct access *b)
{
    if (a->root && a->root == b->root)
        return a->kind != ACCESS_ELEMENT || b->kind != ACCESS_ELEMENT ||
               !(keep_to_own_bytes(a, b) || are_different_members(loop, a, b));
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
