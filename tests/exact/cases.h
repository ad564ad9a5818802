/* What the tests of exact sums share: hard data, and every way to run a whole-array sum. */
#ifndef TEST_EXACT_CASES_H
#define TEST_EXACT_CASES_H

#include "redux.h"

#include <stdbool.h>

enum hardship {
    HARD_MODERATE,   /* exponents within 30 of zero */
    HARD_ANY,        /* any finite bits */
    HARD_DRIFTING,   /* close to a scale that wanders over the whole range */
    HARD_CANCELLING, /* nearly every element has its negative somewhere */
    HARD_TINY,       /* subnormals and their neighbours */
    HARD_HUGE,       /* cancelling, and near overflow */
    HARD_TIES,       /* few powers of two, so that totals lie half way between floats */
    HARD_ZEROS,      /* nearly all of them -0 */
    HARD_NON_FINITE, /* moderate, with a few zeros, infinities and NaN */
    HARDSHIPS
};

struct sum_case {
    redux_type type;
    redux_map map;
    unsigned flags; /* REDUX_EXACT is implied */
    size_t n;
    ptrdiff_t stride; /* of both arrays, in elements */
    char *x, *y; /* each holds n * |stride| elements; with a negative stride, the first term is the last */
};

enum { FLOAT_TYPES = 6 };
extern const redux_type float_types[FLOAT_TYPES];

/* The type named by a test's only argument. Without one, prints the names and exits. */
redux_type type_from_arguments(int argc, char **argv);

void hard_fill(redux_type type, enum hardship hardship, uint64_t *seed, void *x, size_t n);
/* One part of element i, decoded without the library. */
double part_of(redux_type type, const void *x, ptrdiff_t i, unsigned part);

redux_options case_options(const struct sum_case *c, const char *y);
/* Where term 0 of an array is. */
const char *case_start(const struct sum_case *c, const char *array);
size_t case_result_size(const struct sum_case *c);

/* Whether every instruction set and thread count gives these bits; likewise every way to use the GPU. */
bool cpu_gives(const struct sum_case *c, const void *expected);
bool gpu_gives(const struct sum_case *c, const void *expected);

/* Whether the GPU is too small for the longest tests. */
bool gpu_is_small(void);

/* Calls `holds` on seeded cases of every hardship, size and layout, until one fails. */
bool for_each_case(redux_type type, redux_map map, unsigned flags, bool (*holds)(const struct sum_case *));
/* Calls `test` for each map, and for mixes of flags, that the type allows. */
void for_each_recipe(redux_type type, void (*test)(redux_type, redux_map, unsigned, const char *name));

#endif
