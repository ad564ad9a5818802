/* Integer values as polynomials over atoms. An atom is either invariant, the same throughout one execution of
 * the loop, or varies over a span that is known when the loop starts. Polynomials are linear in the varying
 * atoms.
 *
 * A null polynomial is a value about which nothing is known, and arithmetic on it gives null. */
#ifndef ANNOTATE_POLY_H
#define ANNOTATE_POLY_H

#include "util.h"

enum atom_kind {
    ATOM_INVARIANT,
    ATOM_PARALLEL, /* tells one term of the loop from another */
    ATOM_INNER,    /* counts a loop within one term */
    ATOM_LOOSE     /* somewhere in its span */
};

struct atom {
    enum atom_kind kind;
    const char *text;  /* C: a redux_i64 if invariant, else the name of a struct redux_span */
    const char *span;  /* C: the value of that span */
    const char *value; /* C: a parallel atom's value within a term */
    int64_t count;     /* if it runs from 0 to a constant, one more than that; else 0 */
    bool skips;        /* it takes only some of the values in its span, and which ones varies */
};

enum { MAX_DEGREE = 5 };

struct monomial {
    int64_t factor;
    int degree;
    const struct atom *atoms[MAX_DEGREE]; /* in order of their text */
};

struct poly {
    LIST(struct monomial) terms;
};

typedef LIST(const struct atom *) atom_list;

const struct poly *poly_constant(int64_t value);
const struct poly *poly_atom(const struct atom *atom);
/* An invariant atom; those with the same text are the same. */
const struct poly *poly_invariant(const char *text);
const struct poly *poly_add(const struct poly *a, const struct poly *b);
const struct poly *poly_subtract(const struct poly *a, const struct poly *b);
const struct poly *poly_scale(const struct poly *a, int64_t factor);
/* Null if both vary. */
const struct poly *poly_multiply(const struct poly *a, const struct poly *b);
/* The invariant factor of a varying atom. */
const struct poly *poly_coefficient(const struct poly *a, const struct atom *atom);
const struct poly *poly_without(const struct poly *a, const struct atom *atom);
const struct poly *poly_invariant_part(const struct poly *a);
atom_list poly_varying(const struct poly *a);

int64_t poly_constant_part(const struct poly *a);
/* A string that equal polynomials share; without the constant, those that differ by one. */
const char *poly_key(const struct poly *a, bool with_constant);

bool poly_is_constant(const struct poly *a, int64_t *value);
bool poly_is_invariant(const struct poly *a);
bool poly_has(const struct poly *a, enum atom_kind kind);
bool poly_is_multiple(const struct poly *a, int64_t factor);
bool poly_equal(const struct poly *a, const struct poly *b);

/* C for the value, as a redux_i64. All varying atoms must be parallel. */
const char *poly_text(const struct poly *a);
/* C for the least and greatest values, as a struct redux_span. */
const char *poly_span(const struct poly *a);

#endif
