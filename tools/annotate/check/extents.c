/* What the library is told about the memory behind each root. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

#include <stdlib.h>
#include <string.h>

/* Whether each term stores to all of its own element of an array, and touches no other. */
static bool covers_extent(const struct loop *loop, const struct access *store)
{
    enum { WIDEST = 256 };
    const atom_list atoms = poly_varying(store->offset);
    int64_t stride, low = 0, gap;
    bool stored[WIDEST] = {false};
    if (atoms.count != 1 || atoms.items[0]->kind != ATOM_PARALLEL ||
        !poly_is_constant(poly_coefficient(store->offset, atoms.items[0]), &stride) || llabs(stride) > WIDEST)
        return false;
    for (int pass = 0; pass < 2; pass++)
        EACH (other, loop->accesses) {
            if (other->root != store->root || other->kind != ACCESS_ELEMENT)
                continue;
            if (!poly_is_constant(poly_subtract(other->offset, store->offset), &gap))
                return false;
            low = gap < low ? gap : low;
            if (pass && gap - low + other->size > llabs(stride))
                return false;
            if (pass && other->writes && !other->guarded && !other->node->is_bit_field)
                memset(stored + gap - low, true, (size_t)other->size);
        }
    return !memchr(stored, false, (size_t)llabs(stride));
}

/* Whether each term's offset is a few bytes past the last one's, from one row to the next as well. */
static bool advances_evenly(const struct loop *loop, const struct poly *offset)
{
    enum { WIDEST_STRIDE = 16 };
    const struct poly *along = NULL, *across = NULL;
    int64_t stride;
    atom_list atoms = poly_varying(offset);
    if (loop->form == FORM_HEAVY || loop->headers.count > 2 || atoms.count != loop->headers.count)
        return false;
    EACH (atom, atoms) {
        if (!atom->in_term)
            return false;
        *(atom->in_term == IS_COLUMN ? &along : &across) = poly_coefficient(offset, atom);
    }
    return along && poly_is_constant(along, &stride) && stride > 0 && stride <= WIDEST_STRIDE &&
           (!across || poly_equal(across, poly_scale(loop->headers.items[1]->count, stride)));
}

static bool is_streamed(const struct loop *loop, const struct capture *root)
{
    const struct poly *first = NULL;
    int64_t gap;
    EACH (access, loop->accesses) {
        if (access->root != root || access->kind != ACCESS_ELEMENT)
            continue;
        first = first ? first : access->offset;
        if (!access->offset || !access->is_certain ||
            !poly_is_constant(poly_subtract(access->offset, first), &gap))
            return false;
    }
    return first && advances_evenly(loop, first);
}

static void add_extent(struct loop *loop, const struct capture *root)
{
    struct extent *extent = NEW(struct extent);
    extent->root = root;
    bool stores_reals =
        !loop->program->aliases_freely && !loop->program->puns_reals && !loop->program->source.has_packing;
    EACH (access, loop->accesses) {
        if (access->root != root || access->kind != ACCESS_ELEMENT)
            continue;
        extent->flags |= (access->writes ? REDUX_WRITES : REDUX_READS) |
                         (access->writes && !(extent->flags & REDUX_WRITES) && covers_extent(loop, access)
                              ? REDUX_WRITES_ALL
                              : 0) |
                         (access->is_guessed ? REDUX_GUESSED : 0) |
                         (!access->is_certain && variable_size(root) <= 0 ? REDUX_GUARDED : 0) |
                         (is_bounded(access) ? 0 : REDUX_UNBOUNDED);
        stores_reals &= !access->writes || (access->type && access->type->kind == TYPE_FLOAT &&
                                            (access->offset ? poly_is_multiple(access->offset, 4)
                                                            : has_own_address(access) && access->size >= 4));
        if (is_bounded(access))
            PUSH(extent->bounded, access);
        if (access->speculative && access->offset && !access->is_certain && root && !root->on_device)
            PUSH(extent->probed, access);
    }
    if (!extent->flags)
        return;
    if (stores_reals && extent->flags & REDUX_WRITES)
        extent->flags |= REDUX_STORES_REALS;
    if (root)
        extent->flags |= root->on_device ? REDUX_DEVICE_PTR : is_streamed(loop, root) ? REDUX_STREAMED : 0;
    else
        extent->flags |= REDUX_ANYWHERE;
    extent->view = loop->views;
    loop->views += !(extent->flags & REDUX_GUESSED) ? 0 : root ? 1 : REDUX_VIEWS;
    PUSH(loop->extents, extent);
}

void plan_extents(struct loop *loop)
{
    EACH (capture, loop->captures)
        add_extent(loop, capture);
    add_extent(loop, NULL);
}
