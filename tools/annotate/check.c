/* The check pass: no iteration may leave the loop, or touch what another one stores. What cannot be settled
 * here becomes a hazard, which the rewritten file tests each time that the loop runs. */
#include "config.h"

#include "limit.h"
#include "model.h"

#include <stdlib.h>

static bool has_label(const struct node *root, const char *name)
{
    EACH_NODE (node, root)
        if (node->kind == NODE_LABEL && equal(node->text, name))
            return true;
    return false;
}

static const struct node *break_target(const struct node *node)
{
    while (!is_loop(node) && node->kind != NODE_SWITCH)
        node = node->parent;
    return node;
}

const struct node *jump_into(const struct node *statement)
{
    if (!find_kind(statement, NODE_LABEL) && !find_kind(statement, NODE_CASE))
        return NULL;
    EACH_NODE (node, enclosing(statement, NODE_FUNCTION))
        if (contains(statement, node)
                ? node->kind == NODE_CASE && !contains(statement, enclosing(node, NODE_SWITCH))
                : node->kind == NODE_GOTO && has_label(statement, node->text))
            return node;
    return NULL;
}

void check_control(struct loop *loop)
{
    const struct node *whole = loop->statement, *jump = jump_into(whole);
    EACH_NODE (node, whole)
        if (node->kind == NODE_RETURN || (node->kind == NODE_BREAK && break_target(node) == whole) ||
            (node->kind == NODE_GOTO && !has_label(loop->body, node->text)))
            complain(loop->problems, node->first,
                     "every iteration must run; set a flag under 'or' or 'min' instead",
                     "'%s' leaves the loop early", node->first->text);
    if (jump)
        complain(loop->problems, jump->first, NULL, "'%s' jumps into the loop", jump->first->text);
}

static bool is_variable(const struct capture *root)
{
    return root && root->kind == CAPTURE_ADDRESS;
}

bool is_exposed(const struct loop *loop, const struct symbol *variable, bool to_own_pointers)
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

static bool may_meet(const struct loop *loop, const struct access *a, const struct access *b)
{
    if (a->root && a->root == b->root)
        return true;
    if (is_variable(a->root) && is_variable(b->root))
        return false;
    for (int side = 0; side < 2; side++) {
        const struct access *one = side ? a : b, *other = side ? b : a;
        const struct symbol *variable = is_variable(one->root) ? one->root->variable : NULL;
        const struct type *type = variable ? variable->type : NULL;
        while (type && type->kind == TYPE_ARRAY)
            type = type->element;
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

static const char *name_of(const struct access *access)
{
    return access->root ? access->root->text : spell(access->node);
}

void run_in_order(struct loop *loop, const struct node *at, const char *reason, const char *advice)
{
    if (loop->in_order)
        return;
    loop->in_order = NEW(struct problem);
    *loop->in_order = (struct problem){at->first, reason, advice};
}

/* Whether `other` is where `store` is a few terms earlier or later. */
static bool is_neighbour(const struct access *store, const struct access *other)
{
    enum { NEAR = 8 };
    const struct poly *gap = poly_subtract(other->offset, store->offset);
    atom_list atoms = poly_varying(store->offset);
    int64_t bytes, stride;
    /* An index that skips, as in a red-black sweep, may never reach its neighbour's place. */
    EACH (atom, atoms)
        if (atom->kind == ATOM_LOOSE || atom->skips)
            return false;
    EACH (atom, atoms) {
        const struct poly *step = poly_coefficient(store->offset, atom);
        if (atom->kind != ATOM_PARALLEL)
            continue;
        if (atom->count && poly_is_constant(gap, &bytes) && poly_is_constant(step, &stride) && bytes) {
            if (bytes % stride == 0 && bytes / stride < atom->count && -bytes / stride < atom->count)
                return true;
            continue;
        }
        for (int terms = -NEAR; terms <= NEAR; terms++)
            if (terms && poly_equal(gap, poly_scale(step, terms)))
                return true;
    }
    return false;
}

static bool tells_terms_apart(const struct loop *loop, const struct access *store)
{
    EACH (atom, loop->atoms)
        if (atom->kind == ATOM_PARALLEL &&
            (!store->offset || !poly_coefficient(store->offset, atom)->terms.count))
            return false;
    return true;
}

/* Returns false if the pair needs no test at run time. */
static bool check_same_array(struct loop *loop, const struct access *store, const struct access *other)
{
    int64_t gap;
    bool vouched = is_vouched_for(loop);
    if (store->kind == ACCESS_RESULT || other->kind == ACCESS_RESULT) {
        const struct access *result = store->kind == ACCESS_RESULT ? store : other,
                            *use = result == store ? other : store;
        if (!poly_is_constant(poly_subtract(use->offset, result->offset), &gap))
            return true;
        if (gap < result->size && -gap < use->size)
            complain(loop->problems, use->node->first,
                     "a reduction can only update its accumulator; use the result after the loop",
                     "'%s' reaches accumulator '%s' while the loop runs", spell(use->node),
                     spell(result->node));
        return false;
    }
    if (other->kind == ACCESS_ELEMENT && is_neighbour(store, other) &&
        !(vouched && (store->conditional || other->conditional)))
        return complain(loop->problems, other->node->first,
                        "iterations must not depend on each other; store to another array",
                        "'%s' is also stored to by another iteration, as '%s'", spell(other->node),
                        spell(store->node));
    if (!vouched && !other->offset && other->kind == ACCESS_ELEMENT)
        return complain(loop->problems, other->node->first, "if it never is, add 'independent'",
                        "'%s' may be an element of '%s' that another iteration stores", spell(other->node),
                        name_of(store));
    return !vouched;
}

static const char *key_of(const struct access *access, bool with_constant)
{
    return format("%p %d %lld %s", (const void *)access->root, (int)access->kind, (long long)access->size,
                  access->offset ? poly_key(access->offset, with_constant) : "?");
}

static void add_hazard(struct loop *loop, const struct access *store, const struct access *other)
{
    bool elements = store->kind == ACCESS_ELEMENT && other->kind == ACCESS_ELEMENT && !other->once_per_row;
    struct hazard *hazard = NEW(struct hazard);
    *hazard = (struct hazard){store, other, elements && store->offset && other->offset};
    const char *key =
        format("%s, %s, %d", key_of(store, true), key_of(other, true), hazard->same_term_allowed);
    if (map_put(&loop->known_hazards, key, hazard))
        PUSH(loop->hazards, hazard);
}

/* A loop that stores nothing can run again, in place, if a load turns out to be from one of its results. */
static bool can_watch(const struct loop *loop, const struct access *result, const struct access *load)
{
    EACH (accumulator, loop->accumulators)
        if (is_implied(accumulator))
            return false;
    return result->kind == ACCESS_RESULT && load->kind == ACCESS_ELEMENT && !has_stores(loop) &&
           !loop->tables.count && !load->in_callee && load->type == load->node->type &&
           !load->node->is_bit_field && load->size > 0;
}

static void check_pair(struct loop *loop, const struct access *store, const struct access *other)
{
    if (store->root && store->root == other->root && !check_same_array(loop, store, other))
        return;
    if (is_bounded(store) && is_bounded(other)) {
        add_hazard(loop, store, other);
    } else if (!is_vouched_for(loop) && can_watch(loop, store, other)) {
        struct hazard *watch = NEW(struct hazard);
        *watch = (struct hazard){store, other, false};
        PUSH(loop->watches, watch);
    } else if (!is_vouched_for(loop)) {
        const struct access *vague = is_bounded(store) ? other : store,
                            *known = vague == store ? other : store;
        const char *extent =
            vague->root ? format("give its extent with in(%s[0:length]), or ", vague->root->text) : "";
        run_in_order(
            loop, vague->node,
            format("'%s' may overlap '%s'", spell(vague->node), known == vague ? "itself" : name_of(known)),
            format("%sadd 'independent' if it never does", extent));
    }
}

static bool check_store(struct loop *loop, const struct access *store)
{
    if (store->kind != ACCESS_ELEMENT || !store->root || tells_terms_apart(loop, store))
        return true;
    bool data_dependent = !store->offset || poly_has(store->offset, ATOM_LOOSE);
    if (data_dependent && is_vouched_for(loop))
        return true;
    return complain(loop->problems, store->node->first,
                    data_dependent ? "if no two iterations store to the same element, add 'independent'"
                                   : "name it in a reduction clause, or in private() if it is scratch space",
                    "different iterations %s to the same part of '%s', in '%s'",
                    data_dependent ? "may store" : "store", name_of(store), spell(store->node));
}

static bool is_repeatable(const struct loop *loop)
{
    EACH (store, loop->accesses)
        EACH (other, loop->accesses)
            if (store->kind == ACCESS_ELEMENT && store->writes && !other->writes &&
                (store->root == other->root || !store->root ||
                 (loop->directive->independent && !is_bounded(other))))
                return false;
    return !loop->directive->independent || !loop->cpu_only; /* an unknown function may store */
}

static void check_reach(struct loop *loop, const struct access *access)
{
    if (access->kind == ACCESS_FIXED && access->root && access->root->on_device)
        complain(loop->problems, access->node->first, "copy it to the host first",
                 "the loop's header reads '%s', which is in device memory", spell(access->node));
    if (access->kind == ACCESS_ELEMENT && !access->root)
        keep_on_cpu(
            loop, access->node->first,
            format("'%s' goes through a pointer that differs from term to term", spell(access->node)));
}

/* `independent` does not say whether a call that is given a variable's address sets it. */
static void check_lent(struct loop *loop, const struct access *lent)
{
    if (!lent->lent || !is_variable(lent->root) || lent->root->variable->type->is_const)
        return;
    EACH (other, loop->accesses)
        if (other->root == lent->root && other->offset && !poly_has(other->offset, ATOM_PARALLEL) &&
            (other->in_callee || contains(loop->body, other->node)))
            run_in_order(
                loop, lent->node, format("a call may change '%s', which all iterations share", name_of(lent)),
                format("add private(%s) if it does; if not, let the loop read a copy", name_of(lent)));
}

static bool can_be_ordered(const struct accumulator *accumulator)
{
    EACH (update, accumulator->updates)
        if (!update->nan_replaces || update->may_not_fit || update->forced || update->vetoed ||
            update->ties_replace != accumulator->updates.items[0]->ties_replace)
            return false;
    return accumulator->operation < OP_ARGMIN && accumulator->type->kind == TYPE_FLOAT && !accumulator->rival;
}

static void check_restarts(struct loop *loop, const struct accumulator *accumulator)
{
    EACH (update, accumulator->updates)
        if (update->forced && accumulator->rival)
            complain(loop->problems, update->forced->first, "drop the 'else'",
                     "'%s' restarts '%s', which an 'else' ties to '%s'", spell(update->forced),
                     accumulator->text, accumulator->rival->text);
    const struct update *first = accumulator->updates.count ? accumulator->updates.items[0] : NULL;
    EACH (update, accumulator->updates)
        if (update->unset != first->unset ||
            (update->unset && !same_expression(update->forced, first->forced)))
            complain(loop->problems, update->assignment->first, "start from the worst possible value instead",
                     "the updates of '%s' test for the first term in different ways", accumulator->text);
}

/* A loop that changes what it reads cannot be run again when a NaN turns up. */
static void check_reruns(struct loop *loop, struct accumulator *accumulator)
{
    check_restarts(loop, accumulator);
    if (loop->repeatable || !may_need_rerun(accumulator) || is_unscaled_product(accumulator))
        return;
    if (can_be_ordered(accumulator)) {
        accumulator->ordered = loop->form == FORM_HEAVY;
        loop->needs_rows = !accumulator->ordered;
        return;
    }
    const struct node *forced = accumulator->updates.items[0]->forced;
    if (forced)
        run_in_order(loop, forced,
                     format("'%s' may restart '%s', and the loop changes what it reads", spell(forced),
                            accumulator->text),
                     "drop that test, and start from the worst possible value");
    run_in_order(
        loop, accumulator->updates.items[0]->assignment,
        format("a NaN, or a term that does not fit, would reset '%s', and the loop changes what it reads",
               accumulator->text),
        "write the update with 'if', in the type of its terms");
}

static void check_lookup(struct loop *loop, const struct accumulator *implied)
{
    const struct node *incumbent = implied->updates.items[0]->incumbent;
    const char *change = has_stores(loop) ? "stores to memory" : NULL;
    EACH (temporary, loop->temporaries)
        if (mentions(incumbent, temporary->variable))
            change = format("changes '%s'", temporary->variable->name);
    if (change)
        complain(loop->problems, incumbent->first,
                 "keep the best value in a variable, and name it before the index",
                 "'%s' is read again, but the loop %s", implied->text, change);
}

static int by_constant(const void *a, const void *b)
{
    const int64_t first = poly_constant_part((*(const struct access *const *)a)->offset),
                  second = poly_constant_part((*(const struct access *const *)b)->offset);
    return (first > second) - (first < second);
}

/* One access for all of a group that differ by constants, if they are many and leave no gaps. Else null. */
static struct access *as_block(access_list *group)
{
    enum { FEW = 8 };
    if (group->count <= FEW)
        return NULL;
    qsort(group->items, (size_t)group->count, sizeof(struct access *), by_constant);
    struct access *block = NEW(struct access);
    *block = *group->items[0];
    EACH (access, *group) {
        const int64_t start = poly_constant_part(access->offset) - poly_constant_part(block->offset);
        if (start > block->size)
            return NULL;
        block->size = start + access->size;
    }
    struct type *bytes = NEW(struct type);
    *bytes = (struct type){TYPE_ARRAY, .size = block->size, .element = block->type};
    block->type = bytes;
    return block;
}

/* The accesses, with each long run of neighbours as one, so that there are fewer pairs. */
static access_list with_blocks(const struct loop *loop)
{
    struct map groups = {0};
    LIST(access_list *) ordered = {0};
    access_list accesses = {0};
    const bool merges = has_stores(loop);
    EACH (access, loop->accesses) {
        const char *key = merges && access->kind == ACCESS_ELEMENT && access->root && access->offset
                              ? format("%s %d%d%d%d", key_of(access, false), access->writes, access->guarded,
                                       access->conditional, access->once_per_row)
                              : format("%p", (void *)access);
        access_list *group = (access_list *)map_get(&groups, key);
        if (!group) {
            map_put(&groups, key, group = NEW(access_list));
            PUSH(ordered, group);
        }
        PUSH(*group, access);
    }
    EACH (group, ordered) {
        struct access *block = as_block(group);
        for (int i = 0; i < (block ? 1 : group->count); i++)
            PUSH(accesses, block ? block : group->items[i]);
    }
    return accesses;
}

void check_memory(struct loop *loop)
{
    const access_list accesses = with_blocks(loop);
    EACH (access, loop->accesses) {
        check_reach(loop, access);
        check_lent(loop, access);
    }
    loop->repeatable = is_repeatable(loop);
    for (int i = 0, pairs = 0; i < accesses.count; i++) {
        const struct access *store = accesses.items[i];
        if (!store->writes || !check_store(loop, store))
            continue;
        for (int j = 0; j < accesses.count; j++) {
            const struct access *other = accesses.items[j];
            bool is_new = !other->writes || j > i || (j == i && store->kind == ACCESS_ELEMENT);
            if (!is_new || !may_meet(loop, store, other))
                continue;
            if (++pairs > MAX_ACCESS_PAIRS) {
                complain(loop->problems, store->node->first, "split the loop",
                         "the loop has more than the limit of %d pairs of accesses that may overlap",
                         MAX_ACCESS_PAIRS);
                return;
            }
            check_pair(loop, store, other);
        }
    }
    EACH (accumulator, loop->accumulators) {
        check_reruns(loop, accumulator);
        if (is_implied(accumulator))
            check_lookup(loop, accumulator);
    }
    if (loop->watches.count && !loop->in_order)
        loop->alias_flag = add_hidden(loop, OP_BITOR, "redux_alias", &wide_integer);
}
