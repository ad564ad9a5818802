/* A checked histogram or reduction by key, as plain data. */
#ifndef RDX_KEYS_KEYED_H
#define RDX_KEYS_KEYED_H

#include "bins/gpu.h"
#include "model/problem.h"

/* What a bin holds, on either back end. */
struct rdx_binning {
    struct rdx_recipe recipe; /* makes the terms; a histogram's is sum.u64, of ones */
    bool has_values;
    bool counted; /* finishing needs the number of elements, and the state does not tell it */
    unsigned key_size;
    /* A float sum, norm or variance has no state, but exact totals: of each part, and then of the squares. */
    unsigned totals;
    struct rdx_column_kind total[2];
    bool has_sums, has_squares;
    bool unrounded;  /* the terms are products, as in exact/terms.h */
    bool recomputes; /* a term that is not finite, or is under `tiny`, is made again with a wider range */
    double tiny;
};

/* Whether adding a term may need its elements. */
static inline bool rdx_reads_elements(const struct rdx_binning *binning)
{
    return binning->unrounded || binning->recomputes;
}

/* Whether the bits depend on the order of the terms. */
static inline bool rdx_is_float_product(const struct rdx_recipe *recipe)
{
    return recipe->op == REDUX_PROD && !rdx_is_integer(recipe->term);
}

/* What the second result of REDUX_MEANVAR cannot exceed, except by rounding. */
double rdx_most_spread(const struct rdx_recipe *recipe);

struct rdx_binning rdx_binning_make(const struct rdx_recipe *recipe, bool has_values, unsigned key_size,
                                    bool has_empty);

struct rdx_keyed {
    struct rdx_problem problem; /* a histogram has no x */
    struct rdx_binning binning;
    const void *keys;
    void *results;
    uint32_t bins;
    /* Keys are read as unsigned, and must be below this: the bins that their type can reach. */
    uint32_t limit;
};

/* Elements are read this many at a time on the CPU: few enough for the next ones to arrive meanwhile. */
enum { RDX_KEY_BATCH = 256 };

/* For a float product, the elements are cut into slices. A bin takes the terms of each in order, and then
 * their products in order. */
unsigned rdx_product_slices(const struct rdx_keyed *keyed);

static inline uint64_t rdx_slice_length(uint64_t n, unsigned slices)
{
    return rdx_divide_up(rdx_divide_up(n, RDX_KEY_BATCH), slices) * RDX_KEY_BATCH;
}

/* The order of a call's arrays. Those that it lacks are empty. */
enum { RDX_KEYED_X, RDX_KEYED_Y, RDX_KEYED_KEYS, RDX_KEYED_RESULTS, RDX_KEYED_STATUS, RDX_KEYED_ARRAYS };

/* The greatest power of two up to `most`, which is from 1 to 2^32 - 1. */
static inline uint32_t rdx_power_of_two_within(uint64_t most)
{
    return UINT32_C(0x80000000) >> __builtin_clz((uint32_t)most);
}

#endif
