/* Float products, whose state is a factor and an exponent (see redux/product.h). */
#include "config.h"

#include "parts.h"

const char *float_suffix(const struct type *type)
{
    return type->size == 4 ? "f" : "";
}

static const char *scaling(const char *function, const struct accumulator *a)
{
    return format("redux_%s%s(&redux_a->%s, &redux_a->redux_%s_exponent);", function, float_suffix(a->type),
                  a->name, a->name);
}

/* A lane stays near 1, so one extreme factor could carry it out of range. A tile that defers its scaling sees
 * that it has strayed. */
static void tame_factors(struct edits *body, const struct accumulator *a, const struct update *update)
{
    const addend_list factors = addends_of(a, update);
    EACH (factor, factors) {
        const struct type *type = factor->operand->type;
        if (type->kind == TYPE_FLOAT)
            add_edit(
                body, factor->operand,
                format(
                    "__extension__({ const %s redux_f = (@); redux_in_order || redux_row->redux_unscaled ? "
                    "redux_f : redux_tame%s(redux_f, &redux_a->redux_%s_exponent, %d); })",
                    type->name, is_long_double(type) ? "l" : float_suffix(type), a->name,
                    factor->node->text[0] == '/' ? -1 : 1));
    }
}

void edit_product(struct edits *body, const struct accumulator *a)
{
    EACH (update, a->updates) {
        tame_factors(body, a, update);
        if (!a->multiplies_once)
            add_edit(body, update->assignment,
                     format("__extension__({ @; if (!redux_in_order) %s redux_updated(); })",
                            scaling("normalise", a)));
    }
}

void scale_after_term(struct text *out, const struct accumulator *a)
{
    put(out,
        "    if (redux_row->redux_unscaled)\n        redux_watch%s(redux_a->%s, "
        "&redux_a->redux_%s_exponent);\n"
        "    else if (!redux_in_order)\n        %s\n",
        float_suffix(a->type), a->name, a->name, scaling("normalise", a));
}

/* Sixty-four factors in [1, 2) cannot overflow, and scaling is exact, so not every merge normalises. */
void emit_scaling(struct text *out, const struct loop *loop)
{
    struct text settle = {0}, catch_up = {0}, strayed = {0};
    EACH (a, loop->accumulators) {
        if (!is_scaled(a))
            continue;
        put(&settle, "    %s\n", scaling("normalise", a));
        put(&catch_up, "    %s\n", scaling("catch_up", a));
        put(&strayed, "%sredux_a->redux_%s_exponent > REDUX_STRAYED / 2", strayed.length ? " || " : "",
            a->name);
    }
    const char *own = format("redux_%d", loop->number), *state = format("struct %s_state *redux_a", own);
    put(out, "REDUX_INLINE void %s_settle(%s)\n{\n%s}\n\n", own, state, text_string(&settle));
    if (!loop->defers_scaling)
        return;
    put(out, "REDUX_INLINE void %s_catch_up(%s)\n{\n%s}\n\n", own, state, catch_up.bytes);
    put(out, "REDUX_INLINE int %s_strayed(const %s)\n{\n    return %s;\n}\n\n", own, state, strayed.bytes);
}

void conclude_product(struct text *out, const struct accumulator *a)
{
    const char *value = format("redux_a->%s", a->name), *type = a->type->name,
               *exponent = format("redux_a->redux_%s_exponent", a->name);
    put(out,
        "    {\n        %s redux_x = redux_c->%s;\n        if (redux_x != 1)\n"
        "            redux_normalise%s(&redux_x, &%s);\n        %s = (%s)redux_scaled(redux_x * %s, %s);\n   "
        " }\n",
        type, a->start->name, float_suffix(a->type), exponent, value, type, value, exponent);
}
