/* The hazards whose accesses may overlap, provided that they meet only within a term. */
#include "config.h"

#include "rules.h"

/* Inner loops are either part of the block, as for rows, or axes too, as for columns. One of a nest's loops
 * may be part of it as well, if the two accesses then keep to their own parts, as in a mirrored halo. */
static void add_lockstep(const struct loop *loop, struct hazard *hazard, bool inner_axes,
                         const struct atom *within)
{
    struct lockstep *lockstep = NEW(struct lockstep);
    *lockstep = (struct lockstep){.rest = hazard->store->offset, hazard->other->offset, within != NULL};
    bool has_inner = false;
    EACH (atom, loop->atoms) {
        struct axis axis = {atom, poly_coefficient(lockstep->rest, atom),
                            poly_coefficient(lockstep->other_rest, atom)};
        const bool shared =
            atom->kind == ATOM_INNER && axis.stride->terms.count && axis.other_stride->terms.count;
        int64_t difference;
        if (atom == within || (atom->kind != ATOM_PARALLEL && !(inner_axes && shared)))
            continue;
        if (poly_is_constant(poly_subtract(axis.stride, axis.other_stride), &difference) && difference)
            return;
        struct axis *kept = NEW(struct axis);
        *kept = axis;
        PUSH(lockstep->axes, kept);
        has_inner |= shared;
        lockstep->rest = poly_without(lockstep->rest, atom);
        lockstep->other_rest = poly_without(lockstep->other_rest, atom);
    }
    if (has_inner == inner_axes && lockstep->axes.count)
        PUSH(hazard->locksteps, lockstep);
}

/* A load through another pointer would miss its own term's store if it is made ahead, and would see it if the
 * loop runs again. */
static bool must_be_apart(const struct loop *loop, const struct hazard *hazard)
{
    if (!hazard->is_between_terms || !hazard->store->offset || !hazard->other->offset)
        return true;
    if (hazard->other->writes || hazard->other->root == hazard->store->root)
        return false;
    EACH (access, loop->accesses)
        if (access->root == hazard->other->root && access->after_store && access->is_preloaded)
            return true;
    return loop->may_rerun;
}

/* As for a product of two blocks of one matrix into a third, which shares its rows with the first. */
static bool may_share_rows(const struct loop *loop, const struct hazard *hazard, const struct atom *atom)
{
    return loop->form == FORM_HEAVY && atom->in_term == IS_COLUMN &&
           !poly_coefficient(hazard->other->offset, atom)->terms.count;
}

void plan_hazards(struct loop *loop)
{
    EACH (hazard, loop->hazards) {
        const struct access *store = hazard->store, *other = hazard->other;
        if (!must_be_apart(loop, hazard)) {
            add_lockstep(loop, hazard, false, NULL);
            add_lockstep(loop, hazard, true, NULL);
        }
        if (!hazard->is_between_terms || !store->offset || !other->offset)
            continue;
        EACH (atom, loop->atoms)
            if (atom->kind == ATOM_PARALLEL &&
                (store->root == other->root ? !poly_equal(store->offset, other->offset)
                                            : may_share_rows(loop, hazard, atom)))
                add_lockstep(loop, hazard, false, atom);
    }
}
