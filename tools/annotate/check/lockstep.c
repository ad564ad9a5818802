/* The hazards whose accesses may overlap, provided that they meet only within a term. */
#include "config.h"

#include "rules.h"

/* Inner loops are either part of the block, as for rows, or axes too, as for columns. */
static void add_lockstep(const struct loop *loop, struct hazard *hazard, bool inner_axes)
{
    struct lockstep *lockstep = NEW(struct lockstep);
    *lockstep = (struct lockstep){.rest = hazard->store->offset, hazard->other->offset};
    bool has_inner = false;
    EACH (atom, loop->atoms) {
        struct axis axis = {atom, poly_coefficient(lockstep->rest, atom),
                            poly_coefficient(lockstep->other_rest, atom)};
        const bool shared =
            atom->kind == ATOM_INNER && axis.stride->terms.count && axis.other_stride->terms.count;
        int64_t difference;
        if (atom->kind != ATOM_PARALLEL && !(inner_axes && shared))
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
    if (has_inner == inner_axes)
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

void plan_hazards(struct loop *loop)
{
    EACH (hazard, loop->hazards)
        if (!must_be_apart(loop, hazard)) {
            add_lockstep(loop, hazard, false);
            add_lockstep(loop, hazard, true);
        }
}
