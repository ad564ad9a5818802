/* A fixed-point number of which only the words in use are ever touched, so that a bin's total costs little
 * to make and round. ptx/bins/number.ptx does the same arithmetic on the GPU. */
#ifndef RDX_BINS_NUMBER_H
#define RDX_BINS_NUMBER_H

#include "exact/round.h"

#include <stddef.h>

/* Every bit of every term has an exponent in [bottom, top). */
struct rdx_exponents {
    int bottom, top;
};

static inline struct rdx_exponents rdx_exponents_of(bool single)
{
    return single ? (struct rdx_exponents){-149, 128} : (struct rdx_exponents){-1074, 1024};
}

/* Of products, of squared differences, and of sums of two of either. */
static inline struct rdx_exponents rdx_exponents_squared(struct rdx_exponents span)
{
    return (struct rdx_exponents){2 * span.bottom, 2 * span.top + 4};
}

/* The words that hold any total of 2^63 terms. */
static inline unsigned rdx_words_for(struct rdx_exponents span)
{
    return (unsigned)(span.top - span.bottom) / 64 + 2;
}

enum { RDX_NUMBER_WORDS = 136 }; /* for the variance of products of f64 */

/* Word i is signed, and has weight 2^(bottom + 64 i). Only those from `low` up to `high` have been set. */
struct rdx_number {
    int bottom;
    unsigned low, high;
    uint32_t flags; /* as in exact/sum.h */
    int64_t word[RDX_NUMBER_WORDS];
};

static inline void rdx_number_start(struct rdx_number *number, struct rdx_exponents span)
{
    number->bottom = span.bottom;
    number->low = number->high = number->flags = 0;
}

/* Adds value * 2^exponent, which must have no bits below the number's. */
void rdx_number_add(struct rdx_number *number, int64_t value, int exponent);
/* Adds term * 2^scale, whatever the term. */
void rdx_number_add_term(struct rdx_number *number, double term, int scale);
void rdx_number_merge(struct rdx_number *number, const struct rdx_number *other);

struct rdx_leading rdx_number_leading(const struct rdx_number *number);

/* Sets *spread to count * squares - sum^2, which is the variance times count^2. */
void rdx_number_spread(const struct rdx_number *sum, const struct rdx_number *squares, uint64_t count,
                       struct rdx_number *spread);

#endif
