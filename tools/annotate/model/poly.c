/* Polynomial arithmetic, modulo 2^64. */
#include "config.h"

#include "poly.h"

#include <stdlib.h>
#include <string.h>

static bool same_atoms(const struct monomial *a, const struct monomial *b)
{
    if (a->degree != b->degree)
        return false;
    for (int i = 0; i < a->degree; i++)
        if (!equal(a->atoms[i]->key, b->atoms[i]->key))
            return false;
    return true;
}

static void add_term(struct poly *sum, struct monomial term)
{
    for (int i = 0; i < sum->terms.count; i++) {
        struct monomial *like = &sum->terms.items[i];
        if (!same_atoms(like, &term))
            continue;
        like->factor = (int64_t)((uint64_t)like->factor + (uint64_t)term.factor);
        if (!like->factor)
            *like = sum->terms.items[--sum->terms.count];
        return;
    }
    if (term.factor)
        PUSH(sum->terms, term);
}

const struct poly *poly_constant(int64_t value)
{
    struct poly *result = NEW(struct poly);
    add_term(result, (struct monomial){.factor = value});
    return result;
}

const struct poly *poly_atom(const struct atom *atom)
{
    struct poly *result = NEW(struct poly);
    add_term(result, (struct monomial){1, 1, {atom}});
    return result;
}

const struct poly *poly_captured(const char *name, struct capture *capture)
{
    struct atom *atom = NEW(struct atom);
    *atom = (struct atom){ATOM_INVARIANT, VALUE_CAPTURED, .key = name, .capture = capture};
    return poly_atom(atom);
}

const struct poly *poly_divide(enum formula formula, const struct poly *a, const struct poly *b)
{
    struct atom *atom = NEW(struct atom);
    *atom = (struct atom){ATOM_INVARIANT, formula, a, b,
                          .key = format("(%s%c %s)", poly_key(a, true), formula == VALUE_QUOTIENT ? '/' : '%',
                                        poly_key(b, true))};
    return poly_atom(atom);
}

const struct poly *poly_add(const struct poly *a, const struct poly *b)
{
    if (!a || !b)
        return NULL;
    struct poly *sum = NEW(struct poly);
    for (int i = 0; i < a->terms.count; i++)
        add_term(sum, a->terms.items[i]);
    for (int i = 0; i < b->terms.count; i++)
        add_term(sum, b->terms.items[i]);
    return sum;
}

const struct poly *poly_subtract(const struct poly *a, const struct poly *b)
{
    return poly_add(a, poly_scale(b, -1));
}

const struct poly *poly_scale(const struct poly *a, int64_t factor)
{
    return poly_multiply(a, poly_constant(factor));
}

static struct monomial multiply_terms(struct monomial a, const struct monomial *b)
{
    a.factor = (int64_t)((uint64_t)a.factor * (uint64_t)b->factor);
    for (int i = 0; i < b->degree; i++) {
        int at = a.degree++;
        for (; at > 0 && strcmp(a.atoms[at - 1]->key, b->atoms[i]->key) > 0; at--)
            a.atoms[at] = a.atoms[at - 1];
        a.atoms[at] = b->atoms[i];
    }
    return a;
}

const struct poly *poly_multiply(const struct poly *a, const struct poly *b)
{
    enum { MAX_TERMS = 64 };
    if (!a || !b || (!poly_is_invariant(a) && !poly_is_invariant(b)) ||
        a->terms.count * b->terms.count > MAX_TERMS)
        return NULL;
    struct poly *product = NEW(struct poly);
    for (int i = 0; i < a->terms.count; i++)
        for (int j = 0; j < b->terms.count; j++) {
            if (a->terms.items[i].degree + b->terms.items[j].degree > MAX_DEGREE)
                return NULL;
            add_term(product, multiply_terms(a->terms.items[i], &b->terms.items[j]));
        }
    return product;
}

static const struct atom *varying_atom(const struct monomial *term)
{
    for (int i = 0; i < term->degree; i++)
        if (term->atoms[i]->kind != ATOM_INVARIANT)
            return term->atoms[i];
    return NULL;
}

const struct poly *poly_coefficient(const struct poly *a, const struct atom *atom)
{
    struct poly *result = NEW(struct poly);
    for (int i = 0; i < a->terms.count; i++) {
        const struct monomial *term = &a->terms.items[i];
        struct monomial rest = {.factor = term->factor};
        for (int j = 0; j < term->degree; j++)
            if (!atom || term->atoms[j] != atom)
                rest.atoms[rest.degree++] = term->atoms[j];
        if (varying_atom(term) == atom)
            add_term(result, rest);
    }
    return result;
}

const struct poly *poly_without(const struct poly *a, const struct atom *atom)
{
    return poly_subtract(a, poly_multiply(poly_coefficient(a, atom), poly_atom(atom)));
}

const struct poly *poly_invariant_part(const struct poly *a)
{
    return poly_coefficient(a, NULL);
}

atom_list poly_varying(const struct poly *a)
{
    atom_list atoms = {0};
    for (int i = 0; a && i < a->terms.count; i++) {
        const struct atom *atom = varying_atom(&a->terms.items[i]);
        EACH (known, atoms)
            atom = known == atom ? NULL : atom;
        if (atom)
            PUSH(atoms, atom);
    }
    return atoms;
}

bool poly_is_constant(const struct poly *a, int64_t *value)
{
    if (!a || a->terms.count > 1 || (a->terms.count && a->terms.items[0].degree))
        return false;
    *value = a->terms.count ? a->terms.items[0].factor : 0;
    return true;
}

int64_t poly_constant_part(const struct poly *a)
{
    for (int i = 0; i < a->terms.count; i++)
        if (!a->terms.items[i].degree)
            return a->terms.items[i].factor;
    return 0;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *poly_key(const struct poly *a, bool with_constant)
{
    string_list terms = {0};
    struct text key = {0};
    for (int t = 0; t < a->terms.count; t++) {
        const struct monomial *term = &a->terms.items[t];
        const char *text = format("%lld", (long long)term->factor);
        for (int i = 0; i < term->degree; i++)
            text = format("%s*%s", text, term->atoms[i]->key);
        if (term->degree || with_constant)
            PUSH(terms, text);
    }
    if (terms.count)
        qsort(terms.items, (size_t)terms.count, sizeof *terms.items, by_text);
    EACH (term, terms)
        put(&key, "%s ", term);
    return text_string(&key);
}

bool poly_is_invariant(const struct poly *a)
{
    for (int i = 0; a && i < a->terms.count; i++)
        if (varying_atom(&a->terms.items[i]))
            return false;
    return a != NULL;
}

bool poly_has(const struct poly *a, enum atom_kind kind)
{
    for (int i = 0; a && i < a->terms.count; i++)
        if (varying_atom(&a->terms.items[i]) && varying_atom(&a->terms.items[i])->kind == kind)
            return true;
    return false;
}

bool poly_is_multiple(const struct poly *a, int64_t factor)
{
    for (int i = 0; a && i < a->terms.count; i++)
        if (a->terms.items[i].factor % factor)
            return false;
    return a != NULL;
}

bool poly_equal(const struct poly *a, const struct poly *b)
{
    if (!a || !b || a->terms.count != b->terms.count)
        return false;
    for (int t = 0; t < a->terms.count; t++) {
        const struct monomial *term = &a->terms.items[t];
        bool found = false;
        for (int i = 0; i < b->terms.count && !found; i++)
            found = term->factor == b->terms.items[i].factor && same_atoms(term, &b->terms.items[i]);
        if (!found)
            return false;
    }
    return true;
}

bool has_claim(const struct poly *a)
{
    const atom_list atoms = a ? poly_varying(a) : (atom_list){0};
    EACH (atom, atoms)
        if (atom->counter)
            return true;
    return false;
}
