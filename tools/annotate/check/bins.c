/* The decisions about sections and exact sums. */
#include "config.h"

#include "redux/loop.h"
#include "rules.h"

static const struct type storage_type = {TYPE_RECORD, "struct redux_storage",
                                         .size = sizeof(struct redux_storage)};

void separate_bins(struct loop *loop)
{
    const accumulator_list all = loop->accumulators;
    loop->accumulators = (accumulator_list){0};
    EACH (a, all)
        if (a->bins)
            PUSH(loop->binned, a);
        else
            PUSH(loop->accumulators, a);
}

/* Why private copies cannot give a minimum or maximum what the loop would, or null. */
static const char *extremum_obstacle(const struct loop *loop, const struct accumulator *a)
{
    EACH (update, a->updates) {
        if (is_ranked(a) && (update->ties_replace || update->nan_replaces))
            return "an equal term or a NaN would replace an element of";
        if (update->may_not_fit)
            return "a term may not fit";
        if (update->nan_replaces && (has_stores(loop) || !loop->repeatable))
            return "the loop stores, and a NaN would reset an element of";
        if (a->type->kind == TYPE_FLOAT && (update->by_library || update->nan_replaces) != replaces_nan(a))
            return "the updates treat NaN in different ways in";
    }
    return NULL;
}

/* To the library the cells are one more array that the loop reads and writes. */
static void add_storage(struct loop *loop, const struct accumulator *a)
{
    struct capture *storage =
        add_capture(loop, CAPTURE_LOCAL, format("redux storage %s", a->name), &storage_type);
    struct atom *byte = add_atom(loop, ATOM_LOOSE, SPAN_CELLS, NULL, NULL);
    a->bins->storage = byte->capture = storage;
    storage->on_device = !a->bins->exact && a->location->root && a->location->root->on_device;
    storage->label = a->text;
    for (int writes = 0; writes < 2; writes++) {
        struct access *access = NEW(struct access);
        *access = (struct access){
            ACCESS_ELEMENT,         storage,          poly_atom(byte),           1, &storage_type,
            a->references.items[0], .writes = writes, .guarded = !a->bins->exact};
        PUSH(loop->accesses, access);
    }
}

static void check_device(struct loop *loop, const struct accumulator *a, int *summed)
{
    if (a->bins->is_summed && ++*summed > REDUX_MOST_GPU_SUMS)
        keep_on_cpu(loop, a->at,
                    format("a GPU takes at most %d sections of floating sums", REDUX_MOST_GPU_SUMS));
    if (is_ranked(a) && !a->leader)
        keep_on_cpu(loop, a->at, format("a GPU cannot keep the positions of section '%s'", a->text));
    if (!a->bins->is_summed && !a->bins->exact && !has_dense_sections(loop) && is_arithmetic(a) &&
        !is_integer(a->type))
        avoid_gpu(loop, a->at, format("the bits of section '%s' depend on the order of its terms", a->text));
}

static bool may_store_pointers(const struct loop *loop)
{
    EACH (access, loop->accesses)
        if (access->writes && access->type->holds_pointer)
            return true;
    return false;
}

void check_bins(struct loop *loop)
{
    int summed = 0;
    EACH (a, loop->binned) {
        check_device(loop, a, &summed);
        const char *obstacle = is_extremum(a) ? extremum_obstacle(loop, a) : NULL;
        if (obstacle)
            run_in_order(loop, a->updates.items[0]->assignment, format("%s '%s'", obstacle, a->text),
                         "write each update with 'if' and '<' or '>', in the type of its terms");
        if (a->bins->has_row_pointers && may_store_pointers(loop))
            run_in_order(loop, a->updates.items[0]->assignment,
                         format("the loop may change the rows of '%s'", a->text), NULL);
        add_storage(loop, a);
    }
    if (loop->binned.count)
        loop->notes = add_hidden(loop, OP_BITOR, "redux_notes", &wide_integer);
}

/* Slots are for an update that is made at most once, in a term that has a position of its own. */
static void plan_update(struct loop *loop, const struct accumulator *a, struct update *update)
{
    update->has_slots = (!is_section(a) || a->bins->is_summed) && loop->form != FORM_HEAVY &&
                        is_reached_once(loop, update->assignment);
    update->first_slot = a->bins->slots;
    if (update->has_slots)
        a->bins->slots += addends_of(a, update).count * parts_in(a->type);
    else
        loop->scatters = true;
}

/* Follows plan_state. The terms of an exact sum must not depend on the loop's length, so it needs the
 * library. */
void plan_bins(struct loop *loop)
{
    const bool state_groups_freely = loop->groups_freely;
    bool has_scalars = false, has_sums = false;
    EACH (a, loop->binned) {
        EACH (update, a->updates)
            plan_update(loop, a, update);
        EACH (reference, a->references)
            loop->tests_indices |= !is_always_inside(a, reference);
        a->bins->is_direct = !is_logical(a) && !a->bins->is_summed && !loop->may_rerun;
        loop->needs_library |= a->bins->exact || (a->bins->is_summed && loop->directive->exact);
        has_sums |= a->bins->is_summed;
        loop->groups_freely &= a->bins->exact || !is_arithmetic(a) || is_integer(a->type);
    }
    EACH (a, loop->accumulators)
        has_scalars |= !a->is_hidden;
    loop->takes_one_lane =
        loop->binned.count && (loop->scatters || !(has_scalars || has_sums)) && state_groups_freely;
    loop->runs_small_in_order =
        loop->binned.count && state_groups_freely && !has_sums && !has_dense_sections(loop);
}
