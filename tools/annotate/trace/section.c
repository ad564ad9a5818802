/* The trace of an array section. To the check of memory it is a result that the terms keep elsewhere, so the
 * loop runs in place if anything else that it touches overlaps it. */
#include "config.h"

#include "tracer.h"

static struct capture *site_value(struct loop *loop, const struct accumulator *a, const char *role)
{
    return add_capture(loop, CAPTURE_LOCAL, format("redux %s %s", role, a->name), &wide_integer);
}

static void capture_sides(struct loop *loop, const struct accumulator *a)
{
    struct bins *bins = a->bins;
    for (int d = 0; d < bins->sides.count; d++) {
        struct side *side = bins->sides.items[d];
        *side = (struct side){side->given, site_value(loop, a, format("low%d", d)),
                              site_value(loop, a, format("length%d", d)),
                              site_value(loop, a, format("stride%d", d)), .bounded = {0}};
    }
    bins->first = site_value(loop, a, "first");
    bins->count = site_value(loop, a, "count");
    bins->proved = (node_list){0};
}

/* Anywhere from the lowest row to the highest. */
static struct value among_rows(struct tracer *t, const struct accumulator *a)
{
    struct bins *bins = a->bins;
    bins->start = add_capture(t->loop, CAPTURE_LOCAL, format("redux start %s", a->name), pointer_to(a->type));
    bins->start->label = a->text;
    bins->reach = site_value(t->loop, a, "reach");
    struct value location = captured_value(bins->start);
    location.poly = somewhere_in(t, SPAN_RANGE, poly_constant(0),
                                 poly_add(captured_value(bins->reach).poly, poly_constant(-a->type->size)))
                        .poly;
    return location;
}

void trace_section(struct tracer *t, struct accumulator *a)
{
    struct loop *loop = t->loop;
    const struct node *base = child(subscript_at(a, a->references.items[0], 0), 0);
    diagnostic_list *refusals = loop->refusals, ignored = {0};
    capture_sides(loop, a);
    loop->refusals = &ignored;
    t->conditions = !a->is_always_updated;
    struct value location = evaluate(t, base);
    t->conditions = 0;
    loop->refusals = refusals;
    bool local = false;
    EACH_NODE (node, base)
        local |= node->kind == NODE_NAME && declared_in(node->symbol, child(loop->statement, FOR_BODY));
    if (ignored.count || local || !location.root || !poly_is_invariant(location.poly) || has_assignment(base))
        complain(refusals, base->first, NULL, "section '%s' is not the same array on every iteration",
                 a->text);
    const struct poly *first = captured_value(a->bins->first).poly,
                      *count = captured_value(a->bins->count).poly;
    const struct value cell =
        somewhere_in(t, SPAN_RANGE, first, poly_add(first, poly_add(count, poly_constant(-1))));
    location.poly = poly_add(location.poly, poly_scale(cell.poly, a->type->size));
    a->location = record_access(t, a->references.items[0],
                                a->bins->has_row_pointers ? among_rows(t, a) : location, a->type, true);
    a->location->kind = ACCESS_RESULT;
    if (is_long_double(a->type))
        keep_on_cpu(loop, base->first, "the GPU has no 'long double'");
    if (a->type->kind == TYPE_COMPLEX && a->operation == OP_PROD)
        keep_on_cpu(loop, base->first, "the GPU has no complex product");
}

/* An index that takes every value of its span is tested before the loop, which then vectorises. */
static bool is_tested_ahead(struct tracer *t, struct side *side, struct value index)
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
    for (int d = 0; is_section(a) && d < a->bins->sides.count; d++) {
        struct node *subscript = subscript_at(a, reference, d);
        const struct node *index = child(subscript, 1);
        const struct value value = settle(evaluate(t, index), index->type);
        const bool is_tested = is_tested_ahead(t, a->bins->sides.items[d], value);
        if (is_tested)
            PUSH(a->bins->proved, subscript);
        if (value.poly && (is_tested || !value.assumptions))
            PUSH(a->bins->sides.items[d]->indices, value.poly);
        else
            a->bins->sides.items[d]->has_unknown_index = true;
    }
}
