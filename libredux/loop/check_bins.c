/* REDUX_CHECK=1 for floating bins. Exact sums must round alike. Other cells may differ by the spread
 * between rounding up and down, as written and with private copies. */
#include "config.h"

#include "check.h"

#include "base/status.h"
#include "bins.h"
#include "exact/round.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPREAD_MARGIN = 2 };

/* One accumulator's bins, as an array of real numbers. */
struct numbers {
    const struct rdx_copy *copy;
    const struct redux_bins *bins;
    const struct rdx_array *array;
    size_t count;
};

struct experiment {
    const struct numbers *numbers;
    const void *pristine;
    int direction;
    bool as_written;
};

const struct redux_bins *rdx_check_float_bins(const struct rdx_run *run, unsigned extent)
{
    for (unsigned i = 0; i < run->loop->redux_binned_count; i++) {
        const struct redux_bins *bins = &run->loop->redux_binned[i];
        if (bins->redux_capture == run->call->redux_extents[extent].redux_capture &&
            bins->redux_type >= REDUX_WORD_F32)
            return bins;
    }
    return NULL;
}

static bool has_long_cells(const struct redux_bins *bins)
{
    return !bins->redux_merge && !bins->redux_terms;
}

static size_t number_size(const struct redux_bins *bins)
{
    return has_long_cells(bins)                 ? sizeof(struct rdx_exact_cell)
           : bins->redux_type == REDUX_WORD_F32 ? sizeof(float)
           : bins->redux_type == REDUX_WORD_F64 ? sizeof(double)
                                                : sizeof(long double);
}

static long double number_at(const struct redux_bins *bins, const void *cells, size_t i)
{
    const char *at = (const char *)cells + i * number_size(bins);
    union redux_word words[2];
    if (has_long_cells(bins)) {
        rdx_exact_round((const struct rdx_exact_sum *)at, 1, 0, REDUX_F64, words);
        return words->redux_d;
    }
    memcpy(words, at, number_size(bins));
    return rdx_float_value(&(struct redux_accumulator){.redux_type = bins->redux_type}, words);
}

static void run_experiment(const struct rdx_copy *copy, const void *how, void *cells)
{
    const struct experiment *e = how;
    struct rdx_run run = *copy->run;
    memcpy(copy->outcome, e->pristine, copy->size);
    rdx_check_round(&run, e->direction);
    if (e->as_written || run.walk == RDX_WALK_SERIAL)
        run.loop->redux_serial(copy->captures, copy->outcome->state);
    else
        rdx_bins_on_cpu(&run, copy->captures, 1, copy->outcome->state);
    memcpy(cells, rdx_storage_of(e->numbers->bins, copy->captures)->redux_cells, e->numbers->array->bytes);
}

static redux_status measure(const struct numbers *n, const void *pristine, long double *spread)
{
    const size_t bytes = n->array->bytes;
    char *up = malloc(2 * bytes);
    if (!up)
        return rdx_out_of_memory();
    for (int as_written = 0; as_written < 2; as_written++)
        if (rdx_check_in_child(run_experiment, n->copy,
                               &(struct experiment){n, pristine, FE_UPWARD, as_written}, up, bytes) &&
            rdx_check_in_child(run_experiment, n->copy,
                               &(struct experiment){n, pristine, FE_DOWNWARD, as_written}, up + bytes, bytes))
            for (size_t i = 0; i < n->count; i++)
                spread[i] += fabsl(number_at(n->bins, up, i) - number_at(n->bins, up + bytes, i));
    free(up);
    return REDUX_OK;
}

static redux_status compare(const struct numbers *n, const void *real, const void *written,
                            const long double *spread)
{
    const bool libm_differs = n->copy->run->record.on_gpu && n->bins->redux_calls_libm;
    if (libm_differs && has_long_cells(n->bins)) /* nothing says how far such terms can move an exact sum */
        return REDUX_OK;
    for (size_t i = 0; i < n->count; i++) {
        const long double a = number_at(n->bins, real, i), b = number_at(n->bins, written, i);
        const long double allowed =
            SPREAD_MARGIN * spread[i] + (libm_differs ? RDX_GPU_TOLERANCE * fabsl(b) : 0);
        if (a != b && !(isnan(a) && isnan(b)) && !(fabsl(a - b) <= allowed) && isfinite(spread[i]))
            return rdx_fail(REDUX_ERROR_DATA,
                            "REDUX_CHECK: number %zu of %s is %.17Lg, but the loop as written gives %.17Lg",
                            i, n->array->name, a, b);
    }
    return REDUX_OK;
}

redux_status rdx_check_bins(const struct rdx_copy *copy, unsigned extent, const void *pristine)
{
    const struct redux_bins *bins = rdx_check_float_bins(copy->run, extent);
    const struct rdx_array *array = &copy->run->arrays[extent];
    const struct numbers n = {copy, bins, array, array->bytes / number_size(bins)};
    unsigned char *real = malloc(array->bytes);
    long double *spread = calloc(n.count, sizeof *spread);
    redux_status status;
    if (!real || !spread)
        status = rdx_out_of_memory();
    else if ((status = rdx_check_read(real, array)) == REDUX_OK &&
             (status = compare(&n, real, copy->arrays[extent], spread)) != REDUX_OK &&
             (rdx_cells_round(bins) || bins->redux_terms) &&
             (status = measure(&n, pristine, spread)) == REDUX_OK)
        status = compare(&n, real, copy->arrays[extent], spread);
    free(real);
    free(spread);
    return status;
}
