/* A fold is how terms become a partial result, or state, and how two states combine. Both back ends give a
 * fold the same words and the same bits, so a state can move between them. Combining with the identity
 * changes nothing, which lets any tree be padded. */
#ifndef RDX_FOLD_H
#define RDX_FOLD_H

#include "redux.h"

/* The fixed order: tiles of 32 rows of 32 lanes, unless all the terms fit in one row. */
enum { RDX_LANES = 32, RDX_TILE = 1024 };
/* A scan takes its tiles in spans. A loop may have several scans. */
enum { RDX_SPAN = 8 * RDX_TILE, RDX_MAX_SCANS = 8 };
/* A finite number is large if its exponent is among this many of the highest. A span of others cannot
 * overflow. */
enum { RDX_LARGE_EXPONENTS = 15 };

/* Beside each kind are its words. A float's `key` is an integer that sorts as the float does. */
enum rdx_fold_kind {
    RDX_FOLD_SUM,    /* each part's total */
    RDX_FOLD_TALLY,  /* each part's total, and the number of terms: for sums that skip NaN */
    RDX_FOLD_PROD,   /* each part's significand, and for floats a shared exponent */
    RDX_FOLD_MIN,    /* key */
    RDX_FOLD_MAX,    /* key */
    RDX_FOLD_MINMAX, /* least key, greatest key */
    RDX_FOLD_ARGMIN, /* key, position */
    RDX_FOLD_ARGMAX, /* key, position */
    RDX_FOLD_BITAND,
    RDX_FOLD_BITOR,
    RDX_FOLD_BITXOR,
    RDX_FOLD_NORM,    /* the f64 sum of squares; for f64 terms, also those of the terms scaled down and up */
    RDX_FOLD_MOMENTS, /* count, centre, sum of deviations from the centre, sum of their squares */
    RDX_FOLD_PAIR,    /* an f64 total and its exact error, or NaN: the first try at exact sums of groups */
    RDX_FOLD_KINDS
};

#define RDX_NO_POSITION UINT64_MAX

enum { RDX_STATE_WORDS = 4 };

/* A 32-bit value lies in the first four bytes. */
union rdx_word {
    uint64_t u64;
    int64_t i64;
    double f64;
    uint32_t u32;
    int32_t i32;
    float f32;
};

struct rdx_state {
    union rdx_word word[RDX_STATE_WORDS];
};

struct rdx_fold {
    enum rdx_fold_kind kind;
    redux_type term;
    unsigned words;
    unsigned word_size[RDX_STATE_WORDS];
    void (*identity)(struct rdx_state *state);
    /* a = a op b, where a's terms come first. */
    void (*combine)(struct rdx_state *a, const struct rdx_state *b);
};

/* Bytes in the words of one state. */
static inline unsigned rdx_fold_size(const struct rdx_fold *fold)
{
    unsigned size = 0;
    for (unsigned w = 0; w < fold->words; w++)
        size += fold->word_size[w];
    return size;
}

/* NULL if that kind does not take such terms. */
const struct rdx_fold *rdx_fold_find(enum rdx_fold_kind kind, redux_type term);

#endif
