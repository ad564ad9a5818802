/* What is taken on a construct's word. That its iterations are independent is not, unless it is the word
 * `independent`, so a race cannot change a result. */
#include "config.h"

#include "clauses.h"
#include "match/match.h"

static bool is_private_around(const construct_list *all, const struct node *use)
{
    for (const struct construct *c = construct_around(all, use); c; c = c->outer)
        if (sharing_of(c, use->symbol->name) & IS_PRIVATE)
            return true;
    return false;
}

static bool is_changed_by_other_loop(const construct_list *all, const struct node *use)
{
    for (const struct construct *c = construct_around(all, use); c; c = c->outer)
        if (is_worksharing(c) && may_change_in(c->directive->statement, use->symbol))
            return true;
    return false;
}

/* Whether a use outside a loop is in another, whose iterations each set what they read. */
static bool is_scratch_of_other_loop(const construct_list *all, const struct node *loop,
                                     const struct node *use)
{
    for (const struct construct *c = construct_around(all, use); c; c = c->outer) {
        const struct node *other = c->directive->statement;
        if (c->traits & TAKES_LOOP && !contains(other, loop) && fills_before_reading(other, use->symbol))
            return true;
    }
    return false;
}

static bool is_private_within(const struct construct *c, const struct node *use)
{
    EACH_CONSTRUCT (inner, c)
        if (inner != c && sharing_of(inner, use->symbol->name) & IS_PRIVATE &&
            contains(inner->directive->statement, use))
            return true;
    return false;
}

/* Whether the first thing that the loop is sure to do with a variable is to read it. */
static bool is_read_first(const struct node *loop, const struct symbol *variable)
{
    EACH_NODE (node, loop) {
        if (node->kind != NODE_NAME || node->symbol != variable || is_in_constant_sizeof(node))
            continue;
        const struct node *above = node;
        while (above != loop && !assigned_by(above))
            above = above->parent;
        const bool is_set =
            may_change(node) &&
            (takes_address(node) || (equal(above->text, "=") && !mentions(child(above, 1), variable)));
        for (above = node; above != loop; above = above->parent)
            if (above->parent->kind == NODE_IF || above->parent->kind == NODE_CONDITIONAL)
                return false;
        return !is_set;
    }
    return false;
}

static bool may_repeat_in(const struct node *scope, const struct node *loop)
{
    for (const struct node *at = loop; at != scope; at = at->parent)
        if (at != loop && is_loop(at) && !runs_once(at))
            return true;
    return scope != loop && ((is_loop(scope) && !runs_once(scope)) || find_kind(scope, NODE_GOTO));
}

/* Only then can a loop that is repeated know that its thread has been there before. */
static bool can_tell_turns_apart(const struct node *scope, const struct node *loop)
{
    EACH_NODE (node, may_repeat_in(scope, loop) ? scope : NULL) {
        const struct symbol *variable = assigned_variable(node);
        if (variable && is_integer(variable->type) && !contains(loop, node) && mentions(loop, variable) &&
            !fills_before_reading(loop, variable))
            return true;
    }
    return false;
}

/* Where the compiler ignores the directive, the loop sees what the program has put in the original. */
static bool may_hold_value(const construct_list *all, const struct node *loop, const struct symbol *variable)
{
    EACH (use, variable->uses)
        if (!contains(loop, use) && may_change(use) && !is_private_around(all, use) &&
            !is_changed_by_other_loop(all, use))
            return true;
    return is_scalar(variable->type) || variable->initializer || variable->is_parameter;
}

/* Whether an iteration can know which one its thread ran before it. */
static bool has_known_order(const struct construct *c)
{
    return c && (c->has_chunks || is_named(c, "serial") || equal(c->directive->threads, "1") ||
                 equal(c->directive->condition, "0") || has_known_order(c->outer));
}

/* A private variable that nothing else sets has no value for a thread's first iteration, and any iteration
 * may be that one. If the thread's earlier loops can have set it, the iteration must be seen to do so itself.
 * Returns null for other variables. */
static struct operand *as_scratch(const construct_list *all, const struct construct *c,
                                  const struct symbol *variable)
{
    const struct node *loop = c->directive->statement;
    bool starts_set = false, is_inner = true;
    const struct node *scope = private_scope(c, variable, &starts_set);
    EACH (use, variable->uses)
        is_inner &= !contains(loop, use) || is_private_within(c, use);
    if (is_read_first(child(loop, FOR_BODY), variable) ||
        (!c->is_enabled && may_hold_value(all, loop, variable)))
        return NULL;
    const bool may_inherit = !fills_before_reading(child(loop, FOR_BODY), variable);
    if (is_inner)
        scope = loop;
    else if (!scope && !may_inherit && !variable->is_static && !variable->has_hidden_uses)
        scope = enclosing(loop, NODE_FUNCTION); /* it need not be private at all */
    else if (!scope || starts_set || (may_inherit && has_known_order(c)))
        return NULL;
    if (may_inherit && can_tell_turns_apart(scope, loop))
        return NULL;
    struct operand *operand = NEW(struct operand);
    *operand = (struct operand){variable->name, variable->name, variable->name, directive_token(c->directive),
                                .is_dead = !variable->is_external && !variable->copied_for.count};
    EACH (statement, variable->copied_for)
        if (contains(scope, statement))
            return NULL;
    EACH (use, variable->uses) {
        if (contains(scope, use) && !contains(loop, use) &&
            (may_inherit || !is_scratch_of_other_loop(all, loop, use)))
            return NULL;
        operand->is_dead &= contains(scope, use) || is_private_around(all, use);
    }
    return operand;
}

static bool is_offloaded(const struct construct *c)
{
    return c && (c->traits & OFFLOADS || is_offloaded(c->outer));
}

/* For a device's code, a data clause may say how long the array is that a pointer leads to. */
static struct operand *as_section(const struct program *program, const struct construct *c,
                                  const struct symbol *variable)
{
    const struct node *loop = c->directive->statement;
    struct operand *whole = whole_section(variable, loop);
    for (c = is_offloaded(c) ? c : NULL; c && !whole; c = c->outer)
        EACH (array, c->directive->arrays)
            if (equal(array->key, variable->name) && array->section.count == 1 && speaks_of(c, variable) &&
                !among(array->section.items->length, "0 1") && section_holds_at(program, c, loop, array))
                whole = array;
    return whole;
}

void take_programmers_word(const struct program *program, const construct_list *all, struct directive *d)
{
    const struct construct *c = d->construct;
    struct map sections = {.by_address = true}, others = {.by_address = true};
    EACH_NODE (node, d->statement) {
        const struct node *target = assigned_by(node);
        const struct symbol *variable = target ? base_variable(target) : NULL;
        bool starts_set;
        if (variable && variable != named_variable(target) && !declared_in(variable, d->statement) &&
            !names_reduction(d, variable->name) && !as_scratch(all, c, variable) &&
            (is_exclusive(all, node) || private_scope(c, variable, &starts_set)) &&
            map_put(&sections, variable, variable) && as_section(program, c, variable))
            PUSH(d->sections, as_section(program, c, variable));
        variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        if (variable && !declared_in(variable, d->statement) && may_change(node) &&
            map_put(&others, variable, variable) && as_scratch(all, c, variable))
            PUSH(d->privates, as_scratch(all, c, variable));
    }
    d->independent = c->directive->independent;
}

/* Whether a gang, or the reduction, has this variable in place of memory that all iterations share. */
static bool is_gangs_own(const struct construct *c, const struct symbol *variable)
{
    bool is_in_region = false;
    for (; c && !is_in_region; c = c->outer) {
        if (sharing_of(c, variable->name) & (IS_PRIVATE | IS_FIRSTPRIVATE | IS_REDUCED) ||
            (!variable->is_static && declared_in(variable, c->directive->statement)))
            return true;
        is_in_region = c->traits & OFFLOADS;
    }
    return !is_in_region && !variable->is_static;
}

static bool is_scratch(const struct directive *d, const struct symbol *variable)
{
    EACH (operand, d->privates)
        if (equal(operand->key, variable->name))
            return true;
    return false;
}

/* A pointer to such a variable may lead to it from any store. */
static const struct node *reach_of_gangs_own(const struct directive *d)
{
    const struct construct *c = d->construct;
    EACH_NODE (node, enclosing(d->statement, NODE_FUNCTION)) {
        const struct symbol *variable = node->kind == NODE_NAME ? named_variable(node) : NULL;
        if (!variable || declared_in(variable, d->statement) || !is_gangs_own(c, variable))
            continue;
        const bool is_inside = contains(d->statement, node), is_own = is_scratch(d, variable);
        if (takes_address(node) && may_change(node) && !(is_inside && is_own))
            return node;
        if (is_inside && !is_own && !names_reduction(d, variable->name) &&
            (variable->type->kind == TYPE_POINTER ? sharing_of(c, variable->name) & IS_REDUCED
                                                  : !is_scalar(variable->type) && may_change(node)))
            return node;
    }
    return NULL;
}

/* It says nothing of a store under `atomic`, which another file's function may have, or to a gang's own. */
const struct diagnostic *check_independent(const construct_list *all, const struct loop *loop)
{
    if (!loop->directive->independent)
        return NULL;
    EACH (access, loop->accesses) {
        const struct symbol *callee = access->instance ? access->instance->function : NULL;
        if (access->writes && access->kind == ACCESS_ELEMENT &&
            (is_exclusive(all, access->node) || (callee && callee->is_imported)))
            return because(access->node->first, "different iterations may update '%s'", spell(access->node));
    }
    if (loop->calls_unseen)
        return because(loop->statement->first,
                       "it calls a function that may update what its iterations share");
    const struct node *own = reach_of_gangs_own(loop->directive);
    return own ? because(own->first, "different iterations may update a gang's own '%s'", spell(own)) : NULL;
}
