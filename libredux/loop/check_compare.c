/* REDUX_CHECK=1: what counts as agreement.
 *
 * Two orders of a float sum differ by no more than their two errors. Each lies within the spread between
 * rounding every step up and every step down, which sees cancellation even inside an iteration. The tree
 * above the tiles adds at most its depth times the roundoff times the sum of the terms' magnitudes. */
#include "config.h"

#include "check.h"

#include "base/status.h"
#include "run/region.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER_DEPTH = 64, SPREAD_MARGIN = 2 };

static const struct {
    long double epsilon, largest;
    int digits;
} formats[] = {[REDUX_WORD_F32] = {FLT_EPSILON, FLT_MAX, FLT_DECIMAL_DIG},
               [REDUX_WORD_F64] = {DBL_EPSILON, DBL_MAX, DBL_DECIMAL_DIG},
               [REDUX_WORD_LONG_DOUBLE] = {LDBL_EPSILON, LDBL_MAX, DECIMAL_DIG}};

long double rdx_float_value(const struct redux_accumulator *a, const union redux_word *words)
{
    long double value;
    if (a->redux_type != REDUX_WORD_LONG_DOUBLE)
        return a->redux_type == REDUX_WORD_F32 ? words->redux_f : words->redux_d;
    memcpy(&value, words, sizeof value);
    return value;
}

static bool same_float(long double a, long double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool near(double a, double b, double least, double tolerance)
{
    return fabs(a) >= least && isfinite(a) && fabs(a - b) <= tolerance * fabs(a);
}

/* The NaNs that arithmetic makes: the CPU's, of either sign, and the GPU's. */
static bool is_made_nan(uint64_t bits, size_t size)
{
    const uint64_t largest = UINT64_MAX >> (65 - 8 * size),
                   quiet = size == 4 ? 0x7fc00000 : 0x7ff8000000000000;
    return (bits & largest) == quiet || bits == largest;
}

/* Bytes of unknown type pass if they read as floats that nearly agree. Small integers read as subnormal
 * numbers or, if negative, as NaNs, and do not pass. */
static bool alike(const void *real, const void *written, size_t size, bool on_gpu)
{
    union redux_word a = {0}, b = {0};
    memcpy(&a, real, size);
    memcpy(&b, written, size);
    const double tolerance = on_gpu ? RDX_GPU_TOLERANCE : 0;
    if (is_made_nan(a.redux_u, size) && is_made_nan(b.redux_u, size))
        return true;
    return a.redux_u == b.redux_u || (size == sizeof(float) ? near(a.redux_f, b.redux_f, FLT_MIN, tolerance)
                                                            : near(a.redux_d, b.redux_d, DBL_MIN, tolerance));
}

static long double allowance(const struct rdx_run *run, const struct redux_accumulator *a, long double size,
                             long double magnitude, long double spread)
{
    const long double epsilon = formats[a->redux_type].epsilon,
                      libm = run->record.on_gpu ? RDX_GPU_TOLERANCE : 0;
    const long double terms = (long double)run->call->redux_rows * run->call->redux_length;
    if (a->redux_fold == REDUX_FOLD_SUM)
        return (ORDER_DEPTH * epsilon + libm) * (magnitude + size) + SPREAD_MARGIN * spread;
    if (a->redux_fold == REDUX_FOLD_PROD)
        return (terms * epsilon + sqrtl(terms) * libm) * size + SPREAD_MARGIN * spread;
    return libm * size;
}

static redux_status compare_floats(const struct rdx_run *run, const struct redux_accumulator *a,
                                   unsigned word, const union redux_word *state,
                                   const struct rdx_outcome *outcome, const struct rdx_rounding *rounding)
{
    const long double real = rdx_float_value(a, state + word),
                      written = rdx_float_value(a, outcome->state + word);
    const long double size = fminl(fabsl(real), fabsl(written)), magnitude = rounding->magnitude[word];
    const long double allowed =
        allowance(run, a, isfinite(size) ? size : 0, magnitude, rounding->spread[word]);
    /* Whether a partial result leaves the type's range depends on the order. */
    const bool range_decides =
        a->redux_fold == REDUX_FOLD_PROD
            ? outcome->out_of_range
            : a->redux_fold == REDUX_FOLD_SUM && (magnitude > formats[a->redux_type].largest / 2 ||
                                                  (outcome->out_of_range && !isfinite(written)));
    if (same_float(real, written) || fabsl(real - written) <= allowed || range_decides)
        return REDUX_OK;
    const int digits = formats[a->redux_type].digits;
    return rdx_fail(REDUX_ERROR_DATA,
                    "REDUX_CHECK: %s is %.*Lg, but the loop as written gives %.*Lg; rounding explains a "
                    "difference of %.2Lg at most",
                    a->redux_name, digits, real, digits, written, allowed);
}

static redux_status compare_integers(const struct redux_accumulator *a, const union redux_word *real,
                                     const union redux_word *written)
{
    const bool narrow = a->redux_type <= REDUX_WORD_U32;
    const int64_t got = narrow ? real->redux_i32 : real->redux_i,
                  wanted = narrow ? written->redux_i32 : written->redux_i;
    return got == wanted ? REDUX_OK
                         : rdx_fail(REDUX_ERROR_DATA,
                                    "REDUX_CHECK: %s is %" PRId64 ", but the loop as written gives %" PRId64,
                                    a->redux_name, got, wanted);
}

/* A rank, and `count` words that mean something only if it is not zero. */
static redux_status compare_ranked(const struct rdx_run *run, const struct redux_accumulator *a,
                                   const union redux_word *real, const union redux_word *written,
                                   unsigned count)
{
    bool agree = count == 0 || !real->redux_u == !written->redux_u;
    for (unsigned i = 1; i <= count && agree && real->redux_u; i++)
        agree = alike(real + i, written + i, (real[i].redux_u | written[i].redux_u) >> 32 ? 8 : 4,
                      run->record.on_gpu);
    return agree ? REDUX_OK
                 : rdx_fail(REDUX_ERROR_DATA, "REDUX_CHECK: %s%s is not what the loop as written gives",
                            a->redux_fold == REDUX_FOLD_LAST ? "" : "the index of ", a->redux_name);
}

static redux_status compare_accumulator(const struct rdx_run *run, const struct redux_accumulator *a,
                                        unsigned word, const union redux_word *state,
                                        const struct rdx_outcome *outcome,
                                        const struct rdx_rounding *rounding)
{
    const union redux_word *real = state + word, *written = outcome->state + word;
    if (a->redux_fold == REDUX_FOLD_LAST) /* a second word may be a long double's padding */
        return compare_ranked(run, a, real, written, 1);
    const redux_status status = rdx_is_float(a) ? compare_floats(run, a, word, state, outcome, rounding)
                                                : compare_integers(a, real, written);
    if (status != REDUX_OK || (a->redux_fold != REDUX_FOLD_ARGMIN && a->redux_fold != REDUX_FOLD_ARGMAX) ||
        (rdx_is_float(a) && !same_float(rdx_float_value(a, real), rdx_float_value(a, written))))
        return status;
    const unsigned value = a->redux_type == REDUX_WORD_LONG_DOUBLE ? 2 : 1;
    return compare_ranked(run, a, real + value, written + value, a->redux_words - value - 1);
}

redux_status rdx_check_values(const struct rdx_run *run, const union redux_word *state,
                              const struct rdx_outcome *written, const struct rdx_rounding *rounding)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0, word = 0; i < run->loop->redux_accumulator_count && status == REDUX_OK; i++) {
        const struct redux_accumulator *a = &run->loop->redux_accumulators[i];
        if (a->redux_name[0]) /* those without a name are the rewriter's notes */
            status = compare_accumulator(run, a, word, state, written, rounding);
        word += a->redux_words;
    }
    return status;
}

/* Whether the differing byte at `at` lies in a float of this size that nearly agrees. */
static bool excused(const struct rdx_array *array, const unsigned char *real, const unsigned char *written,
                    size_t at, size_t size, bool on_gpu)
{
    const size_t into = (array->start + at) % size;
    return into <= at && at - into + size <= array->bytes &&
           alike(real + at - into, written + at - into, size, on_gpu);
}

static redux_status compare_array(const struct rdx_array *array, const unsigned char *written, bool on_gpu)
{
    unsigned char *real = malloc(array->bytes);
    if (!real)
        return rdx_out_of_memory();
    redux_status status = rdx_check_read(memcpy(real, written, array->bytes), array);
    for (size_t at = 0; at < array->bytes && status == REDUX_OK; at++)
        if (real[at] != written[at] && !excused(array, real, written, at, sizeof(float), on_gpu) &&
            !excused(array, real, written, at, sizeof(double), on_gpu))
            status =
                rdx_fail(REDUX_ERROR_DATA,
                         "REDUX_CHECK: %s, at byte %td, does not hold what the loop as written stores there",
                         array->name, (ptrdiff_t)(array->start + at - array->anchor));
    free(real);
    return status;
}

redux_status rdx_check_stores(const struct rdx_copy *copy, const void *pristine)
{
    const struct rdx_run *run = copy->run;
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < run->array_count && status == REDUX_OK; i++)
        if (copy->arrays[i] && rdx_check_float_bins(run, i))
            status = rdx_check_bins(copy, i, pristine);
        else if (run->arrays[i].access & REDUX_WRITES)
            status = copy->arrays[i] ? compare_array(&run->arrays[i], copy->arrays[i], run->record.on_gpu)
                                     : rdx_region_before_host(&run->arrays[i], 1);
    return status;
}
