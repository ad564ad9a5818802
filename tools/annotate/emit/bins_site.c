/* Sites that hold their own copy of the loop for running in place, so that the original is never reached.
 * Bins and `comm` have work to do after the loop, by whatever path it has run; and the original would run
 * the header's first part again. */
#include "config.h"

#include "parts.h"

static void declare_local(struct text *out, const struct capture *capture, const char *value)
{
    put(out, "    const redux_i64 %s __attribute__((__unused__)) = %s;\n", capture->name, value);
}

/* Appends the tests for each pointer that evaluating an expression follows, innermost first. */
static void test_pointers(struct text *tests, const struct node *node)
{
    EACH (part, node->children)
        if (is_unconditional(part, node))
            test_pointers(tests, part);
    const bool follows =
        (node->kind == NODE_MEMBER || node->kind == NODE_SUBSCRIPT || is_operator(node, NODE_UNARY, "*")) &&
        bare(child(node, 0))->type->kind == TYPE_POINTER;
    if (follows)
        put(tests, "redux_is_set((__UINTPTR_TYPE__)(%s)) && ", spell(child(node, 0)));
    if (follows && is_load(node) && !node->is_bit_field)
        put(tests, "(redux_sure || REDUX_EXISTS(%s)) && ", spell(node));
}

static const struct node *base_of_section(const struct accumulator *a)
{
    return child(subscript_at(a, a->references.items[0], 0), 0);
}

const char *reachable_test(const struct accumulator *a)
{
    struct text tests = {0};
    if (is_section(a))
        test_pointers(&tests, base_of_section(a));
    else if (!a->variable)
        EACH (part, a->references.items[0]->children)
            test_pointers(&tests, part);
    if (!is_section(a) && !a->variable)
        put(&tests, "(redux_sure || REDUX_EXISTS(%s)) && ", a->text);
    return tests.length
               ? format("__extension__({ const int redux_sure __attribute__((__unused__)) = %s; %s1; })",
                        a->is_always_updated ? "redux_trips != 0" : "0", tests.bytes)
               : "1";
}

static void declare_gathered(struct text *out, const struct accumulator *a)
{
    const struct bins *bins = a->bins;
    const struct side *rows = bins->sides.items[0], *columns = bins->sides.items[1];
    const char *gathered = format("redux_gathered_%s", a->name), *type = a->type->name;
    declare_local(out, rows->stride, columns->length->name);
    declare_local(out, columns->stride, "1");
    declare_local(out, bins->first, "0");
    put(out,
        "    const struct redux_gathered %s = redux_loop_gather(redux_has_%s ? (%s) + %s : 0, %s, %s * %d, "
        "%s * %d);\n",
        gathered, a->name, a->text, rows->low->name, rows->length->name, columns->low->name,
        (int)a->type->size, columns->length->name, (int)a->type->size);
    declare_local(out, bins->count, format("%s * %s", rows->length->name, columns->length->name));
    declare_local(out, bins->reach, format("%s.redux_reach", gathered));
    put(out, "    %s *const redux_origin_%s = (%s *)%s.redux_cells;\n", type, a->name, type, gathered);
    put(out, "    void *const %s __attribute__((__unused__)) = %s.redux_start;\n", bins->start->name,
        gathered);
}

static void declare_section_locals(struct text *out, const struct accumulator *a)
{
    const struct bins *bins = a->bins;
    const char *row = format("(%s)", a->text), *element = row, *first = "0", *last = "0", *filled = "1";
    const char *exists = format("redux_has_%s", a->name);
    put(out, "    const int %s = %s && redux_is_set((__UINTPTR_TYPE__)(%s));\n", exists, reachable_test(a),
        a->text);
    EACH (side, bins->sides) {
        row = format("%s[0]", row);
        element = format("%s[%s]", element, side->low->name);
        declare_local(out, side->low, format("%s ? (redux_i64)(%s) : 0", exists, side->given.low));
        declare_local(out, side->length,
                      format("%s ? redux_at_least_0((redux_i64)(%s)) : 0", exists, side->given.length));
        if (bins->has_row_pointers)
            continue;
        declare_local(out, side->stride,
                      format("%s ? (redux_i64)sizeof %s / %d : 0", exists, row, (int)a->type->size));
        first = format("%s + %s * %s", first, side->low->name, side->stride->name);
        last = format("%s + (%s - 1) * %s", last, side->length->name, side->stride->name);
        filled = format("%s && %s", filled, side->length->name);
    }
    if (bins->has_row_pointers) {
        declare_gathered(out, a);
        return;
    }
    declare_local(out, bins->first, first);
    declare_local(out, bins->count, format("%s ? %s + 1 : 0", filled, last));
    put(out, "    %s *const redux_origin_%s = %s ? &%s : 0;\n", a->type->name, a->name, exists, element);
}

static const char *cell_count(const struct accumulator *a)
{
    return is_section(a) ? format("(redux_u64)%s", a->bins->count->name) : "(redux_u64)1";
}

static const char *long_bytes(const struct accumulator *a)
{
    return format("%s * %d * REDUX_EXACT_CELL", cell_count(a), parts_in(a->type));
}

/* An exact sum's long cells. A summed section needs them only if it runs in place. */
static void declare_long_cells(struct text *out, const struct accumulator *a)
{
    if (is_section(a))
        put(out, "    void *const redux_long_%s = redux_loop_allocate(redux_where, %s);\n", a->name,
            long_bytes(a));
    else
        put(out, "    redux_u64 redux_long_%s[%d * REDUX_EXACT_CELL / 8] = {0};\n", a->name,
            parts_in(a->type));
}

static void declare_bins(struct text *out, const struct accumulator *a)
{
    if (is_section(a))
        declare_section_locals(out, a);
    if (a->bins->exact)
        declare_long_cells(out, a);
    put(out, "    const struct redux_storage %s = redux_make_storage(redux_%s_%s, %s);\n",
        a->bins->storage->name, a->bins->exact ? "long" : "origin", a->name,
        a->bins->exact ? long_bytes(a) : format("%s * %d", cell_count(a), (int)a->type->size));
}

void open_site(struct text *out, const struct loop *loop)
{
    if (!loop->has_own_copy)
        return;
    put(out, "    {\n    const char *const redux_where __attribute__((__unused__)) = %s;\n",
        where_is(loop->directive));
    if (loop->directive->comm)
        emit_comm_locals(out, loop);
    EACH (a, loop->binned) {
        declare_bins(out, a);
        emit_reset_flags(out, loop, a);
    }
    EACH (a, loop->accumulators)
        emit_reset_flags(out, loop, a);
    if (loop->directive->comm)
        emit_comm_start(out, loop);
}

const char *with_view(const struct accumulator *a, const char *code)
{
    const char *type =
        format("__typeof__(%s)", is_section(a) ? format("*redux_origin_%s", a->name) : a->text);
    if (a->variable)
        return format("    { %s redux_view[1], redux_began; redux_view[0] = redux_began = %s; %s\n"
                      "      if (%s) %s = redux_view[0]; }\n",
                      type, a->text, code, has_changed(a, "redux_view[0]", "redux_began"), a->text);
    const char *start = is_section(a) ? format("redux_origin_%s", a->name)
                                      : format("%s ? &(%s) : redux_spare", reachable_test(a), a->text);
    const char *range = format("redux_where, redux_real, %s * %d", cell_count(a), (int)a->type->size);
    return format("    { %s redux_spare[1] __attribute__((__unused__)) = {0}, *const redux_real = %s,\n"
                  "          *const redux_view = (%s *)redux_loop_borrow(%s);\n      %s\n"
                  "      redux_loop_give_back(%s, redux_view); }\n",
                  type, start, type, range, code, range);
}

const char *for_cells(const struct accumulator *a, const char *statement)
{
    const char *loops = "", *names = "redux_k", *cell = "0";
    for (int d = 0; is_section(a) && d < a->bins->sides.count; d++) {
        const struct side *side = a->bins->sides.items[d];
        names = format("%s, redux_k%d", names, d);
        loops =
            format("%sfor (redux_k%d = 0; redux_k%d < %s; redux_k%d++) ", loops, d, d, side->length->name, d);
        cell = format("%s + redux_k%d * %s", cell, d, side->stride->name);
    }
    return format("{ redux_i64 %s; %s{ redux_k = %s; %s } }", names, loops, cell, statement);
}

static void emit_rounding(struct text *out, const struct accumulator *a)
{
    const int parts = parts_in(a->type);
    const char *cells = format("redux_long_%s", a->name);
    put(out, "%s",
        with_view(a, format("redux_loop_round_exact(%s, redux_view, %s * %d, %d);", cells, cell_count(a),
                            parts, (int)a->type->size / parts)));
    if (is_section(a))
        put(out, "    redux_loop_free(%s);\n", cells);
}

static void emit_copy(struct text *out, const struct loop *loop)
{
    const struct node *statement = loop->statement;
    struct printer p = {loop, .edits = edits_in_place(loop)};
    put(out, "    if (!redux_done) {\n");
    EACH_NODE (node, statement)
        if (node->kind == NODE_LABEL)
            put(out, "        __label__ %s;\n", node->text);
    put(out, "%s", suspension_in_place(loop));
    EACH (a, loop->binned)
        if (a->bins->is_summed && loop->directive->exact)
            declare_long_cells(out, a);
    print_tokens(&p, child(statement, FOR_CONDITION)->first, end_of_statement(statement));
    put(out, "        for (; %s\n", p.out.bytes);
    EACH (a, loop->binned)
        if (a->bins->is_summed && loop->directive->exact)
            emit_rounding(out, a);
    put(out, "    }\n    redux_done = 1;\n");
}

void close_site(struct text *out, const struct loop *loop)
{
    if (!loop->has_own_copy)
        return;
    EACH (a, loop->binned)
        if (a->bins->has_row_pointers)
            put(out, "    redux_loop_scatter(redux_where, &redux_gathered_%s, %d, redux_done);\n", a->name,
                (int)a->type->size);
    emit_copy(out, loop);
    if (loop->directive->comm)
        emit_comm_end(out, loop);
    EACH (a, loop->binned)
        if (a->bins->exact)
            emit_rounding(out, a);
    put(out, "    }\n");
}
