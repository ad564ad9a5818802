/* The trace and check passes for tables. To the check of memory a section is a result that the terms keep
 * elsewhere, so the loop runs in place if anything else that it touches overlaps it. To the library it is one
 * more array that the loop reads and writes. */
#include "config.h"

#include "table.h"
#include "trace.h"

static const struct type place_type = {TYPE_RECORD, "struct redux_table_place", .size = 40};

/* The site declares a local with the capture's name. */
static struct capture *site_value(struct loop *loop, const struct accumulator *a, const char *role,
                                  const struct type *type)
{
    struct capture *capture = add_capture(loop, CAPTURE_GIVEN, format("redux %s %s", role, a->name), type);
    capture->text = capture->name;
    return capture;
}

static void capture_sides(struct loop *loop, const struct accumulator *a)
{
    struct table *table = a->table;
    for (int d = 0; d < table->sides.count; d++) {
        struct side *side = table->sides.items[d];
        *side = (struct side){side->given, site_value(loop, a, format("low%d", d), &wide_integer),
                              site_value(loop, a, format("length%d", d), &wide_integer),
                              site_value(loop, a, format("stride%d", d), &wide_integer), .bounded = {0}};
    }
    table->first = site_value(loop, a, "first", &wide_integer);
    table->count = site_value(loop, a, "count", &wide_integer);
    table->proved = (node_list){0};
}

void trace_section(struct tracer *t, struct accumulator *a)
{
    struct loop *loop = t->loop;
    const struct node *base = child(subscript_at(a, a->references.items[0], 0), 0);
    problem_list *problems = loop->problems, ignored = {0};
    capture_sides(loop, a);
    loop->problems = &ignored;
    t->conditions = !a->is_always_updated;
    struct value place = evaluate(t, base);
    t->conditions = 0;
    loop->problems = problems;
    bool local = false;
    EACH_NODE (node, base)
        local |= node->kind == NODE_NAME && declared_in(node->symbol, child(loop->statement, FOR_BODY));
    if (ignored.count || local || !place.root || !poly_is_invariant(place.poly) || has_assignment(base))
        complain(problems, base->first, NULL, "section '%s' is not the same array on every iteration",
                 a->text);
    const char *first = format("redux_c->%s", a->table->first->name);
    const struct value cell =
        somewhere_in(t, format("redux_range(%s, %s + redux_c->%s - 1)", first, first, a->table->count->name));
    place.poly = poly_add(place.poly, poly_scale(cell.poly, a->type->size));
    a->place = record_access(t, a->references.items[0], place, a->type, true);
    a->place->kind = ACCESS_RESULT;
    if (is_long_double(a->type))
        keep_on_cpu(loop, base->first, "the GPU has no 'long double'");
    if (a->type->kind == TYPE_COMPLEX && a->operation == OP_PROD)
        keep_on_cpu(loop, base->first, "the GPU has no complex product");
}

/* An index that takes every value of its span is tested before the loop, which then vectorises. */
static bool is_proved(struct tracer *t, struct side *side, struct value index)
{
    EACH (known, side->bounded)
        if (poly_equal(known, index.poly) && !index.assumptions)
            return true;
    if (!index.poly || t->conditions || t->jumps || poly_has(index.poly, ATOM_LOOSE) ||
        poly_varying(index.poly).count != 1)
        return false;
    const struct poly *whole = index.poly;
    index.poly = poly_subtract(whole, captured_value(side->low).poly);
    index = assume(index, 0, INT64_MAX);
    index.poly = poly_subtract(captured_value(side->length).poly, index.poly);
    index = assume(index, 1, INT64_MAX);
    if (!index.poly)
        return false;
    rely_on(t, &index, false);
    PUSH(side->bounded, whole);
    return true;
}

void trace_subscripts(struct tracer *t, const struct node *reference)
{
    const struct accumulator *a = accumulator_at(t->loop, reference);
    for (int d = 0; is_section(a) && d < a->table->sides.count; d++) {
        struct node *subscript = subscript_at(a, reference, d);
        const struct node *index = child(subscript, 1);
        if (is_proved(t, a->table->sides.items[d], settle(evaluate(t, index), index->type)))
            PUSH(a->table->proved, subscript);
    }
}

void separate_tables(struct loop *loop)
{
    const __typeof__(loop->accumulators) all = loop->accumulators;
    loop->accumulators.items = NULL;
    loop->accumulators.count = 0;
    EACH (a, all)
        if (a->table)
            PUSH(loop->tables, a);
        else
            PUSH(loop->accumulators, a);
}

/* Why private copies cannot give a minimum or maximum what the loop would, or null. */
static const char *extremum_problem(const struct loop *loop, const struct accumulator *a)
{
    EACH (update, a->updates) {
        if (update->may_not_fit)
            return "a term may not fit";
        if (update->nan_replaces && (has_stores(loop) || !loop->repeatable))
            return "the loop stores, and a NaN would reset an element of";
        if (a->type->kind == TYPE_FLOAT && (update->by_library || update->nan_replaces) != replaces_nan(a))
            return "the updates treat NaN in different ways in";
    }
    return NULL;
}

static void add_extent(struct loop *loop, const struct accumulator *a)
{
    struct capture *place = a->table->place = site_value(loop, a, "place", &place_type);
    struct atom *byte = NEW(struct atom);
    *byte = (struct atom){ATOM_LOOSE, .text = format("redux_cells_of(&redux_c->%s)", place->name)};
    place->on_device = !a->table->exact && a->place->root && a->place->root->on_device;
    place->label = a->text;
    for (int writes = 0; writes < 2; writes++) {
        struct access *access = NEW(struct access);
        *access = (struct access){ACCESS_ELEMENT,   place,
                                  poly_atom(byte),  1,
                                  &place_type,      a->references.items[0],
                                  .writes = writes, .guarded = !a->table->exact};
        PUSH(loop->accesses, access);
    }
}

void finish_tables(struct loop *loop)
{
    EACH (a, loop->tables) {
        const char *problem = is_extremum(a) ? extremum_problem(loop, a) : NULL;
        if (!problem || loop->in_order)
            continue;
        loop->in_order = NEW(struct problem);
        *loop->in_order =
            (struct problem){a->updates.items[0]->assignment->first, format("%s '%s'", problem, a->text),
                             "write each update with 'if', in the type of its terms"};
    }
    EACH (a, loop->tables)
        add_extent(loop, a);
    if (loop->tables.count)
        loop->notes = add_hidden(loop, OP_BITOR, "redux_notes", &wide_integer);
}
