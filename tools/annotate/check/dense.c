/* Sections of sums that are dense: which element a term updates depends only on its column. They need no
 * exact sums to have the same bits everywhere; see redux/dense.h. */
#include "config.h"

#include "front/library.h"
#include "redux/loop.h"
#include "rules.h"

/* A light loop has one column, within which short loops may count. */
static bool follows_column(const struct loop *loop, const struct poly *index)
{
    const atom_list atoms = poly_varying(index);
    EACH (atom, atoms)
        if (loop->form == FORM_LIGHT ? atom->kind != ATOM_INNER : atom->in_term != IS_COLUMN)
            return false;
    return true;
}

static bool separates_columns(const struct side *side)
{
    const struct poly *first = side->indices.items[0];
    const atom_list atoms = poly_varying(first);
    int64_t step;
    EACH (index, side->indices)
        if (!poly_equal(index, first))
            return false;
    return atoms.count == 1 && poly_is_constant(poly_coefficient(first, atoms.items[0]), &step) && step != 0;
}

static bool is_dense(const struct loop *loop, const struct accumulator *a)
{
    bool are_apart = loop->form == FORM_LIGHT;
    if (!is_section(a) || a->operation != OP_SUM || a->bins->exact || is_long_double(a->type) ||
        (a->type->kind != TYPE_FLOAT && a->type->kind != TYPE_INTEGER))
        return false;
    EACH (side, a->bins->sides) {
        if (side->has_unknown_index)
            return false;
        EACH (index, side->indices)
            if (!follows_column(loop, index))
                return false;
        are_apart |= side->indices.count && separates_columns(side);
    }
    return are_apart;
}

/* Other accumulators have the order of the tiles, and errno that of the terms. The bits must not depend on a
 * flag, so a call counts if it can fail under any. */
void check_dense(struct loop *loop)
{
    if (loop->form == FORM_HEAVY || !loop->binned.count || loop->directive->exact || loop->first_exit ||
        loop->scans.count || loop->calls_unseen || has_stores(loop) || !loop->repeatable)
        return;
    EACH (a, loop->accumulators)
        if (!a->is_hidden && a->operation != OP_LAST)
            return;
    EACH (call, loop->calls)
        if (find_library_function(call->name)->can_fail)
            return;
    EACH (a, loop->binned)
        if (!is_dense(loop, a))
            return;
    EACH (a, loop->binned)
        a->bins->is_summed = a->bins->has_singles = false;
    loop->traits |= REDUX_DENSE;
}
