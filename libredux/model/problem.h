/* A problem is a checked call, as plain data: the recipe, the terms' source, and the options. */
#ifndef RDX_PROBLEM_H
#define RDX_PROBLEM_H

#include "array.h"
#include "recipe.h"

/* Element i is at `at + i * step`, in bytes, at any alignment. */
struct rdx_operand {
    const char *at;
    ptrdiff_t step;
};

/* Offsets, parents or keys. They are read as unsigned, which puts negative ones out of bounds. */
struct rdx_indices {
    const void *at;
    uint64_t total, bound; /* how many there are, and what all must be below */
    unsigned width;        /* in bytes; 0 if there are none */
};

static inline uint64_t rdx_index_at(const struct rdx_indices *indices, uint64_t i)
{
    return indices->width == 4 ? ((const uint32_t *)indices->at)[i] : ((const uint64_t *)indices->at)[i];
}

struct rdx_problem {
    struct rdx_recipe recipe;
    redux_options options;   /* complete, with the environment's settings filled in */
    struct rdx_operand x, y; /* y.at is NULL unless the map reads it */
    uint64_t n;
};

/* Checks and copies the options, which may be NULL. */
redux_status rdx_problem_set_options(struct rdx_problem *problem, const redux_options *options);
/* The same; then fills in the environment's settings, and makes the recipe. */
redux_status rdx_problem_init(struct rdx_problem *problem, redux_op op, redux_type type,
                              const redux_options *options);
/* The same, for a call that has no exact form, and so ignores the variable REDUX_EXACT. */
redux_status rdx_problem_init_inexact(struct rdx_problem *problem, redux_op op, redux_type type,
                                      const redux_options *options);
/* Checks and sets the input: n elements of x, and of the options' y, at the options' strides. */
redux_status rdx_problem_set_input(struct rdx_problem *problem, const void *x, size_t n);
/* Describes the memory of x, then of y if it is read. Returns how many arrays that is. */
unsigned rdx_problem_arrays(const struct rdx_problem *problem, struct rdx_array arrays[2]);

/* Checks an array of results or indices; and checks and sets the latter. */
redux_status rdx_check_array(const char *name, const void *at, uint64_t count, unsigned alignment);
redux_status rdx_set_indices(struct rdx_indices *indices, const char *name, redux_type type, const void *at,
                             uint64_t total, uint64_t bound);

#endif
