/* A thin warp takes fewer than 32 rows, and leaves its other lanes idle. Then few rows make enough warps to
 * hide each other's waits, and a row waits for fewer others where their paths part. */
#ifndef RDX_CUDA_THIN_H
#define RDX_CUDA_THIN_H

#include "tuner.h"

enum { RDX_FIRST_THIN_VARIANT = 3 };

/* In this variant, a row has 2^so many lanes to itself. */
static inline unsigned rdx_thinning(unsigned variant)
{
    return variant < RDX_FIRST_THIN_VARIANT ? 0 : variant - RDX_FIRST_THIN_VARIANT + 1;
}

/* Adds those that suit so many rows. Returns the likeliest to be quickest, which may be variant 1. */
static inline unsigned rdx_add_thin_variants(struct rdx_space *space, uint64_t rows)
{
    enum { USUAL_THREADS = 1 << 16, MOST_THREADS = 1 << 18 };
    static const char *const names[] = {"rows16", "rows8", "rows4", "rows2", "rows1"};
    unsigned *value = space->values[RDX_VARIANT], likeliest = 1;
    while (*value)
        value++;
    for (unsigned i = 0; i < sizeof names / sizeof *names && rows <= MOST_THREADS / (2U << i); i++) {
        *value++ = RDX_FIRST_THIN_VARIANT + i;
        space->variant_names[RDX_FIRST_THIN_VARIANT + i - 1] = names[i];
        likeliest = rows <= USUAL_THREADS / (2U << i) ? RDX_FIRST_THIN_VARIANT + i : likeliest;
    }
    return likeliest;
}

#endif
