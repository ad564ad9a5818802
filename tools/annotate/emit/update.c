/* Edits to the body's updates. They keep the user's own text wherever that is right for a lane, so one copy
 * of the body serves lanes and the loop as written. */
#include "config.h"

#include "parts.h"

/* A term that the lanes cannot treat as the loop would: a NaN that would reset it, or a value that does not
 * fit. */
static const char *rerun_test(const struct accumulator *a, const struct update *update)
{
    const char *compared = update->compared->name, *kept = a->type->name;
    if (!update->may_not_fit)
        return "redux_t != redux_t";
    const char *negative = a->type->is_signed && is_integer(update->compared) && !update->compared->is_signed
                               ? format(" | ((%s)redux_t < 0)", kept)
                               : "";
    return format("((%s)(%s)redux_t != redux_t)%s", compared, kept, negative);
}

static void edit_extremum(struct edits *body, const struct accumulator *a, const struct update *update)
{
    const char *value = format("redux_a->%s", a->name), *kept = a->type->name;
    const char *ranking = format("redux_a->redux_%s_rank = %s", a->name,
                                 update->ties_replace ? "redux_position + 1" : "~redux_position");
    const bool ranks_choice = a->ranks_zeros && !update->comparison;
    if (has_rank(a) && !ranks_choice)
        add_edit(body, update->assignment, format("(%s, @)", ranking));
    if (a->was_reset)
        add_edit(body, update->assignment,
                 format("(@, redux_a->%s |= %s != %s)", a->was_reset->name, value, value));
    bool needs_rerun = update->nan_replaces || update->may_not_fit;
    if (!needs_rerun && !ranks_choice && !update->forced && !update->tie_index &&
        !(update->by_library && update->term && a->type->kind == TYPE_FLOAT))
        return;
    /* A floating term that loses need not be in an integer's range. */
    const char *cast = is_integer(a->type) && !is_integer(update->compared) ? "" : format("(%s)", kept);
    const char *test = format("%sredux_t %s %s", cast, better(a, update->ties_replace), value);
    if (update->tie_index && !update->ties_replace) /* the first term may equal the lane's empty value */
        test = format("(%s) | (!redux_a->redux_%s_rank & (redux_t == %s))", test, a->name, value);
    const char *note =
        needs_rerun ? format("redux_a->redux_%s_notes |= %s; ", a->name, rerun_test(a, update)) : "";
    if (a->ordered) {
        test = format("!(%s %s redux_t)", value, better(a, !update->ties_replace));
        note = format("redux_a->redux_%s_notes |= REDUX_ORDERED_TERMS%s | (redux_t != redux_t); ", a->name,
                      update->ties_replace ? "" : " | REDUX_ORDERED_LOSES_TIES");
    }
    if (update->forced) { /* only the first term to be taken can drop the starting value */
        const char *later = update->unset ? format("redux_a->redux_%s_rank", a->name) : "redux_position";
        note = format("int redux_forced = !!(#); %sredux_a->redux_%s_notes |= !redux_forced ? 0 : %s || "
                      "redux_t != redux_t ? REDUX_NEEDS_RERUN : REDUX_SAW_RESTART; ",
                      note, a->name, later);
        test = format("redux_forced | (%s)", test);
    }
    const char *result = update->comparison
                             ? test
                             : format("%s ? (%s%s(%s)redux_t) : %s", test, ranks_choice ? ranking : "",
                                      ranks_choice ? ", " : "", kept, value);
    const char *pattern = format("(redux_in_order ? (%s)(@) : __extension__({ %s redux_t = ($); %s%s; }))",
                                 update->comparison ? "int" : kept, update->compared->name, note, result);
    struct edit *edit =
        add_edit(body, update->comparison ? update->comparison : child(update->assignment, 1), pattern);
    edit->other = update->term;
    edit->second = update->forced;
}

/* The update works on a fresh flag, so it never depends on the lane's past. */
static void edit_logical(struct edits *body, const struct accumulator *a, const struct update *update)
{
    bool is_or = a->operation == OP_OR;
    if (update->comparison)
        add_edit(body, update->comparison,
                 format("__extension__({ %s redux_flag = redux_in_order ? redux_a->%s : %d; @; })",
                        a->type->name, a->name, !is_or));
    add_edit(body, update->assignment,
             format("__extension__({ %s redux_flag = redux_in_order ? redux_a->%s : %d; @; redux_a->%s = "
                    "redux_in_order ? "
                    "redux_flag : redux_a->%s | REDUX_TESTED | %sredux_flag; })",
                    a->type->name, a->name, !is_or, a->name, a->name, is_or ? "!!" : "!"));
}

void edit_updates(struct edits *body, const struct loop *loop)
{
    EACH (a, loop->accumulators) {
        EACH (reference, a->references)
            add_edit(body, reference, is_logical(a) ? "redux_flag" : format("redux_a->%s", a->name));
        EACH (update, a->updates) {
            if (is_extremum(a))
                edit_extremum(body, a, update);
            else if (is_logical(a))
                edit_logical(body, a, update);
        }
        if (is_scaled(a))
            edit_product(body, a);
        edit_for_range(body, a);
        if (a->operation != OP_LAST || a->every_term)
            continue;
        EACH (target, find_temporary(loop, a->variable)->assignments) {
            while (!assigned_by(target))
                target = target->parent;
            /* A dense loop takes some terms out of their order. */
            add_edit(body, target,
                     format(has_dense_sections(loop)
                                ? "(redux_a->redux_%1$s_rank = redux_a->redux_%1$s_rank > redux_position ? "
                                  "redux_a->redux_%1$s_rank : redux_position + 1, @)"
                                : "(redux_a->redux_%1$s_rank = redux_position + 1, @)",
                            a->name));
        }
    }
}

static void emit_copy_of_last(struct text *out, const struct loop *loop, const struct temporary *temporary)
{
    const char *name = temporary->variable->name;
    put(out, "    if (%s)\n        __builtin_memcpy(redux_c->%s, &%s, sizeof %s);\n",
        loop->form == FORM_NEST ? "redux_row->redux_number + 1 == redux_c->redux_rows && redux_column + 1 == "
                                  "redux_row->redux_length"
        : loop->headers.count > 1 ? "redux_position + 1 == redux_c->redux_rows"
                                  : "redux_position + 1 == redux_c->redux_trips",
        temporary->original->name, name, name);
}

void emit_term_end(struct text *out, const struct loop *loop)
{
    emit_error_note(out, loop);
    EACH (temporary, loop->temporaries)
        if (temporary->original)
            emit_copy_of_last(out, loop, temporary);
    EACH (a, loop->accumulators) {
        const char *name = a->name;
        if (is_scaled(a))
            scale_after_term(out, a);
        /* An index that still looks unset would force the next term, in another lane. */
        EACH (update, a->updates)
            if (update->unset)
                put(out,
                    "    {\n        __auto_type %s = redux_a->%s;\n"
                    "        redux_a->redux_%s_notes |= redux_a->redux_%s_rank && (%s) ? REDUX_NEEDS_RERUN : "
                    "0;\n    }\n",
                    update->unset->variable->name, update->unset->name, name, name, spell(update->forced));
        if (a->operation != OP_LAST)
            continue;
        put(out,
            a->every_term ? "    redux_a->redux_%s_rank = redux_position + 1;\n"
                          : "    if (redux_a->redux_%s_rank == redux_position + 1)\n    ",
            name);
        put(out, "    redux_a->%s = %s%s%s;\n", name, a->type->kind == TYPE_POINTER ? "(void *)" : "",
            a->variable->name, a->final_step ? format(" + %d", (int)a->final_step) : "");
    }
}
