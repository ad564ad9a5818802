/* A small call of each shape, and of each of its kernels. The terms are small integers, so that a result has
 * the same bytes in any order. */
#ifndef TEST_EXAMPLES_H
#define TEST_EXAMPLES_H

#include "redux.h"

enum shape { WHOLE, PARTIALS, OFFSETS, LENGTH, PARENTS, AXES, HISTOGRAM, KEYS };

struct example {
    const char *family, *name;
    enum shape shape;
    redux_op op;
    redux_type type;
    size_t n, outputs;
    size_t extents[3]; /* with `axes` */
    unsigned axes, misalignment;
    redux_options options;
};

/* Those of one family are together. One with no family ends the list. */
extern const struct example examples[];

struct example_arrays {
    void *x, *indices, *results;
    size_t x_size, indices_size, results_size;
};

/* Fills new host arrays, with the results that the CPU gives. */
struct example_arrays example_make(const struct example *e);
void example_free(struct example_arrays arrays);
/* On the CPU, the options that only a GPU takes are left out. */
redux_status example_call(const struct example *e, struct example_arrays arrays, redux_device device);

#endif
