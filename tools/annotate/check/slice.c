#include "config.h"

#include "slice.h"

static bool is_structure(const struct node *node)
{
    if (node->kind == NODE_PARENS || is_operator(node, NODE_BINARY, ","))
        return is_discarded(node);
    return node->kind == NODE_BLOCK || node->kind == NODE_DECLARATIONS ||
           (node->kind >= NODE_IF && node->kind <= NODE_LABEL);
}

static void find_units(node_list *units, struct node *node)
{
    if (!is_structure(node))
        PUSH(*units, node);
    else
        EACH (part, node->children)
            if (node->kind != NODE_CASE || part == last_child(node))
                find_units(units, part);
}

static void find_sites(struct slice *slice, const struct instance *caller, const struct node *site)
{
    EACH (use, caller->uses)
        if (use->kind == USE_CALL && map_put(&slice->sites, use->callee, site ? site : use->node))
            find_sites(slice, use->callee, site ? site : use->node);
}

struct slice empty_slice(const struct loop *loop)
{
    struct slice slice = {loop, .kept.by_address = true, .sites.by_address = true};
    find_units(&slice.units, loop->body);
    find_sites(&slice, loop->instances.items[0], NULL);
    return slice;
}

const struct node *site_of(const struct slice *slice, const struct access *access)
{
    if (access->kind != ACCESS_ELEMENT || access->node == slice->loop->statement)
        return NULL;
    return is_in_callee(access) ? map_get(&slice->sites, access->instance) : access->node;
}

bool is_in_slice(const struct slice *slice, const struct node *node)
{
    while (node && !map_get(&slice->kept, node))
        node = node->parent;
    return node != NULL;
}

/* A label or a case within an inner loop may be reached from anywhere. */
static bool is_tangled(const struct loop *loop)
{
    EACH_NODE (node, find_kind(loop->body, NODE_CASE) ? loop->body : NULL)
        if (node->kind == NODE_CASE && break_target(node)->kind != NODE_SWITCH)
            return true;
    return find_kind(loop->body, NODE_LABEL);
}

bool may_run_before(const struct loop *loop, const struct node *first, const struct node *second)
{
    for (const struct node *outer = first->parent; outer && outer != loop->statement; outer = outer->parent)
        if (is_loop(outer) && !runs_once(outer) && contains(outer, second))
            return true;
    return first->first <= second->last || find_kind(loop->body, NODE_LABEL);
}

static bool is_header(const struct node *node)
{
    const struct node *above = node->parent;
    return above->kind == NODE_FOR ? node->position != FOR_BODY
           : above->kind == NODE_DO
               ? node->position == 1
               : (above->kind == NODE_IF || above->kind == NODE_WHILE || above->kind == NODE_SWITCH) &&
                     node->position == 0;
}

static void keep(struct slice *slice, const struct node *part)
{
    if (!map_put(&slice->kept, part, part))
        return;
    PUSH(slice->parts, (struct node *)part);
    for (const struct node *inner = part; inner != slice->loop->body; inner = inner->parent) {
        node_list tests = {0};
        EACH (other, inner->parent->children)
            if (is_header(other) && (is_loop(inner->parent) || !is_header(inner)))
                find_units(&tests, other);
        EACH (test, tests)
            keep(slice, test);
    }
}

static bool is_own(const struct loop *loop, const struct symbol *variable)
{
    return variable->kind == SYMBOL_VARIABLE &&
           (declared_in(variable, loop->statement) || find_temporary(loop, variable) ||
            is_induction(loop, variable));
}

static bool is_shared_store(const struct loop *loop, const struct node *target)
{
    EACH (access, loop->accesses)
        if (access->node == target && access->root)
            return true;
    return false;
}

static bool may_store_through_pointer(const struct loop *loop, const struct node *unit)
{
    EACH_NODE (node, unit) {
        const struct node *target = assigned_by(node);
        if ((target && !named_variable(target) && !is_own_storage(target) &&
             !is_shared_store(loop, target)) ||
            (node->parent->kind == NODE_CALL && node->position && node->type->holds_pointer))
            return true;
    }
    return false;
}

static bool may_set(const struct loop *loop, const struct node *unit, const struct symbol *variable)
{
    return (unit->kind == NODE_VARIABLE && unit->symbol == variable) || may_change_in(unit, variable) ||
           (address_is_taken(variable) && may_store_through_pointer(loop, unit));
}

static bool may_skip(const struct loop *loop, const struct node *unit, const struct node *part)
{
    EACH_NODE (node, unit) {
        const struct node *target = node->kind == NODE_BREAK ? break_target(node) : node;
        while (node->kind == NODE_CONTINUE && !is_loop(target))
            target = target->parent;
        if ((target != node && contains(target, part)) || node->kind == NODE_GOTO ||
            (target != node && is_tangled(loop)))
            return true;
    }
    return false;
}

/* A pointer may lead to any variable whose address is taken, and whose value may be set after the pointer's.
 */
static bool reads_through_pointer(const struct slice *slice, const struct node *part, const struct node *unit)
{
    bool has_pointer = false;
    EACH_NODE (node, part)
        has_pointer |=
            node->kind == NODE_NAME && node->type->holds_pointer && is_own(slice->loop, node->symbol);
    EACH (other, slice->parts)
        EACH_NODE (node, has_pointer ? other : NULL)
            if (node->kind == NODE_NAME && is_own(slice->loop, node->symbol) && takes_address(node) &&
                may_set(slice->loop, unit, node->symbol))
                return true;
    return false;
}

static bool depends_on(const struct slice *slice, const struct node *part, const struct node *unit)
{
    const struct loop *loop = slice->loop;
    if (!may_run_before(loop, unit, part))
        return false;
    EACH_NODE (node, part)
        if (node->kind == NODE_NAME && is_own(loop, node->symbol) && may_set(loop, unit, node->symbol))
            return true;
    return may_skip(loop, unit, part) || reads_through_pointer(slice, part, unit);
}

void add_to_slice(struct slice *slice, const struct node *node, bool alone)
{
    EACH (unit, slice->units)
        if (contains(unit, node))
            keep(slice, alone && is_unconditional(node, unit) &&
                                !find_kind(unit, NODE_STATEMENT_EXPRESSION) &&
                                !(unit->kind == NODE_VARIABLE && !is_scalar(unit->type))
                            ? node
                            : unit);
    for (int before = 0; before < slice->parts.count;) {
        before = slice->parts.count;
        for (int i = 0; i < slice->parts.count; i++)
            EACH (unit, slice->units)
                if (!map_get(&slice->kept, unit) &&
                    (depends_on(slice, slice->parts.items[i], unit) ||
                     (unit->kind != NODE_EMPTY && is_variably_modified(unit->type) &&
                      unit->kind > NODE_BLOCK)))
                    keep(slice, unit);
    }
}

static void omit(omission_list *list, const struct slice *slice, const struct node *node)
{
    struct omission *omission = NEW(struct omission);
    EACH (part, slice->parts)
        if (contains(node, part))
            PUSH(omission->updates, part);
    if (is_structure(node) && (!is_loop(node) || omission->updates.count || is_tangled(slice->loop))) {
        EACH (part, node->children)
            if (node->kind != NODE_CASE || part == last_child(node))
                omit(list, slice, part);
        return;
    }
    omission->node =
        node->kind == NODE_VARIABLE ? (node->symbol->is_static ? NULL : node->initializer) : node;
    if (!map_get(&slice->kept, node) && omission->node &&
        (omission->node->kind <= NODE_STATEMENT_EXPRESSION || is_loop(node) ||
         (node->kind >= NODE_GOTO && node->kind <= NODE_CONTINUE && !is_tangled(slice->loop))))
        PUSH(*list, omission);
}

omission_list omissions_of(const struct slice *slice)
{
    omission_list list = {0};
    omit(&list, slice, slice->loop->body);
    return list;
}
