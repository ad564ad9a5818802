/* A slow, obvious model of redux_reduce that shares no code with the kernels, and data to try it on. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include "redux.h"

#include <stdbool.h>

static inline bool is_integer(redux_type type)
{
    return type <= REDUX_U64;
}

static inline bool is_signed(redux_type type)
{
    return type == REDUX_I8 || type == REDUX_I16 || type == REDUX_I32 || type == REDUX_I64;
}

static inline bool is_complex(redux_type type)
{
    return type == REDUX_C32 || type == REDUX_C64;
}

struct reduction {
    redux_op op;
    redux_type type;
    redux_map map;
    unsigned flags;
};

/* Element i is at x + i * step, in bytes; likewise for y. */
struct input {
    const char *x, *y;
    ptrdiff_t step;
    size_t n;
};

enum flavour {
    DATA_ORDINARY, /* finite; for products, factors that neither overflow nor vanish */
    DATA_TIES,     /* few distinct values, zeros of both signs among them */
    DATA_SPECIAL,  /* the type's extremes, infinities and subnormals */
    DATA_NAN,      /* ordinary, with a few NaN */
    DATA_FLAVOURS
};

void reference_fill(const struct reduction *r, enum flavour flavour, uint64_t *seed, char *x, ptrdiff_t step,
                    size_t n);

/* Whether `result` is right for the input, which must not be empty. Integers, extremes and positions must be
 * exact; other floats must be within rounding of a wider computation; and if `fixed_order`, a float sum must
 * have the very bits of the documented order. */
bool reference_accepts(const struct reduction *r, struct input input, const void *result, bool fixed_order);

/* Whether two results have the same bits, counting any two NaN as the same. */
bool reference_same(const struct reduction *r, const void *a, const void *b);
size_t reference_result_size(const struct reduction *r);

#endif
