#include "config.h"

#include "dense.h"
#include "model/scalar.h"
#include "model/tables.h"
#include "split.h"

#include <stdalign.h>

enum {
    FEWEST_SPLIT = 32,
    SAMPLE = 64,
    SPARE_BITS = 4,     /* in a new window, for the terms to come */
    SHRINKING_BITS = 8, /* how many more must be spare before a bin is given up */
    PRODUCTS = 1024
};

/* Scalars that go to sums[i % parts]. */
struct run {
    struct rdx_exact_sum *sums;
    unsigned parts;
    bool wide;
    const char *at;
    size_t count;
};

static void add_one_by_one(const struct run *run, size_t first)
{
    for (size_t i = first; i < run->count; i++)
        rdx_exact_add(&run->sums[i & (run->parts - 1)], rdx_scalar_at(!run->wide, run->at, i));
}

static void note_zero_signs(const struct run *run)
{
    for (unsigned p = 0; p < run->parts; p++)
        for (size_t i = p; i < run->count && !(run->sums[p].flags & RDX_EXACT_PLUS_ZERO); i += run->parts)
            if (to_bits_F64(rdx_scalar_at(!run->wide, run->at, i)) != to_bits_F64(-0.0))
                run->sums[p].flags |= RDX_EXACT_PLUS_ZERO;
}

static bool holds(struct rdx_exact_window window, const struct rdx_split *split)
{
    return window.bins > 0 && window.unit <= split->low &&
           split->high <= window.unit + (int)window.bins * RDX_BIN_BITS;
}

/* The fewest bins that hold the measured terms with bits to spare, centred on them; none if there are too
 * many. */
static struct rdx_exact_window window_for(const struct rdx_split *split, int spare)
{
    const int bins = (split->high - split->low + spare + RDX_BIN_BITS - 1) / RDX_BIN_BITS;
    const int width = bins * RDX_BIN_BITS, centred = (split->low + split->high - width) / 2;
    if (bins > RDX_MAX_BINS || split->high > RDX_WINDOW_LIMIT)
        return (struct rdx_exact_window){0};
    return (struct rdx_exact_window){RDX_MAX(RDX_MIN(centred, RDX_WINDOW_LIMIT - width), RDX_LEAST_UNIT),
                                     (unsigned)bins};
}

static void commit(const struct run *run, struct rdx_exact_window window, const struct rdx_split *split)
{
    for (unsigned b = 0; b < window.bins; b++) {
        const int64_t *total = split->total[b];
        const int unit = window.unit + (int)b * RDX_BIN_BITS;
        rdx_exact_add_scaled(&run->sums[0], run->parts == 2 ? total[0] : total[0] + total[1], unit);
        if (run->parts == 2)
            rdx_exact_add_scaled(&run->sums[1], total[1], unit);
    }
}

/* Tries the window that suited the last run, or else this one's first terms, and then the one that this run
 * turns out to need. */
static bool add_by_bins(const struct run *run, size_t count, struct rdx_exact_window *hint)
{
    rdx_split_fn *const *kernels = RDX_ISA_PICK(rdx_split_kernels)->split[run->wide];
    struct rdx_split split;
    if (hint->bins == 0) {
        kernels[0](run->at, RDX_MIN(count, SAMPLE), 0, &split);
        if (split.low < split.high && (*hint = window_for(&split, SPARE_BITS)).bins == 0)
            return false;
    }
    kernels[hint->bins](run->at, count, hint->unit, &split);
    if (split.high < split.low)
        return true;
    if (!holds(*hint, &split)) {
        if ((*hint = window_for(&split, SPARE_BITS)).bins == 0)
            return false;
        kernels[hint->bins](run->at, count, hint->unit, &split);
    }
    commit(run, *hint, &split);
    const struct rdx_exact_window smaller = window_for(&split, SPARE_BITS + SHRINKING_BITS);
    if (smaller.bins > 0 && smaller.bins < hint->bins)
        *hint = smaller;
    return true;
}

static void add_run(const struct run *run, struct rdx_exact_window *hint)
{
    const size_t whole = run->count / RDX_SPLIT_STEP * RDX_SPLIT_STEP;
    note_zero_signs(run);
    add_one_by_one(run, whole >= FEWEST_SPLIT && add_by_bins(run, whole, hint) ? whole : 0);
}

void rdx_exact_add_terms(struct rdx_exact_sum *sums, redux_type type, const void *terms, size_t count)
{
    const unsigned parts = rdx_parts(type), size = rdx_types[type].size / parts;
    for (size_t first = 0; first < count * parts; first += RDX_SPLIT_TERMS) {
        const struct run run = {sums, parts, size == sizeof(double), (const char *)terms + first * size,
                                RDX_MIN(count * parts - first, RDX_SPLIT_TERMS)};
        add_run(&run, &sums->hint[0]);
    }
}

/* The low half of a product of -0 is +0, which must not decide the sign of the total. */
static void add_low_halves(const struct run *run)
{
    struct rdx_exact_sum *first = run->sums, *last = first + run->parts - 1;
    const uint32_t first_flags = first->flags, last_flags = last->flags;
    add_run(run, &run->sums->hint[1]);
    first->flags = first_flags;
    last->flags = last_flags;
}

static void add_some_products(struct rdx_exact_sum *sums, unsigned parts, const double *a, const double *b,
                              size_t count, bool narrow)
{
    alignas(64) double high[PRODUCTS], low[PRODUCTS];
    if (count < FEWEST_SPLIT || !RDX_ISA_PICK(rdx_split_kernels)->multiply(a, b, count, high, low)) {
        for (size_t i = 0; i < count; i++)
            rdx_exact_add_product(&sums[i & (parts - 1)], a[i], b[i]);
        return;
    }
    add_run(&(struct run){sums, parts, true, (const char *)high, count}, &sums->hint[0]);
    if (!narrow)
        add_low_halves(&(struct run){sums, parts, true, (const char *)low, count});
}

void rdx_exact_add_products(struct rdx_exact_sum *sums, unsigned parts, const double *a, const double *b,
                            size_t count, bool narrow)
{
    for (size_t first = 0; first < count; first += PRODUCTS)
        add_some_products(sums, parts, a + first, b + first, RDX_MIN(count - first, PRODUCTS), narrow);
}
