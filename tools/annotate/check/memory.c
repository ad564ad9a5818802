/* No iteration may touch what another one stores. What cannot be settled here becomes a hazard, which the
 * rewritten file tests each time that the loop runs. */
#include "config.h"

#include "rules.h"

#include <stdlib.h>

static const char *name_of(const struct access *access)
{
    return access->root ? access->root->text : spell(access->node);
}

/* Whether a store moves by so much in a few terms, forwards or back. */
static bool is_neighbour(const struct access *store, const struct poly *gap, bool on_inner_level)
{
    enum { NEAR = 8 };
    atom_list atoms = poly_varying(store->offset);
    int64_t bytes, stride;
    /* An index that skips, as in a red-black sweep, may never reach its neighbour's place. */
    EACH (atom, atoms)
        if (atom->kind == ATOM_LOOSE || atom->skips)
            return false;
    EACH (atom, atoms) {
        const struct poly *step = poly_coefficient(store->offset, atom);
        if (atom->kind != ATOM_PARALLEL || (on_inner_level && atom->formula == SPAN_TRIPS))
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

static const struct poly *at_first_trips(const struct poly *offset)
{
    const atom_list atoms = poly_varying(offset);
    EACH (atom, atoms)
        offset = atom->kind == ATOM_INNER ? poly_without(offset, atom) : offset;
    return offset;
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
            complain(loop->refusals, use->node->first,
                     "a reduction can only update its accumulator; use the result after the loop",
                     "'%s' reaches accumulator '%s' while the loop runs", spell(use->node),
                     spell(result->node));
        return false;
    }
    const struct poly *distance =
        other->kind == ACCESS_ELEMENT ? poly_subtract(other->offset, store->offset) : NULL;
    loop->inner_level_carries |= distance && !vouched && is_neighbour(store, at_first_trips(distance), true);
    if (distance && is_neighbour(store, distance, false) &&
        !(vouched && (store->conditional || other->conditional)))
        return complain(loop->refusals, other->node->first,
                        "iterations must not depend on each other; store to another array",
                        "'%s' is also stored to by another iteration, as '%s'", spell(other->node),
                        spell(store->node));
    if (!vouched && !other->offset && other->kind == ACCESS_ELEMENT)
        return complain(loop->refusals, other->node->first, "if it never is, add 'independent'",
                        "'%s' may be an element of '%s' that another iteration stores", spell(other->node),
                        name_of(store));
    return !vouched;
}

static const char *key_of(const struct access *access, bool with_constant)
{
    return format("%p %d %lld %s", (const void *)access->root, (int)access->kind, (long long)access->size,
                  access->offset ? poly_key(access->offset, with_constant) : "?");
}

static void add_hazard(struct loop *loop, struct map *known, const struct access *store,
                       const struct access *other)
{
    struct hazard *hazard = NEW(struct hazard);
    *hazard = (struct hazard){store, other,
                              .is_between_terms = store->kind == ACCESS_ELEMENT &&
                                                  other->kind == ACCESS_ELEMENT && !other->once_per_row};
    const bool may_move_alike = hazard->is_between_terms && store->offset && other->offset;
    if (map_put(known, format("%s, %s, %d", key_of(store, true), key_of(other, true), may_move_alike),
                hazard))
        PUSH(loop->hazards, hazard);
}

/* Such stores cannot be undone, as those of a loop that watches its loads must be. */
static bool stores_to_rows(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->writes && access->table)
            return true;
    return false;
}

/* `independent` is not about the cells of a section. */
static bool vouches_for(const struct loop *loop, const struct access *a, const struct access *b)
{
    return is_vouched_for(loop) && !(loop->binned.count && a->root == b->root &&
                                     (a->kind == ACCESS_RESULT) != (b->kind == ACCESS_RESULT));
}

static void check_pair(struct loop *loop, struct map *known, struct access *store, struct access *other)
{
    if (keep_to_claims(store, other) || keep_to_colours(loop, store, other))
        return;
    if (store->root && store->root == other->root && !check_same_array(loop, store, other))
        return;
    if (is_bounded(store) && is_bounded(other)) {
        add_hazard(loop, known, store, other);
    } else if (!vouches_for(loop, store, other) && !(stores_to_rows(loop) && inspect(loop, store, other)) &&
               !watch(loop, store, other)) {
        const struct access *vague = is_bounded(store) ? other : store,
                            *sure = vague == store ? other : store;
        const char *extent =
            vague->root ? format("give its extent with in(%s[0:length]), or ", vague->root->text) : "";
        run_in_order(
            loop, vague->node,
            format("'%s' may overlap '%s'", spell(vague->node), sure == vague ? "itself" : name_of(sure)),
            format("%sadd 'independent' if it never does", extent));
    }
}

static bool check_store(struct loop *loop, const struct access *store)
{
    if (store->kind != ACCESS_ELEMENT || !store->root || tells_terms_apart(loop, store) ||
        keep_to_claims(store, store))
        return true;
    bool data_dependent = !store->offset || poly_has(store->offset, ATOM_LOOSE);
    EACH (atom, loop->atoms) /* as an index does that runs through a tile */
        data_dependent |= store->offset && atom->formula == SPAN_BETWEEN && poly_has(atom->b, ATOM_LOOSE) &&
                          poly_coefficient(store->offset, atom)->terms.count;
    if (data_dependent && is_vouched_for(loop))
        return true;
    return complain(loop->refusals, store->node->first,
                    data_dependent ? "if no two iterations store to the same element, add 'independent'"
                                   : "name it in a reduction clause, or in private() if it is scratch space",
                    "different iterations %s to the same part of '%s', in '%s'",
                    data_dependent ? "may store" : "store", name_of(store), spell(store->node));
}

static void check_reach(struct loop *loop, const struct access *access)
{
    if (access->kind == ACCESS_FIXED && access->root && access->root->on_device)
        complain(loop->refusals, access->node->first, "copy it to the host first",
                 "the loop's header reads '%s', which is in device memory", spell(access->node));
}

/* `independent` does not say whether a call that is given a variable's address sets it. */
static void check_lent(struct loop *loop, const struct access *lent)
{
    if (!lent->lent || !lent->root || lent->root->kind != CAPTURE_ADDRESS ||
        lent->root->variable->type->is_const)
        return;
    EACH (other, loop->accesses)
        if (other->root == lent->root && other->offset && !poly_has(other->offset, ATOM_PARALLEL) &&
            (is_in_callee(other) || contains(loop->body, other->node)))
            run_in_order(
                loop, lent->node, format("a call may change '%s', which all iterations share", name_of(lent)),
                format("add private(%s) if it does; if not, let the loop read a copy", name_of(lent)));
}

static int by_constant(const void *a, const void *b)
{
    const int64_t first = poly_constant_part((*(const struct access *const *)a)->offset),
                  second = poly_constant_part((*(const struct access *const *)b)->offset);
    return (first > second) - (first < second);
}

/* The bytes that a term may have to itself around an access: its least constant stride, or else a guess. */
static int64_t room_around(const struct access *access)
{
    enum { USUAL_RECORD = 256 };
    int64_t room = INT64_MAX, stride;
    const atom_list atoms = poly_varying(access->offset);
    EACH (atom, atoms)
        if (atom->kind == ATOM_PARALLEL && poly_is_constant(poly_coefficient(access->offset, atom), &stride))
            room = llabs(stride) < room ? llabs(stride) : room;
    return room == INT64_MAX ? USUAL_RECORD : room;
}

static struct access *as_block(const struct access *first, int64_t size)
{
    struct access *block = NEW(struct access);
    struct type *bytes = NEW(struct type);
    *bytes = (struct type){TYPE_ARRAY, .size = size, .element = first->type};
    *block = *first;
    block->size = size;
    block->type = bytes;
    return block;
}

/* Adds a group of accesses that differ by constants. Of many, each run without gaps becomes one; and if the
 * pairs would be too many, so does each run that fits in a term's own room. */
static void add_blocks(access_list *accesses, access_list *group, bool is_crowded)
{
    enum { FEW = 8 };
    if (group->count <= (is_crowded ? 1 : FEW)) {
        EACH (access, *group)
            PUSH(*accesses, access);
        return;
    }
    qsort(group->items, (size_t)group->count, sizeof(struct access *), by_constant);
    const int64_t room = is_crowded ? room_around(group->items[0]) : 0;
    for (int i = 0; i < group->count;) {
        struct access *first = group->items[i];
        int64_t size = first->size;
        while (++i < group->count) {
            const int64_t start =
                poly_constant_part(group->items[i]->offset) - poly_constant_part(first->offset);
            if (start + first->size > room && (start > size || group->count <= FEW))
                break;
            size = start + first->size;
        }
        PUSH(*accesses, size > first->size ? as_block(first, size) : first);
    }
}

/* The accesses, with each long run of neighbours as one, so that there are fewer pairs. */
static access_list with_blocks(const struct loop *loop)
{
    enum { MANY_PAIRS = 256 };
    int64_t stores = 0;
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
        stores += access->writes;
    }
    EACH (group, ordered)
        add_blocks(&accesses, group, stores * loop->accesses.count > MANY_PAIRS);
    return accesses;
}

void check_memory(struct loop *loop)
{
    const access_list accesses = with_blocks(loop);
    struct map known = {0};
    EACH (access, loop->accesses) {
        check_reach(loop, access);
        check_lent(loop, access);
    }
    for (int i = 0, pairs = 0; i < accesses.count; i++) {
        struct access *store = accesses.items[i];
        if (!store->writes || !check_store(loop, store))
            continue;
        for (int j = 0; j < accesses.count; j++) {
            struct access *other = accesses.items[j];
            bool is_new = !other->writes || j > i || (j == i && store->kind == ACCESS_ELEMENT);
            if (!is_new || !may_meet(loop, store, other))
                continue;
            if (++pairs > MAX_ACCESS_PAIRS) {
                complain(loop->refusals, store->node->first, "split the loop",
                         "the loop has more than the limit of %d pairs of accesses that may overlap",
                         MAX_ACCESS_PAIRS);
                return;
            }
            check_pair(loop, &known, store, other);
        }
    }
}
