/* The edits that send a body's updates to bins. An update keeps the user's text, but works on a local,
 * `redux_v`, which bins.c's functions load from the cell `redux_k` and store or combine there. An exact or
 * summed update also leaves each of its addends in a local, and these are what is summed. */
#include "config.h"

#include "parts.h"

/* Returns the declarations of the locals. An addend that is not reached adds -0.0, which changes no sum. */
static const char *catch_addends(struct edits *body, const addend_list *addends)
{
    struct text locals = {0};
    for (int i = 0; i < addends->count; i++) {
        const struct addend *addend = addends->items[i];
        const struct node *node = addend->node;
        const char *type = addend->type->name;
        put(&locals, "%s redux_t%d = %s(%s)%d; ", type, i, addend->negated || !addend->operand ? "" : "-",
            type, !addend->operand);
        if (addend->operand)
            edit_pair(body, node,
                      addend->operand == child(node, 1) ? format("$ %s (redux_t%d = (#))", node->text, i)
                                                        : format("(redux_t%d = ($)) %s #", i, node->text));
    }
    return text_string(&locals);
}

/* One part of an addend, or null if it has no such part. */
static const char *addend_part(const addend_list *addends, int i, int part, bool as_double)
{
    const struct addend *addend = addends->items[i];
    if (part >= parts_in(addend->type))
        return NULL;
    return format("%s%s(%sredux_t%d)", addend->negated ? "-" : "",
                  as_double && addend->type->size == 4 * parts_in(addend->type) ? "redux_widen" : "",
                  part                         ? "__imag__ "
                  : parts_in(addend->type) > 1 ? "__real__ "
                                               : "",
                  i);
}

static const char *run_on(const struct loop *loop, const struct accumulator *a, int part, const char *term)
{
    return format("redux_%d_%s_add(redux_c, redux_a, %s, 0, %d, %s, redux_in_order); ", loop->number, a->name,
                  is_section(a) ? "redux_k" : "0", part, term);
}

static void edit_exact(struct edits *body, const struct loop *loop, const struct accumulator *a,
                       const struct update *update)
{
    const addend_list addends = addends_of(a, update);
    const char *locals = catch_addends(body, &addends);
    struct text adds = {0};
    for (int i = 0; i < addends.count; i++)
        for (int part = 0; part < parts_in(a->type); part++) {
            const char *term = addend_part(&addends, i, part, true);
            if (update->has_slots)
                put(&adds, "redux_%s_slot%d = %s; ", a->name,
                    update->first_slot + i * parts_in(a->type) + part, term ? term : "-0.0");
            else if (term)
                put(&adds, "%s", run_on(loop, a, part, term));
        }
    add_edit(body, update->assignment,
             format("__extension__({ redux_u64 redux_k = 0; %s redux_v = 0; %s@; %sredux_updated(); })",
                    a->type->name, locals, text_string(&adds)));
}

/* A stray index has been noted by `get`. */
static void edit_summed(struct edits *body, const struct loop *loop, const struct accumulator *a,
                        const struct update *update)
{
    const addend_list addends = addends_of(a, update);
    const char *locals = catch_addends(body, &addends), *name = format("redux_%d_%s", loop->number, a->name);
    const char *cell =
        format("redux_c, redux_a, redux_k, %d", is_always_inside(a, assigned_by(update->assignment)));
    struct text adds = {0}, slots = {0};
    for (int i = 0; i < addends.count; i++)
        for (int part = 0; part < parts_in(addends.items[i]->type) && part < parts_in(a->type); part++) {
            const char *term = addend_part(&addends, i, part, !a->bins->has_singles);
            const int slot = update->first_slot + i * parts_in(a->type) + part;
            put(&adds, "%s_add(%s, %d, %s); ", name, cell, part, term);
            put(&slots, "redux_%s_slot%d = %s; redux_%s_cell%d = %sredux_k * %d + %d; ", a->name, slot, term,
                a->name, slot,
                is_always_inside(a, assigned_by(update->assignment))
                    ? ""
                    : format("redux_k == REDUX_STRAY ? redux_%s_cell%d : ", a->name, slot),
                parts_in(a->type), part);
        }
    add_edit(body, update->assignment,
             format("__extension__({ redux_u64 redux_k = 0; %s redux_v = 0; %s@; "
                    "if (redux_in_order && !redux_c->%s.redux_queues) %s_put(%s, redux_v); %selse { %s} "
                    "redux_updated(); })",
                    a->type->name, locals, a->bins->storage->name, name, cell,
                    update->has_slots ? format("else if (!REDUX_SHARES_CELLS && !redux_in_order) { %s} ",
                                               text_string(&slots))
                                      : "",
                    text_string(&adds)));
}

static bool is_in_update(const struct accumulator *a, const struct node *reference)
{
    EACH (update, a->updates)
        if (contains(update->assignment, reference))
            return true;
    return false;
}

/* Each subscript becomes the number of a cell. An element outside an update is the one that an `if` tests. */
static void edit_element(struct edits *body, const struct loop *loop, const struct accumulator *a,
                         const struct node *reference)
{
    const int last = a->bins->sides.count - 1, inside = is_always_inside(a, reference);
    for (int d = 0; d <= last; d++) {
        const struct side *side = a->bins->sides.items[d];
        const struct node *subscript = subscript_at(a, reference, d);
        const int64_t stride =
            subscript->type->size / a->type->size; /* a compiler gains by what is constant */
        edit_pair(body, subscript,
                  format("redux_along(%s, (redux_u64)(#), %s, redux_c->%s, %s, %d)", d ? "$" : "0",
                         equal(side->given.low, "0") ? "0" : format("redux_c->%s", side->low->name),
                         side->length->name,
                         d == last ? "1"
                         : stride > 0 && !a->bins->has_row_pointers
                             ? format("%lld", (long long)stride)
                             : format("redux_c->%s", side->stride->name),
                         is_proved(a, subscript) + inside));
    }
    const char *get = format("redux_%d_%s_get(redux_c, redux_a, ", loop->number, a->name);
    add_edit(
        body, reference,
        a->bins->exact ? "(*__extension__({ redux_k = @; &redux_v; }))"
        : a->bins->is_summed
            ? format("(*__extension__({ redux_k = @; redux_v = %sredux_k, %d, redux_in_order); &redux_v; }))",
                     get, inside)
        : is_in_update(a, reference)
            ? format(
                  "(*__extension__({ redux_k = @; redux_v = %sredux_k, %d, redux_in_order, 0); &redux_v; }))",
                  get, inside)
            : format("%s@, %d, redux_in_order, 1)", get, inside));
}

void edit_bins(struct edits *body, const struct loop *loop)
{
    EACH (a, loop->binned) {
        EACH (reference, a->references)
            if (is_section(a))
                edit_element(body, loop, a, reference);
            else
                add_edit(body, reference, "redux_v");
        EACH (update, a->updates)
            if (a->bins->exact)
                edit_exact(body, loop, a, update);
            else if (a->bins->is_summed)
                edit_summed(body, loop, a, update);
            else
                add_edit(body, update->assignment,
                         format("__extension__({ redux_u64 redux_k; %s redux_v; @; redux_%d_%s_put(redux_c, "
                                "redux_a, redux_k, %d, redux_v, redux_in_order); redux_updated(); })",
                                cell_type(a), loop->number, a->name,
                                is_always_inside(a, assigned_by(update->assignment))));
    }
}

/* A summed slot that no update fills goes to the bin after the section's last. */
const char *slot_locals(const struct loop *loop)
{
    struct text out = {0};
    EACH (a, loop->binned)
        for (int slot = 0; slot < a->bins->slots; slot++)
            if (a->bins->is_summed)
                put(&out,
                    "    %s redux_%s_slot%d = 0;\n    unsigned redux_%s_cell%d = redux_c->%s.redux_bytes / "
                    "%d;\n",
                    a->bins->has_singles ? "float" : "double", a->name, slot, a->name, slot,
                    a->bins->storage->name, (int)a->type->size / parts_in(a->type));
            else
                put(&out, "    double redux_%s_slot%d = -0.0;\n", a->name, slot);
    return text_string(&out);
}

static void emit_summed_slot(struct text *out, const struct accumulator *a, int slot, const char *at)
{
    const char *queue = format("redux_c->%s.redux_queues[%d]", a->bins->storage->name, slot + 1);
    put(out,
        "    if (!REDUX_SHARES_CELLS && !redux_in_order) {\n"
        "        (%s.redux_index + %s %% 1024)[redux_offset] = redux_%s_cell%d;\n"
        "        (%s.redux_terms.redux_%c + %s %% 1024)[redux_offset] = redux_%s_slot%d;\n    }\n",
        queue, at, a->name, slot, queue, a->bins->has_singles ? 'f' : 'd', at, a->name, slot);
}

void emit_slots(struct text *out, const struct loop *loop)
{
    EACH (a, loop->binned) {
        const char *location = format("redux_c->%s", a->bins->storage->name), *at = "redux_base";
        if (loop->form == FORM_NEST)
            at = format("(redux_c->redux_length > 32 ? redux_base\n            : redux_base + "
                        "(redux_row->redux_number - %s.redux_first_row) * redux_c->redux_length)",
                        location);
        for (int slot = 0; slot < a->bins->slots && a->bins->is_summed; slot++)
            emit_summed_slot(out, a, slot, at);
        for (int slot = 0; slot < a->bins->slots && !a->bins->is_summed; slot++) {
            const char *term = format("redux_%s_slot%d", a->name, slot);
            put(out,
                "    if (REDUX_SHARES_CELLS || redux_in_order)\n        %s\n    else\n"
                "        (%s.redux_terms + %d * 1024 + %s %% 1024)[redux_offset] = %s;\n",
                run_on(loop, a, slot % parts_in(a->type), term), location, slot, at, term);
        }
    }
}

/* The variable keeps a running value too, for the sake of anything that overlaps it. So a cell takes its
 * starting value before the first update, and again whenever something else has changed the variable. */
static void edit_exact_in_place(struct edits *edits, const struct accumulator *a, const struct update *update)
{
    const addend_list addends = addends_of(a, update);
    const int parts = parts_in(a->type);
    const char *cells = format("redux_long_%s", a->name), *type = a->type->name;
    const char *arguments = format("redux_cell, redux_p, %d, %d", parts, (int)a->type->size / parts),
               *start = format("redux_loop_start_exact(%s);", arguments);
    const char *locals = catch_addends(edits, &addends);
    struct text adds = {0};
    for (int i = 0; i < addends.count; i++)
        for (int part = 0; part < parts && addend_part(&addends, i, part, true); part++)
            put(&adds, "redux_loop_deposit(redux_exact_cell(redux_cell, %d), %s); ", part,
                addend_part(&addends, i, part, true));
    if (is_section(a)) {
        add_edit(edits, assigned_by(update->assignment),
                 format("(*__extension__({ redux_p = &(@); redux_cell = redux_exact_cell(%s, %d * "
                        "(redux_u64)(redux_p - redux_origin_%s)); %s redux_p; }))",
                        cells, parts, a->name, start));
        locals = format("%s%s *redux_p; ", locals, type);
    } else {
        locals = format("%s%s redux_p[1]; redux_p[0] = %s; %s ", locals, type, a->text, start);
        put(&adds, "redux_p[0] = %s; ", a->text);
    }
    add_edit(
        edits, update->assignment,
        format(
            "__extension__({ void *redux_cell = %s; %s@; %sredux_loop_watch_exact(%s); redux_updated(); })",
            cells, locals, text_string(&adds), arguments));
}

struct edits *edits_in_place(const struct loop *loop)
{
    struct edits *edits = NEW(struct edits);
    EACH (a, loop->binned) {
        EACH (reference, a->references)
            for (int d = 0; d < a->bins->sides.count; d++)
                edit_pair(edits, subscript_at(a, reference, d),
                          format("$[redux_inside(redux_where, %s, (redux_i64)(#), %s, %s)]", quoted(a->text),
                                 a->bins->sides.items[d]->low->name, a->bins->sides.items[d]->length->name));
        EACH (update, a->updates)
            if (a->bins->exact || (a->bins->is_summed && loop->directive->exact))
                edit_exact_in_place(edits, a, update);
        edit_resets_in_place(edits, loop, a);
    }
    EACH (a, loop->accumulators)
        edit_resets_in_place(edits, loop, a);
    return edits;
}
