/* The match pass, for the first part of a header: where it starts the index, and whether it can run twice. */
#include "config.h"

#include "matchers.h"

#include <string.h>

static bool is_reachable_by_pointer(const struct symbol *variable)
{
    return variable->is_static || address_is_taken(variable);
}

/* Whether two lvalues may share memory. */
static bool may_overlap(const struct node *a, const struct node *b)
{
    const struct symbol *first = named_variable(a), *second = named_variable(b);
    if (first && second)
        return first == second;
    const struct symbol *variable = first ? first : second;
    return !variable || !is_scalar(variable->type) || is_reachable_by_pointer(variable);
}

static bool may_alter(const struct node *node, const struct symbol *variable)
{
    const struct node *target = assigned_by(node);
    if (target && named_variable(target))
        return named_variable(target) == variable;
    return (target || node->kind == NODE_CALL || node->kind == NODE_UNSUPPORTED) &&
           is_reachable_by_pointer(variable);
}

struct node *match_start(const struct node *init, const struct symbol *index)
{
    const struct node *setting = NULL;
    EACH_NODE (node, init) {
        if (setting && may_alter(node, index) && (assigned_by(node) || !contains(setting, node)))
            return NULL;
        if ((node->kind == NODE_VARIABLE && node->symbol == index) || assigned_variable(node) == index)
            setting = node;
    }
    if (!setting || setting->kind == NODE_VARIABLE)
        return setting ? setting->initializer : NULL;
    for (const struct node *above = setting->parent; above != init->parent; above = above->parent)
        if (may_alter(above, index))
            return NULL;
    return is_operator(setting, NODE_ASSIGN, "=") && is_unconditional(setting, init) ? child(setting, 1)
                                                                                     : NULL;
}

static bool reads_before(const struct node *init, const struct node *assignment)
{
    EACH_NODE (node, init)
        if (is_load(node) && node->first <= assignment->last && may_overlap(node, assigned_by(assignment)))
            return true;
    return false;
}

bool may_run_twice(const struct node *init)
{
    EACH_NODE (node, init) {
        if (node->kind == NODE_CALL || node->kind == NODE_UNSUPPORTED || node->kind == NODE_LABEL ||
            is_loop(node) || node->type->is_volatile ||
            (node->kind == NODE_VARIABLE && node->symbol->has_cleanup))
            return false;
        if (assigned_by(node) && (!is_operator(node, NODE_ASSIGN, "=") || reads_before(init, node)))
            return false;
    }
    return true;
}
