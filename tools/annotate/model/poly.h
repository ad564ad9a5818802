/* Integer values as polynomials over atoms. An atom is either invariant, the same throughout one execution of
 * the loop, or varies over a span that is known when the loop starts. Polynomials are linear in the varying
 * atoms.
 *
 * A null polynomial is a value about which nothing is known, and arithmetic on it gives null. */
#ifndef ANNOTATE_POLY_H
#define ANNOTATE_POLY_H

#include "common/util.h"

enum atom_kind {
    ATOM_INVARIANT,
    ATOM_PARALLEL, /* tells one term of the loop from another */
    ATOM_INNER,    /* counts a loop within one term */
    ATOM_LOOSE     /* somewhere in its span */
};

/* What an invariant atom's value is, or a varying atom's span, in terms of its operands a and b. */
enum formula {
    VALUE_CAPTURED,  /* the capture that its key names */
    VALUE_LOCAL,     /* what its key says, in generated code */
    VALUE_QUOTIENT,  /* a / b */
    VALUE_REMAINDER, /* a % b */
    SPAN_TRIPS,      /* from 0 up to the annotated loop's trips */
    SPAN_CELLS,      /* the bytes of the cells that its capture holds */
    SPAN_RANGE,      /* from a to b */
    SPAN_COUNTER,    /* from 0 up to the steps of b that the greatest a takes */
    SPAN_BETWEEN,    /* from the least a to the greatest b */
    SPAN_HULL,       /* all that a and b can be */
    SPAN_PRODUCTS,
    SPAN_QUOTIENTS,
    SPAN_REMAINDERS
};

struct atom {
    enum atom_kind kind;
    enum formula formula;
    const struct poly *a, *b;
    const char *key; /* which equal atoms share */
    struct capture *capture;
    const struct accumulator *counter; /* if it is where one of that scan's claims lies */
    /* What a term knows a parallel atom as: its column, or its row's index at `level`. */
    enum { NOT_KNOWN, IS_COLUMN, IS_ROW_INDEX } in_term;
    int level;
    /* If it is that modulo 2, of which a row knows the value; with the sign of a, as C's remainder has it. */
    const struct poly *parity_of;
    bool has_sign;
    int margin[2];  /* below and above its span; see check/colours.c */
    int number;     /* of a varying one: they count up as the trace meets them */
    int64_t count;  /* if it runs from 0 to a constant, one more than that; else 0 */
    bool skips;     /* it takes only some of the values in its span, and which ones varies */
    bool is_needed; /* by generated code */
};

enum { MAX_DEGREE = 5 };

struct monomial {
    int64_t factor;
    int degree;
    const struct atom *atoms[MAX_DEGREE]; /* in order of their keys */
};

struct poly {
    LIST(struct monomial) terms;
};

typedef LIST(const struct atom *) atom_list;

const struct poly *poly_constant(int64_t value);
const struct poly *poly_atom(const struct atom *atom);
/* These two make invariant atoms. `capture` may be null for one that is always needed. */
const struct poly *poly_captured(const char *name, struct capture *capture);
const struct poly *poly_divide(enum formula formula, const struct poly *a, const struct poly *b);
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
bool has_claim(const struct poly *a);
bool poly_is_multiple(const struct poly *a, int64_t factor);
bool poly_equal(const struct poly *a, const struct poly *b);

#endif
