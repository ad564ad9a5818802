/* The layout of the state, and how freely lanes may group and merge it. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

static void add_field(struct loop *loop, enum field_role role, struct accumulator *owner,
                      const struct type *type)
{
    struct field *field = NEW(struct field);
    *field = (struct field){role, owner, type, loop->words};
    owner->word = role == FIELD_VALUE ? loop->words : owner->word;
    loop->words += words_of(type);
    PUSH(loop->fields, field);
}

/* Of equal zeros the loop keeps the first or the last, which lanes cannot tell. */
static bool may_tie_zeros(const struct accumulator *a)
{
    return is_extremum(a) && !has_rank(a) && a->type->kind == TYPE_FLOAT;
}

void lay_out_state(struct loop *loop)
{
    loop->fields.count = loop->words = 0;
    EACH (a, loop->accumulators) {
        if (a->leader)
            continue;
        a->watches_zeros =
            may_tie_zeros(a) && loop->repeatable && !by_library_only(a); /* fmax may keep either */
        a->has_notes = may_need_rerun(a) || a->watches_zeros || a->ordered;
        if (a->operation == OP_LAST || a->merger)
            add_field(loop, FIELD_RANK, a, &rank_type);
        add_field(loop, FIELD_VALUE, a, work_type(a));
        if (is_scaled(a))
            add_field(loop, FIELD_EXPONENT, a, &wide_integer);
        if (has_rank(a) && a->operation != OP_LAST)
            add_field(loop, FIELD_RANK, a, &rank_type);
        EACH (index, loop->accumulators)
            if (index->leader == a)
                add_field(loop, FIELD_VALUE, index, index->type);
        if (a->has_notes)
            add_field(loop, FIELD_NOTES, a, a->ordered ? &rank_type : &bits_type);
    }
}

/* Lanes are watched only between terms, so a term must not be able to leave the range and come back. */
static bool multiplies_once(const struct loop *loop, const struct accumulator *a)
{
    const struct node *update = a->updates.items[0]->assignment, *value = bare(child(update, 1));
    return a->updates.count == 1 && is_reached_once(loop, update) &&
           (!equal(update->text, "=") || (value->kind == NODE_BINARY && (is_designator(a, child(value, 0)) ||
                                                                         is_designator(a, child(value, 1)))));
}

void plan_state(struct loop *loop)
{
    bool has_products = false, all_once = true;
    if (!loop->accumulators.count) /* the library takes no empty state */
        add_hidden(loop, OP_BITOR, "redux unused", &bits_type);
    if (loop->accumulators.count == 1 && loop->accumulators.items[0] != loop->error && !loop->first_exit &&
        loop->accumulators.items[0]->is_hidden && !loop->binned.count)
        loop->traits |= REDUX_ONLY_STORES;
    lay_out_state(loop);
    loop->groups_freely = true;
    loop->merges_plainly = !loop->binned.count;
    EACH (a, loop->accumulators) {
        a->multiplies_once = is_scaled(a) && multiplies_once(loop, a);
        has_products |= is_scaled(a);
        all_once &= a->multiplies_once || !is_scaled(a);
        loop->keeps_last |= a->operation == OP_LAST;
        if ((is_arithmetic(a) && !is_integer(a->type)) ||
            (may_tie_zeros(a) && !loop->repeatable && !a->ordered))
            loop->groups_freely = false;
        if (!a->is_for_gpu && (is_extremum(a) || is_ranked(a) || a->type->kind == TYPE_BOOL ||
                               a->type->kind == TYPE_COMPLEX || is_long_double(a->type)))
            loop->merges_plainly = false;
    }
    EACH (temporary, loop->temporaries)
        loop->keeps_last |= temporary->original != NULL;
    loop->defers_scaling = has_products && all_once && loop->repeatable && !loop->binned.count;
}

/* Where the order is free, a tile may be of any length; and lanes would only keep a compiler from its own
 * ways with maps, short rows and narrow integers. */
void plan_free_tiles(struct loop *loop)
{
    if (!loop->groups_freely || loop->binned.count || loop->scans.count || loop->first_exit)
        return;
    loop->traits |= loop->form == FORM_HEAVY && !has_merger(loop) ? REDUX_LONG_TILES : 0;
    if (loop->form == FORM_HEAVY || loop->has_own_libm)
        return;
    loop->traits |= loop->form == FORM_LIGHT ? REDUX_LONG_TILES : loop->error ? 0 : REDUX_ROWS_IN_TILES;
    if (loop->traits & REDUX_ROWS_IN_TILES && loop->short_limit == SHORT_NEST)
        loop->short_limit = SHORT_INTEGERS;
    loop->needs_no_lanes = loop->traits & (REDUX_ONLY_STORES | REDUX_ROWS_IN_TILES);
    EACH (access, loop->accesses)
        loop->needs_no_lanes |= access->kind == ACCESS_ELEMENT && access->size <= 2 && access->offset;
    EACH (field, loop->fields)
        loop->needs_no_lanes &= field->role == FIELD_VALUE && is_integer(field->type);
}
