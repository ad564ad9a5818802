/* REDUX_CHECK=1: a loop first runs as written on a private copy of its data, then for real, and the two are
 * compared. */
#ifndef RDX_LOOP_CHECK_H
#define RDX_LOOP_CHECK_H

#include "loop.h"

#include <float.h>

/* The GPU's libm differs in the last places, and a term may be a float even if its accumulator is not. */
#define RDX_GPU_TOLERANCE (16 * FLT_EPSILON)

typedef redux_status rdx_loop_runner(struct rdx_run *run, enum rdx_place place);

/* Runs the loop with `runner`. A disagreement or a stale region is REDUX_ERROR_DATA. */
redux_status rdx_loop_checked(struct rdx_run *run, enum rdx_place place, rdx_loop_runner *runner);

/* What a trial run leaves. */
struct rdx_outcome {
    union redux_word state[RDX_LOOP_MAX_WORDS];
    bool out_of_range; /* some operation overflowed or underflowed */
};

/* The loop's data, as trials see it. Arrays that the host can read, and that nothing stores to, stay put. */
struct rdx_copy {
    const struct rdx_run *run;
    struct rdx_outcome *outcome; /* starts a block of `size` bytes that also holds the arrays */
    size_t size;
    unsigned char **arrays; /* one for each extent; NULL if it has no copy */
    char *captures;
};

/* Whatever the status, the caller ends with rdx_check_free_copy. */
redux_status rdx_check_copy(const struct rdx_run *run, struct rdx_copy *copy);
void rdx_check_free_copy(struct rdx_copy *copy);
/* The current bytes of an array in any kind of memory. Bytes that do not exist are left alone. */
redux_status rdx_check_read(unsigned char *to, const struct rdx_array *array);

/* How far rounding can move each accumulator, by its first word. */
struct rdx_rounding {
    long double magnitude[RDX_LOOP_MAX_WORDS]; /* the sum of the terms' absolute values */
    long double spread[RDX_LOOP_MAX_WORDS];    /* between rounding up and down, in both orders */
};

/* Whether the loop may store to memory that has no copy. Its trials then run in a child process. */
bool rdx_check_has_hidden_stores(const struct rdx_run *run);
/* Runs the loop as written, which changes the copy. */
redux_status rdx_check_as_written(struct rdx_copy *copy);
/* Needs a copy that is as it was made, and leaves it so. What cannot be measured is left at zero. */
void rdx_check_measure(const struct rdx_copy *copy, struct rdx_rounding *rounding);

/* With all-zero rounding, these hold the results to the least tolerance. */
redux_status rdx_check_values(const struct rdx_run *run, const union redux_word *state,
                              const struct rdx_outcome *written, const struct rdx_rounding *rounding);
/* `pristine` is the copy's block as it was made; only bins need it. */
redux_status rdx_check_stores(const struct rdx_copy *copy, const void *pristine);

/* The floating bins that an extent holds, or NULL; and the comparison of such an extent. */
const struct redux_bins *rdx_check_float_bins(const struct rdx_run *run, unsigned extent);
redux_status rdx_check_bins(const struct rdx_copy *copy, unsigned extent, const void *pristine);

typedef void rdx_check_work(const struct rdx_copy *copy, const void *how, void *result);
/* The result starts as zeros in the child, and is left alone on failure. */
bool rdx_check_in_child(rdx_check_work *work, const struct rdx_copy *copy, const void *how, void *result,
                        size_t size);
/* Sets a child's direction of rounding. */
void rdx_check_round(const struct rdx_run *run, int direction);

static inline bool rdx_is_float(const struct redux_accumulator *a)
{
    return a->redux_type >= REDUX_WORD_F32;
}

/* The value of a float accumulator. */
long double rdx_float_value(const struct redux_accumulator *a, const union redux_word *words);

#endif
