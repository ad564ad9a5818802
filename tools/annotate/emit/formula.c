/* Polynomials as C, for the run function and the terms. */
#include "config.h"

#include "parts.h"

const char *span_name(const struct atom *atom)
{
    return format("redux_%s", atom->key + 1);
}

static const char *value_of(const struct atom *atom)
{
    if (atom->parity_of)
        return format("((redux_i64)(%s) %s)", poly_text(atom->parity_of), atom->has_sign ? "% 2" : "& 1");
    if (atom->kind != ATOM_INVARIANT)
        return atom->in_term == IS_COLUMN ? "redux_column"
                                          : format("(redux_i64)redux_row->redux_at[%d]", atom->level);
    if (atom->formula == VALUE_LOCAL)
        return atom->key;
    if (atom->formula == VALUE_CAPTURED)
        return format("(redux_i64)redux_c->%s", atom->key);
    return format("redux_%s(%s, %s)", atom->formula == VALUE_QUOTIENT ? "quotient" : "remainder",
                  poly_text(atom->a), poly_text(atom->b));
}

const char *poly_text(const struct poly *a)
{
    struct text out = {0};
    for (int i = 0; i < a->terms.count; i++) {
        const struct monomial *term = &a->terms.items[i];
        uint64_t magnitude = term->factor < 0 ? -(uint64_t)term->factor : (uint64_t)term->factor;
        const char *times = "";
        put(&out, "%s", term->factor < 0 ? (i ? " - " : "-") : i ? " + " : "");
        if (magnitude != 1 || !term->degree) {
            put(&out, magnitude > INT32_MAX ? "(redux_i64)%lluu" : "%llu", (unsigned long long)magnitude);
            times = " * ";
        }
        for (int j = 0; j < term->degree; j++, times = " * ")
            put(&out, "%s%s", times, value_of(term->atoms[j]));
    }
    return out.length ? out.bytes : "0";
}

const char *poly_span(const struct poly *a)
{
    const char *span = format("redux_point(%s)", poly_text(poly_invariant_part(a)));
    atom_list atoms = poly_varying(a);
    EACH (atom, atoms)
        span = format("redux_sweep(%s, %s, %s)", span, span_name(atom), poly_text(poly_coefficient(a, atom)));
    return span;
}

const char *span_value(const struct atom *atom)
{
    const struct poly *a = atom->a, *b = atom->b;
    switch (atom->formula) {
    case SPAN_TRIPS: return "redux_range(0, (redux_i64)redux_c->redux_trips - 1)";
    case SPAN_CELLS: return format("redux_cells_of(&redux_c->%s)", atom->capture->name);
    case SPAN_COUNTER: return format("redux_counter(%s, %s)", poly_span(a), poly_text(b));
    case SPAN_BETWEEN: return format("redux_between(%s, %s)", poly_span(a), poly_span(b));
    case SPAN_HULL: return format("redux_hull(%s, %s)", poly_span(a), poly_span(b));
    case SPAN_PRODUCTS: return format("redux_products(%s, %s)", poly_span(a), poly_span(b));
    case SPAN_QUOTIENTS: return format("redux_quotients(%s, %s)", poly_span(a), poly_text(b));
    case SPAN_REMAINDERS: return format("redux_remainders(%s, %s)", poly_span(a), poly_text(b));
    default: return format("redux_range(%s, %s)", poly_text(a), poly_text(b));
    }
}
