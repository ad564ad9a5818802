/* REDUX_EXACT=1 makes float sums exact, and leaves other reductions alone. */
#include "gpu.h"
#include "redux.h"
#include "tap.h"

#include <stdlib.h>

static const double x[] = {1e308, 1e308, -1e308};

/* Passes on a call's success, and spoils its result for the next call. */
static bool gives(redux_status status, double *sum, double want)
{
    const bool right = status == REDUX_OK && *sum == want;
    *sum = -1;
    return right;
}

static bool shapes_are_exact(const redux_options *o)
{
    const int zeros[3] = {0}, offsets[] = {0, 3};
    redux_partial partial;
    uint64_t count = 0;
    double s = -1;
    return gives(redux_reduce(REDUX_SUM, REDUX_F64, x, 3, &s, o), &s, 1e308) &&
           gives(redux_reduce(REDUX_SUM, REDUX_F64, x, 0, &s, o), &s, 0) &&
           gives(redux_reduce_by_length(REDUX_SUM, REDUX_F64, x, 3, 3, &s, o), &s, 1e308) &&
           gives(redux_reduce_by_offsets(REDUX_SUM, REDUX_F64, x, 3, REDUX_I32, offsets, 1, &s, o), &s,
                 1e308) &&
           gives(redux_reduce_by_parents(REDUX_SUM, REDUX_F64, x, 3, REDUX_I32, zeros, 1, &s, o), &s,
                 1e308) &&
           gives(redux_reduce_keys(REDUX_SUM, REDUX_F64, x, REDUX_I32, zeros, 3, &s, 1, o), &s, 1e308) &&
           gives(redux_reduce_axes(REDUX_SUM, REDUX_F64, x, 1, (size_t[]){3}, NULL, NULL, 1, &s, o), &s,
                 1e308) &&
           redux_partial_reduce(REDUX_SUM, REDUX_F64, x, 3, &partial, o) == REDUX_OK &&
           gives(redux_partial_finish(&partial, &s, o), &s, 1e308) &&
           redux_histogram(REDUX_I32, zeros, 3, &count, 1, o) == REDUX_OK && count == 3;
}

static bool scans_are_plain(const redux_options *o)
{
    const double terms[] = {1, 1e-30, 1e-60, 2, 3};
    double s[5];
    return gives(redux_scan(REDUX_SUM, REDUX_F64, terms, 5, s, o), &s[4], 6) && s[2] == 1 &&
           gives(redux_scan_by_length(REDUX_SUM, REDUX_F64, terms, 5, 4, s, o), &s[3], 3) &&
           gives(redux_scan_by_offsets(REDUX_SUM, REDUX_F64, terms, 5, REDUX_I32, (int[]){0, 4, 5}, 2, s, o),
                 &s[3], 3);
}

static void check_gpu(void)
{
    redux_options o = REDUX_OPTIONS_INIT;
    double s = -1;
    o.device = REDUX_DEVICE_GPU;
    tap_ok(shapes_are_exact(&o), "every shape is exact on the GPU");
    tap_ok(scans_are_plain(&o), "scans are exempt on the GPU");
    o.variant = redux_variant_name(0);
    tap_ok(gives(redux_reduce_partials(REDUX_SUM, REDUX_F64, (double[]){1, 2, 3}, 3, &s, 1, &o), &s, 6),
           "a variant's partials are exempt");
    tap_ok(gives(redux_reduce(REDUX_SUM, REDUX_F64, x, 3, &s, &o), &s, 1e308),
           "a call that names a variant is exact");
}

int main(void)
{
    const int k[] = {1, 2, 3};
    setenv("REDUX_EXACT", "1", 1);
    tap_ok(redux_sum(x, 3) == 1e308, "a float sum is exact");
    tap_ok(redux_sum(k, 3) == 6 && redux_min(x, 3) == -1e308, "other reductions still work");
    tap_ok(shapes_are_exact(NULL), "every shape is exact");
    tap_ok(scans_are_plain(NULL), "scans are exempt");
    if (gpu_start())
        check_gpu();
    else
        tap_skip(NO_GPU, "the same on the GPU");
    return tap_done();
}
