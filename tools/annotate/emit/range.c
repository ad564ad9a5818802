/* The code that keeps sums, and products without an exponent, in range: see check/range.c. */
#include "config.h"

#include "parts.h"

static const struct type *real_part(const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? type->element : type;
}

static const char *limits_of(const struct type *type)
{
    return is_long_double(type) ? "__LDBL" : real_part(type)->size == 4 ? "__FLT" : "__DBL";
}

static const char *magnitude_of(const struct type *type)
{
    return format("__builtin_fabs%s", is_long_double(type) ? "l" : float_suffix(real_part(type)));
}

const char *left_range(const struct accumulator *a, const char *value)
{
    return format("REDUX_LEFT_RANGE(%s, %s, %s)", magnitude_of(a->type), limits_of(a->type), value);
}

const char *starts_far_below(const struct accumulator *a)
{
    return format("redux_c->%s < -%s_MAX__ / 4 * %s_EPSILON__", a->start->name, limits_of(a->type),
                  limits_of(a->type));
}

/* A group's lane works out an operand ahead of the update, and so outside the local's scope. */
static void print_kept_operand(struct printer *p, const struct edit *edit)
{
    const bool keeps = p->phase != PRINTS_TRIP;
    put(&p->out, "(%s%s(", keeps ? (const char *)edit->subject : "", keeps ? " = " : "");
    print_tokens(p, edit->node->first, edit->node->last);
    put(&p->out, "))");
}

void keep_operands(struct edits *body, const struct loop *loop)
{
    EACH (a, loop->accumulators)
        EACH (update, a->updates) {
            const node_list operands = a->shrunk ? summed_operands(a, update) : (node_list){0};
            for (int i = 0; i < operands.count; i++) {
                struct edit *edit = add_edit(body, operands.items[i], NULL);
                edit->print = print_kept_operand;
                edit->subject = format("redux_u%d", i);
            }
        }
}

/* The update leaves each operand in a local. One that is not reached adds nothing. */
static void edit_sum(struct edits *body, const struct accumulator *a, const struct update *update)
{
    const addend_list addends = addends_of(a, update);
    struct text locals = {0}, adds = {0};
    const node_list operands = summed_operands(a, update);
    int count = 0;
    EACH (addend, addends) {
        const char *term = "REDUX_SHRINK";
        for (int i = 0; i < factors_of(addend); i++, count++) {
            put(&locals, "%s redux_u%d = 0; ", operands.items[count]->type->name, count);
            term = format("%s * redux_u%d", term, count);
        }
        put(&adds, "redux_a->%s %c= %s; ", a->shrunk->name, addend->negated ? '-' : '+', term);
    }
    add_edit(body, update->assignment,
             format("__extension__({ %s@; if (%s!redux_in_order) { %s} redux_updated(); })",
                    text_string(&locals), a->shrunk->is_for_gpu ? "REDUX_ON_GPU && " : "",
                    text_string(&adds)));
}

void edit_for_range(struct edits *body, const struct accumulator *a)
{
    EACH (update, a->updates)
        if (a->shrunk)
            edit_sum(body, a, update);
        else if (is_unscaled_product(a))
            add_edit(body, update->assignment,
                     format("(@, redux_a->redux_%s_notes |= %s, redux_updated())", a->name,
                            left_range(a, format("redux_a->%s", a->name))));
}

/* If the shrunk sum is not finite either, a term was not. */
void conclude_sum(struct text *out, const struct accumulator *a)
{
    const char *value = format("redux_a->%s", a->name);
    if (!a->shrunk) {
        put(out, "    redux_again |= %s - %s == 0 ? 0 : REDUX_AGAIN_IF_UNSAFE;\n", value, value);
        return;
    }
    const char *shrunk = format("redux_a->%s", a->shrunk->name);
    put(out, "    if (!REDUX_LIKELY(%s - %s == 0)) {\n        %s += redux_c->%s * REDUX_SHRINK;\n", value,
        value, shrunk, a->start->name);
    if (a->shrunk->is_for_gpu)
        put(out,
            "        if (%s - %s == 0)\n            redux_again |= REDUX_AGAIN_IF_UNSAFE;\n        else\n   "
            " ",
            shrunk, shrunk);
    put(out, "        %s = %s * (1 / REDUX_SHRINK);\n    }\n", value, shrunk);
}
