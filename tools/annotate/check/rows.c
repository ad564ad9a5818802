/* Stores through row pointers, as in `next[i][j]`. Whether two rows overlap is a matter of the pointers in
 * their tables, which the library reads before the loop runs. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

static bool has_atom(const struct poly *poly, const struct atom *atom)
{
    return poly_coefficient(poly, atom)->terms.count > 0;
}

static void add_offsets(struct inspected *path, const struct access *access)
{
    if (access->table)
        add_offsets(path, access->table);
    else
        path->root = access->root;
    PUSH(path->offsets, access->table ? access->in_row : access->offset);
}

struct inspected *path_of(const struct access *access)
{
    struct inspected *path = NEW(struct inspected);
    *path = (struct inspected){access, .size = access->size};
    if (access->table || access->offset)
        add_offsets(path, access);
    return path->root && !path->root->on_device && path->offsets.count <= REDUX_ROW_LEVELS ? path : NULL;
}

static bool chooses_pointer(const struct inspected *path, const struct atom *atom)
{
    for (int level = 0; level + 1 < path->offsets.count; level++)
        if (has_atom(path->offsets.items[level], atom))
            return true;
    return false;
}

static bool tells_terms_apart(const struct loop *loop, const struct inspected *store)
{
    EACH (atom, loop->atoms) {
        const bool chooses = chooses_pointer(store, atom);
        if (atom->kind == ATOM_LOOSE ? chooses
                                     : atom->kind == ATOM_PARALLEL && !chooses &&
                                           !has_atom(store->offsets.items[store->offsets.count - 1], atom))
            return false;
    }
    return true;
}

/* The test would fail whenever the loop runs, since one is where the other is a few terms later. */
static bool are_neighbours(const struct loop *loop, const struct inspected *a, const struct inspected *b)
{
    bool differ = false;
    if (a->root != b->root || a->offsets.count != b->offsets.count)
        return false;
    for (int level = 0; level < a->offsets.count; level++) {
        const struct poly *offset = a->offsets.items[level];
        int64_t gap, stride;
        bool is_reached = false, by_other_term = false;
        if (!poly_is_constant(poly_subtract(b->offsets.items[level], offset), &gap))
            return false;
        EACH (atom, loop->atoms) {
            const bool reaches =
                poly_is_constant(poly_coefficient(offset, atom), &stride) && stride && gap % stride == 0;
            is_reached |= reaches;
            by_other_term |= reaches && atom->kind == ATOM_PARALLEL;
        }
        if (gap && !is_reached)
            return false;
        differ |= gap && by_other_term;
    }
    return differ;
}

/* Loads from one row that lie near each other count as one. */
static bool merge_into(struct inspected *known, const struct inspected *path)
{
    enum { NEAR = 256 };
    const int last = path->offsets.count - 1;
    int64_t gap;
    if (known->root != path->root || known->offsets.count != path->offsets.count ||
        known->access->writes != path->access->writes || known->access->kind != path->access->kind)
        return false;
    for (int level = 0; level < last; level++)
        if (!poly_equal(known->offsets.items[level], path->offsets.items[level]))
            return false;
    if (!poly_is_constant(poly_subtract(path->offsets.items[last], known->offsets.items[last]), &gap) ||
        (gap && (path->access->writes || gap > NEAR || gap < -NEAR)))
        return false;
    const int64_t low = gap < 0 ? gap : 0,
                  high = gap + path->size > known->size ? gap + path->size : known->size;
    known->offsets.items[last] = poly_add(known->offsets.items[last], poly_constant(low));
    known->size = high - low;
    return true;
}

static void add_path(struct loop *loop, struct inspected *path)
{
    EACH (known, loop->inspected)
        if (merge_into(known, path))
            return;
    PUSH(loop->inspected, path);
}

static int atoms_to_walk(const struct loop *loop, const struct inspected *path)
{
    int count = 0;
    EACH (atom, loop->atoms)
        count += atom->kind == ATOM_PARALLEL || chooses_pointer(path, atom);
    return count;
}

static bool may_change_tables(const struct loop *loop, const struct inspected *path)
{
    EACH (store, loop->accesses)
        if (path->access->table && store->writes && store->kind == ACCESS_ELEMENT &&
            (store->type->holds_pointer || store->root == path->root))
            return true;
    return false;
}

bool inspect(struct loop *loop, const struct access *store, const struct access *other)
{
    enum { MOST_INSPECTED = 256 };
    struct inspected *stored = path_of(store), *reached = path_of(other);
    if (!stored || !reached || loop->inspected.count >= MOST_INSPECTED ||
        are_neighbours(loop, stored, reached) || may_change_tables(loop, stored) ||
        may_change_tables(loop, reached) || (store->table && !tells_terms_apart(loop, stored)) ||
        atoms_to_walk(loop, stored) > REDUX_ROW_AXES || atoms_to_walk(loop, reached) > REDUX_ROW_AXES)
        return false;
    add_path(loop, stored);
    add_path(loop, reached);
    return true;
}

static const struct atom *find_column(const struct loop *loop)
{
    const struct atom *column = NULL;
    EACH (atom, loop->atoms)
        column = atom->kind == ATOM_PARALLEL ? atom : column;
    EACH (path, loop->inspected)
        if (path->access->writes && chooses_pointer(path, column))
            return NULL;
    return column;
}

/* A load whose pointer does not tell which term makes it has no owner, and may meet no store. Nor has
 * one beside stores that have a margin. */
void plan_inspection(struct loop *loop)
{
    if (loop->in_order)
        loop->inspected.count = 0;
    loop->column = loop->inspected.count ? find_column(loop) : NULL;
    EACH (path, loop->inspected) {
        bool has_owner =
            path->access->table && !path->access->once_per_row && !path->access->type->holds_pointer;
        EACH (atom, loop->atoms)
            if (atom->kind == ATOM_PARALLEL && !path->access->writes)
                has_owner &= chooses_pointer(path, atom) == (atom != loop->column) && !colour_of(loop);
        EACH (atom, loop->atoms)
            if (has_owner && atom->kind == ATOM_PARALLEL && atom != loop->column)
                PUSH(path->walked, atom);
        path->owning = has_owner ? path->walked.count : -1;
        EACH (atom, loop->atoms)
            if (chooses_pointer(path, atom) && !(has_owner && atom->kind == ATOM_PARALLEL))
                PUSH(path->walked, atom);
    }
}
