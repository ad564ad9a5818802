/* Which inner loops the lanes of a group can share out, and what they must then replay. */
#include "config.h"

#include "front/library.h"
#include "redux/loop.h"
#include "rules.h"

#include <stdlib.h>

struct sharing {
    const struct loop *loop;
    const struct instance *instance;
    const struct counted *counted;
    const struct node *body;
    struct map carried; /* variables, and the nodes that name cells */
    struct shared_loop *shared;
    int operands;
};

static bool is_accumulator(const struct sharing *s, const struct node *node)
{
    return !s->instance->function && accumulator_at(s->loop, node);
}

static bool names_carried(const struct sharing *s, const struct node *node)
{
    return is_accumulator(s, node) || map_get(&s->carried, node) ||
           (node->kind == NODE_NAME && map_get(&s->carried, node->symbol));
}

static bool uses_carried(const struct sharing *s, const struct node *root)
{
    EACH_NODE (node, root)
        if (names_carried(s, node))
            return true;
    return false;
}

/* The variable that an object is a part of, or null if a pointer leads to it. */
static const struct symbol *holder_of(const struct node *object)
{
    for (object = bare(object); object->kind == NODE_MEMBER || object->kind == NODE_SUBSCRIPT;
         object = bare(child(object, 0)))
        if (bare(child(object, 0))->type->kind == TYPE_POINTER)
            return NULL;
    return named_variable(object);
}

static bool changes_in_trips(const struct sharing *s, const struct symbol *variable)
{
    EACH_NODE (node, s->body)
        if (assigned_by(node) && holder_of(assigned_by(node)) == variable)
            return true;
    return variable == s->counted->header->index.variable || declared_in(variable, s->body);
}

static bool varies(const struct sharing *s, const struct node *root)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_NAME && changes_in_trips(s, node->symbol))
            return true;
    return false;
}

static bool address_varies(const struct sharing *s, const struct node *object)
{
    EACH_NODE (node, object)
        if (node->kind == NODE_NAME && node->symbol != holder_of(object) && changes_in_trips(s, node->symbol))
            return true;
    return false;
}

static bool has_simple_header(const struct sharing *s)
{
    const struct header *header = s->counted->header;
    const struct type *compared = header->bound->type;
    int64_t step;
    return constant_step(&header->index, &step) && !header->rest && !header->offset && is_integer(compared) &&
           header->index.variable->type->size >= 4 && flatten(child(header->loop, FOR_STEP)).count == 1 &&
           among(header->relation, step > 0 ? "< <=" : "> >=") &&
           (compared->is_signed || !header->relation[1]) && !has_effects(header->bound) &&
           !(s->loop->error && find_kind(header->bound, NODE_CALL)) && !varies(s, header->bound) &&
           !uses_carried(s, header->bound);
}

/* A statement is replayed outside the scope of the body's types. */
static bool has_simple_control(const struct sharing *s)
{
    if (find_kind(s->body, NODE_TYPE) || find_kind(s->body, NODE_TYPEOF))
        return false;
    EACH_NODE (node, s->body)
        if (node->kind == NODE_BREAK || node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
            node->kind == NODE_LABEL || node->kind == NODE_CASE ||
            (node->kind == NODE_CALL && !equal(node->type->name, "void") && has_effects(node)))
            return false;
    EACH (call, s->loop->calls)
        if (call->caller == s->instance && contains(s->body, call->node) &&
            stores_through_arguments(call->name))
            return false;
    EACH_NODE (node, s->body) {
        bool is_assertion = false;
        EACH (call, s->instance->assertions)
            is_assertion |= call == node;
        if (node->kind == NODE_CALL && equal(node->type->name, "void") && !is_assertion)
            return false;
    }
    return true;
}

static bool sets_afresh(const struct node *statement, const struct symbol *variable)
{
    const node_list parts = flatten(statement);
    EACH (part, parts)
        if (mentions(part, variable))
            return is_operator(part, NODE_ASSIGN, "=") && assigned_variable(part) == variable &&
                   !mentions(child(part, 1), variable);
    return false;
}

/* Whether a trip sets a scalar before this use of it. */
static bool is_set_before(const struct sharing *s, const struct node *use)
{
    for (const struct node *node = use; node != s->body->parent; node = node->parent) {
        const struct node *above = node->parent;
        if ((node == s->body || node->kind == NODE_BLOCK) && sets_afresh(node, use->symbol))
            return true;
        if (node != s->body && above->kind == NODE_FOR && sets_afresh(child(above, FOR_INIT), use->symbol))
            return true;
    }
    return false;
}

static bool is_private(const struct sharing *s, const struct symbol *variable)
{
    if (declared_in(variable, s->body))
        return true;
    EACH (use, variable->uses)
        if (contains(s->body, use) && !is_set_before(s, use))
            return false;
    return is_scalar(variable->type) && !is_read_after(variable, s->counted->header->loop);
}

static const struct access *store_to(const struct sharing *s, const struct node *target)
{
    for (int i = s->counted->first_access; i < s->counted->end_access; i++) {
        const struct access *access = s->loop->accesses.items[i];
        if (access->writes && access->instance == s->instance && bare(access->node) == bare(target))
            return access;
    }
    return NULL;
}

/* Whether each trip stores to its own element. */
static bool moves_with_trips(const struct sharing *s, const struct access *store)
{
    const struct atom *counter = s->counted->counter;
    const atom_list atoms = poly_varying(store->offset);
    int64_t stride;
    EACH (atom, atoms)
        if (!counter || atom->number > counter->number)
            return false;
    return store->offset && counter && poly_is_constant(poly_coefficient(store->offset, counter), &stride) &&
           llabs(stride) >= store->size;
}

/* Whatever else the trips do with its array must be to the same element. */
static bool take_store(struct sharing *s, const struct node *assignment, const struct access *store)
{
    const bool is_cell = !address_varies(s, store->node);
    node_list *references = NEW(node_list);
    if (map_get(&s->carried, store->node))
        return true;
    if (!store->root || !has_own_address(store) ||
        (is_cell ? has_effects(store->node) || !is_scalar(store->type) || store->type->kind == TYPE_POINTER ||
                       bare(assignment) != assignment || find_kind(s->body, NODE_CONTINUE) ||
                       (assignment != s->body && assignment->parent != s->body)
                 : !moves_with_trips(s, store)))
        return false;
    for (int i = s->counted->first_access; i < s->counted->end_access; i++) {
        const struct access *other = s->loop->accesses.items[i];
        if (other->root != store->root)
            continue;
        if (is_cell ? other->instance != s->instance || !contains(s->body, other->node) ||
                          !same_expression(other->node, store->node)
                    : !poly_equal(other->offset, store->offset) || other->size != store->size)
            return false;
        if (is_cell && map_put(&s->carried, other->node, other))
            PUSH(*references, (struct node *)other->node);
    }
    if (is_cell)
        PUSH(s->shared->cells, references);
    s->shared->stores |= !is_cell;
    return true;
}

/* All of it is handed from lane to lane, and a temporary's last value is kept in the state. */
static bool carry(struct sharing *s, const struct symbol *variable)
{
    enum { MOST_BYTES = 256 };
    if (map_put(&s->carried, variable, variable))
        PUSH(s->shared->variables, variable);
    EACH (a, s->loop->accumulators)
        s->shared->carries_state |= a->variable == variable;
    return !address_is_taken(variable) && !variable->type->holds_pointer && variable->type->size > 0 &&
           variable->type->size <= MOST_BYTES;
}

static bool find_carried(struct sharing *s)
{
    EACH_NODE (node, s->body) {
        const struct node *target = assigned_by(node);
        const struct access *store = target ? store_to(s, target) : NULL;
        const struct symbol *variable = target && !store ? holder_of(target) : NULL;
        s->shared->carries_state |= is_accumulator(s, node);
        if (!target || is_accumulator(s, target) || (variable && is_private(s, variable)))
            continue;
        if (store ? !take_store(s, node, store) : !variable || !carry(s, variable))
            return false;
    }
    EACH (cell, s->shared->cells)
        EACH (part, bare(cell->items[0])->children)
            if (uses_carried(s, part))
                return false;
    return true;
}

static bool is_always_evaluated(const struct node *part, const struct node *statement)
{
    for (const struct node *node = part; node != statement; node = node->parent) {
        const struct node *above = node->parent;
        const bool chooses = above->kind == NODE_IF || above->kind == NODE_CONDITIONAL ||
                             is_operator(above, NODE_BINARY, "&& ||");
        if (chooses ? node->position > 0 : !is_unconditional(node, above))
            return false;
    }
    return true;
}

/* A lane works it out whether or not the replay will want it. */
static bool add_operand(struct sharing *s, struct replay *replay, const struct node *node)
{
    struct operand_of_trip *operand = NEW(struct operand_of_trip);
    *operand = (struct operand_of_trip){node, s->operands, true};
    EACH (other, replay->operands)
        if (same_expression(other->node, node) && equal(other->node->type->name, node->type->name))
            *operand = (struct operand_of_trip){node, other->number, false};
    s->operands += operand->is_first;
    PUSH(replay->operands, operand);
    return (is_integer(node->type) || node->type->kind == TYPE_FLOAT) && !has_effects(node) &&
           (!operand->is_first || is_always_evaluated(node, replay->statement) || cannot_fail(node));
}

static bool can_replay(const struct sharing *s, const struct node *node)
{
    const struct symbol *callee = called_function(node);
    switch (node->kind) {
    case NODE_CALL:
        return callee && !callee->definition &&
               among(without_builtin(callee->name), "fmin fmax fma fabs fminf fmaxf fmaf fabsf");
    case NODE_MEMBER:
    case NODE_SUBSCRIPT: return map_get(&s->carried, holder_of(node)) != NULL;
    case NODE_UNARY:
    case NODE_POSTFIX:
    case NODE_ASSIGN:
        return assigned_by(node) ? names_carried(s, bare(assigned_by(node))) ||
                                       map_get(&s->carried, holder_of(assigned_by(node)))
                                 : !among(node->text, "* &");
    default:
        return node->kind == NODE_PARENS || node->kind == NODE_CAST || node->kind == NODE_BINARY ||
               node->kind == NODE_CONDITIONAL || node->kind == NODE_IF || node->kind == NODE_BLOCK;
    }
}

/* The replay needs each of a floating sum's operands by itself, to keep the sum in range. */
static bool holds_summed_operand(const struct sharing *s, const struct node *node)
{
    EACH (a, s->loop->accumulators)
        EACH (update, a->updates) {
            const bool is_near =
                a->operation == OP_SUM && !is_integer(a->type) && contains(update->assignment, node);
            const node_list operands = is_near ? summed_operands(a, update) : (node_list){0};
            EACH (operand, operands)
                if (contains(node, operand) && (operand->first != node->first || operand->last != node->last))
                    return true;
        }
    return false;
}

static bool find_operands(struct sharing *s, struct replay *replay, const struct node *node)
{
    if (names_carried(s, node) || node->kind == NODE_EMPTY)
        return true;
    if (!uses_carried(s, node) && !holds_summed_operand(s, node))
        return node->kind < NODE_STATEMENT_EXPRESSION &&
               ((!varies(s, node) && (node->is_constant || cannot_fail(node))) ||
                add_operand(s, replay, node));
    EACH (part, node->children)
        if (!find_operands(s, replay, part))
            return false;
    s->shared->indexes_carried |= node->kind == NODE_SUBSCRIPT && !child(node, 1)->is_constant;
    return can_replay(s, node);
}

static bool find_replays(struct sharing *s, const struct node *statement, bool is_always_reached)
{
    if (!uses_carried(s, statement))
        return true;
    if (statement->kind == NODE_BLOCK ||
        (statement->kind == NODE_IF && !uses_carried(s, child(statement, 0)))) {
        EACH (part, statement->children)
            if (!find_replays(s, part, is_always_reached && statement->kind == NODE_BLOCK))
                return false;
        return true;
    }
    struct replay *replay = NEW(struct replay);
    *replay = (struct replay){statement, .is_always_reached = is_always_reached};
    PUSH(s->shared->replays, replay);
    return find_operands(s, replay, statement);
}

/* Of the loads that move with both the row and the trip, as those of a matrix do. */
static bool goes_across(const struct sharing *s)
{
    const struct atom *counter = s->counted->counter;
    int across = 0;
    for (int i = s->counted->first_access; i < s->counted->end_access && counter; i++) {
        const struct poly *offset = s->loop->accesses.items[i]->offset;
        const atom_list atoms = poly_varying(offset);
        EACH (atom, atoms)
            if (atom->in_term == IS_COLUMN)
                across += is_short_step(poly_coefficient(offset, atom)) -
                          is_short_step(poly_coefficient(offset, counter));
    }
    return across > 0;
}

/* Repeats of an operand are free, and the calls that can be replayed are single instructions. */
static int weight_of(const struct sharing *s, const struct node *node, int of_call)
{
    int weight = node->kind == NODE_CALL && !can_replay(s, node) ? of_call : !node->is_implicit;
    EACH (replay, s->shared->replays)
        EACH (operand, replay->operands)
            if (operand->node == node && !operand->is_first)
                return 0;
    EACH (part, node->children)
        weight += weight_of(s, part, of_call);
    return weight;
}

/* A batch keeps several loads in flight for each lane, which a costly trip has no need of. Rows that gather
 * are seldom long, and their registers are better spent on more of them. A small group needs twice the batch.
 */
static int batch_for(const struct sharing *s)
{
    enum { CHEAP_NODES = 80, MOST_OPERANDS = 2 };
    const int nodes = weight_of(s, s->body, CHEAP_NODES / 2);
    bool gathers = false;
    for (int i = s->counted->first_access; i < s->counted->end_access; i++)
        gathers |= !is_bounded(s->loop->accesses.items[i]);
    return nodes > 2 * CHEAP_NODES                                  ? 1
           : nodes > CHEAP_NODES / 2 || s->operands > MOST_OPERANDS ? 2
           : gathers                                                ? 4
           : s->operands > 1                                        ? 8
           : s->shared->goes_across                                 ? 32
                                                                    : 16;
}

/* A few trips that depend on the data, in a loop that has many, would leave most of a group idle. */
static bool is_worth_sharing(const struct counted *counted, const struct node *code)
{
    const struct node *loop = counted->header->loop;
    bool is_nested = false;
    for (const struct node *above = loop->parent; above != code && contains(code, above);
         above = above->parent)
        is_nested |= is_loop(above) && !runs_once(above);
    return holds_long_loop(loop, 0) && !holds_long_loop(child(loop, FOR_BODY), 0) &&
           (!is_nested || counted->header->count);
}

static void try_sharing(struct loop *loop, struct instance *instance, const struct counted *counted,
                        struct map *covered)
{
    struct sharing s = {loop,
                        instance,
                        counted,
                        child(counted->header->loop, FOR_BODY),
                        {.by_address = true},
                        NEW(struct shared_loop),
                        0};
    if (!is_worth_sharing(counted, code_of(loop, instance)) || !has_simple_control(&s) || !find_carried(&s) ||
        !has_simple_header(&s) || !find_replays(&s, s.body, !find_kind(s.body, NODE_CONTINUE)))
        return;
    s.shared->header = counted->header;
    s.shared->goes_across = goes_across(&s);
    s.shared->batch = batch_for(&s);
    PUSH(instance->shared_loops, s.shared);
    for (int i = counted->first_access; i < counted->end_access; i++)
        map_put(covered, loop->accesses.items[i], counted);
    loop->has_groups = true;
    loop->traits |= (s.shared->stores || s.shared->cells.count ? REDUX_GROUPS_STORE : 0) |
                    (s.shared->goes_across ? REDUX_SMALL_GROUPS : 0) |
                    (s.shared->batch >= 8 ? REDUX_GROUPS_LOAD_AHEAD : 0);
}

/* Returns false if the group could not make it together. */
static bool add_group_store(struct loop *loop, const struct access *store)
{
    struct node *assignment = parent_past_parens(store->node);
    if (!store->instance || !has_own_address(store) || !assignment || !assigned_by(assignment))
        return false;
    PUSH(loop->instances.items[store->instance->number]->group_stores, assignment);
    return true;
}

void plan_groups(struct loop *loop)
{
    struct map covered = {.by_address = true};
    if (loop->form != FORM_HEAVY || loop->cpu_only || loop->binned.count || loop->first_exit ||
        has_merger(loop))
        return;
    EACH (instance, loop->instances)
        EACH (counted, instance->counted)
            try_sharing(loop, instance, counted, &covered);
    EACH (access, loop->accesses)
        if (loop->has_groups && access->kind == ACCESS_ELEMENT && access->writes &&
            !map_get(&covered, access))
            loop->has_groups = add_group_store(loop, access);
}
