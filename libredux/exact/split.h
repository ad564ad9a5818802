/* The vector kernels of exact sums.
 *
 * Here a bin is an f64 that holds one band of a sum's bits, and a window is a few adjacent bins. A bin
 * starts at 1.5 * 2^52 units. Adding a term rounds it to whole units, and what the bin did not take is
 * exactly the term minus the bin's change; that goes on to a bin with units 2^46 times smaller. After 32
 * terms a bin is still between 2^52 and 2^53 units, where its bits count units, so it is drained by integer
 * subtraction. A kernel trusts the window that it is given, and measures the terms as it goes, so that the
 * caller can see whether the totals are good. */
#ifndef RDX_EXACT_SPLIT_H
#define RDX_EXACT_SPLIT_H

#include "base/isa.h"
#include "sum.h"

#include <stddef.h>

enum {
    RDX_BIN_BITS = 46,
    RDX_BIN_TERMS = 32,
    RDX_MAX_BINS = 6,
    RDX_LEAST_UNIT = -1074,  /* the bits of a window lie from this exponent... */
    RDX_WINDOW_LIMIT = 1016, /* ...up to, but not including, this one */
    RDX_SPLIT_STEP = 16,     /* a kernel takes a multiple of this many terms... */
    RDX_SPLIT_TERMS = 4096   /* ...and at most this many */
};

struct rdx_split {
    int64_t total[RDX_MAX_BINS][2]; /* from the lowest bin up; of the terms at even and at odd positions */
    /* Every set bit of every term has an exponent in [low, high). Infinity and NaN put `high` above
     * RDX_WINDOW_LIMIT, and if all terms are zero it is below `low`. */
    int low, high;
};

typedef void rdx_split_fn(const void *terms, size_t count, int unit, struct rdx_split *split);

struct rdx_split_kernels {
    rdx_split_fn *split[2][RDX_MAX_BINS + 1]; /* for f32 and f64, by the number of bins; 0 only measures */
    /* high[i] + low[i] = a[i] * b[i]. Returns false if some product is too large or small for that. */
    bool (*multiply)(const double *a, const double *b, size_t count, double *restrict high,
                     double *restrict low);
};
RDX_ISA_DECLARE(struct rdx_split_kernels, rdx_split_kernels);

#endif
