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
                            poly_coefficient(lockstep->other_rest, atom), NULL, NULL};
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

/* The nearest quotient of two terms, or 0 if the first lacks an atom of the second. */
static const struct poly *quotient_of(const struct monomial *term, const struct monomial *by)
{
    const struct poly *quotient =
        poly_constant(term->factor / by->factor + term->factor % by->factor * 2 / by->factor);
    int matched = 0;
    for (int k = 0; k < term->degree; k++)
        if (matched < by->degree && equal(term->atoms[k]->key, by->atoms[matched]->key))
            matched++;
        else
            quotient = poly_multiply(quotient, poly_atom(term->atoms[k]));
    return matched == by->degree && (by->degree || !term->degree) ? quotient : poly_constant(0);
}

/* About how many strides make up a gap, by the stride's leading term. */
static const struct poly *strides_in(const struct poly *gap, const struct poly *stride)
{
    const struct monomial *leading = stride->terms.items;
    const struct poly *count = poly_constant(0);
    for (int i = 1; i < stride->terms.count; i++)
        leading = stride->terms.items[i].degree > leading->degree ? &stride->terms.items[i] : leading;
    for (int i = 0; gap && i < gap->terms.count; i++)
        count = poly_add(count, quotient_of(&gap->terms.items[i], leading));
    return count;
}

/* Moves an atom from an offset to the axis that has its stride, and returns what is left. */
static const struct poly *take_to_axis(struct lockstep *lockstep, const struct poly *offset, bool is_other,
                                       const struct atom *atom, const struct poly *stride)
{
    const struct poly *backwards = poly_scale(stride, -1);
    int k = lockstep->axes.count - lockstep->inner_axes;
    while (k < lockstep->axes.count && !poly_equal(lockstep->axes.items[k]->stride, stride) &&
           !poly_equal(lockstep->axes.items[k]->stride, backwards))
        k++;
    if (k == lockstep->axes.count) {
        struct axis *axis = NEW(struct axis);
        *axis = (struct axis){atom, stride, stride, poly_constant(0), poly_constant(0)};
        PUSH(lockstep->axes, axis);
        lockstep->inner_axes++;
    }
    struct axis *axis = lockstep->axes.items[k];
    const struct poly **at = is_other ? &axis->other_at : &axis->at;
    *at = poly_add(*at, poly_scale(poly_atom(atom), poly_equal(axis->stride, stride) ? 1 : -1));
    return poly_subtract(offset, poly_multiply(poly_atom(atom), stride));
}

/* An offset's inner atoms, and the fixed indices that the other lacks, as in a[above][j] and a[below][j].
 * Those of rows with a variable length stay, since they cannot be told from that length. */
static const struct poly *take_inner_axes(struct lockstep *lockstep, const struct poly *offset,
                                          const struct poly *other, bool is_other)
{
    const atom_list atoms = poly_varying(offset);
    const struct poly *rest = offset;
    bool has_constant_strides = true;
    int64_t stride;
    EACH (atom, atoms)
        rest = take_to_axis(lockstep, rest, is_other, atom, poly_coefficient(offset, atom));
    EACH (axis, lockstep->axes)
        has_constant_strides &= poly_is_constant(axis->stride, &stride);
    for (int i = 0; i < offset->terms.count && has_constant_strides; i++) {
        const struct monomial *term = &offset->terms.items[i];
        if (term->degree != 1 || term->atoms[0]->kind != ATOM_INVARIANT)
            continue;
        const struct poly *factor = poly_constant(term->factor),
                          *less = poly_subtract(other, poly_scale(poly_atom(term->atoms[0]), term->factor));
        if (less && less->terms.count > other->terms.count)
            rest = take_to_axis(lockstep, rest, is_other, term->atoms[0], factor);
    }
    return rest;
}

/* A term may own a column, and use any of its elements, as in a[i][j] += a[i - 1][j] within a loop over j. */
static void add_lockstep_of_columns(struct hazard *hazard, const struct lockstep *of_rows)
{
    struct lockstep *lockstep = NEW(struct lockstep);
    EACH (axis, of_rows->axes)
        PUSH(lockstep->axes, axis);
    lockstep->rest = take_inner_axes(lockstep, of_rows->rest, of_rows->other_rest, false);
    lockstep->other_rest = take_inner_axes(lockstep, of_rows->other_rest, of_rows->rest, true);
    if (!lockstep->rest || !lockstep->other_rest)
        return;
    for (int k = of_rows->axes.count; k < lockstep->axes.count; k++) {
        struct axis *axis = lockstep->axes.items[k];
        const struct poly *shift =
            strides_in(poly_subtract(lockstep->other_rest, lockstep->rest), axis->stride);
        axis->other_at = poly_add(axis->other_at, shift);
        lockstep->other_rest = poly_subtract(lockstep->other_rest, poly_multiply(axis->stride, shift));
        if (!axis->at || !axis->other_at || !lockstep->other_rest)
            return;
    }
    if (lockstep->inner_axes)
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
            if (store->root == other->root && store != other && hazard->locksteps.count)
                add_lockstep_of_columns(hazard, hazard->locksteps.items[0]);
            else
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
