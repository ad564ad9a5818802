/* A checked histogram or reduction by key, as plain data. */
#ifndef RDX_KEYS_KEYED_H
#define RDX_KEYS_KEYED_H

#include "model/problem.h"

/* What a bin holds, on either back end. */
struct rdx_binning {
    struct rdx_recipe recipe; /* makes the terms; a histogram's is sum.u64, of ones */
    struct rdx_recipe kept;   /* folds and finishes them: the same, except that f32 sums are kept in f64 */
    struct rdx_state start;   /* the identity, except that most float sums start from +0 */
    bool has_values;
    bool counted; /* finishing needs the number of elements, and the state does not tell it */
    unsigned key_size;
};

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

/* The order of a call's arrays. Those that it lacks are empty. */
enum { RDX_KEYED_X, RDX_KEYED_Y, RDX_KEYED_KEYS, RDX_KEYED_RESULTS, RDX_KEYED_STATUS, RDX_KEYED_ARRAYS };

/* The greatest power of two up to `most`, which is from 1 to 2^32 - 1. */
static inline uint32_t rdx_power_of_two_within(uint64_t most)
{
    return UINT32_C(0x80000000) >> __builtin_clz((uint32_t)most);
}

#endif
