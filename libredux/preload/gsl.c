/* GSL's statistics and vector sums. It keeps running means in long double, which turn an infinity into NaN at
 * the next element, and starts an extreme from the first element; all such cases go to GSL itself. */
#include "config.h"

#include "call.h"

struct series {
    struct rdx_call call;
    redux_type type;
    ptrdiff_t stride;
};

/* The leading members of gsl_vector and gsl_vector_float. */
struct gsl_vector {
    size_t size, stride;
    const void *data;
};

/* Each gives false for a value that GSL might not. */
typedef bool statistic_fn(const struct series *s, double *value);

/* Reduces the first n elements, and gives up to two values. */
static void reduce(const struct series *s, size_t n, redux_op op, unsigned flags, double values[2])
{
    union {
        float f32[2];
        double f64[2];
    } result = {.f64 = {0, 0}};
    const bool single = s->type == REDUX_F32 && !(flags & REDUX_WIDE);
    redux_options options = rdx_blank_options;
    options.flags |= flags;
    options.stride = rdx_stride(s->stride);
    rdx_call_reduce(&s->call, op, s->type, s->call.x, n, &result, &options);
    for (unsigned i = 0; i < 2; i++)
        values[i] = single ? result.f32[i] : result.f64[i];
}

static double first_element(const struct series *s)
{
    float single;
    double wide;
    if (s->type == REDUX_F32)
        return rdx_call_fetch(&s->call, s->type, sizeof single, s->call.x, &single), single;
    return rdx_call_fetch(&s->call, s->type, sizeof wide, s->call.x, &wide), wide;
}

/* Clamps a mean to the elements' range, where GSL's running mean stays. Rounding can take it outside only if
 * it is within a few ulps of an extreme, and then every element is within n times that of it; so the first
 * element shows whether to look. */
static void keep_within(const struct series *s, double *mean)
{
    enum { PLACES = 256 };
    const union {
        double value;
        uint64_t bits;
    } first = {first_element(s)}, found = {*mean};
    if ((first.bits > found.bits ? first.bits - found.bits : found.bits - first.bits) > PLACES * s->call.n)
        return;
    struct rdx_fpenv state = rdx_fpstate_get();
    double ends[2];
    reduce(s, s->call.n, REDUX_MINMAX, 0, ends);
    *mean = *mean < ends[0] ? ends[0] : *mean > ends[1] ? ends[1] : *mean;
    if (ends[0] == ends[1])
        state.flags = (state.flags & ~(uint32_t)FE_INEXACT) | (s->call.caller.flags & FE_INEXACT);
    rdx_fpstate_set(state);
}

/* Long double is never flushed, so GSL counts elements that the library would take for zeros, and it
 * underflows only in its last step. */
static bool is_plain_moment(const struct series *s, double value)
{
    return rdx_sum_is_plain(&s->call, value) && fpclassify(value) != FP_SUBNORMAL &&
           (!(s->call.caller.control & RDX_FPENV_FLUSHING) || fabs(value) > 0x1p-60);
}

static bool mean(const struct series *s, double *value)
{
    double values[2] = {0, 0};
    if (s->call.n > 0)
        reduce(s, s->call.n, REDUX_SUM, REDUX_MEAN | REDUX_WIDE, values);
    *value = values[0] + 0;
    if (s->call.n > 1 && isfinite(*value))
        keep_within(s, value);
    return is_plain_moment(s, *value);
}

static bool variance(const struct series *s, double *value)
{
    double values[2] = {0, s->call.n == 0 ? 0 : NAN};
    if (s->call.n > 1)
        reduce(s, s->call.n, REDUX_MEANVAR, REDUX_SAMPLE | REDUX_WIDE, values);
    *value = values[1];
    return s->call.n > 1 && is_plain_moment(s, *value);
}

static bool sd(const struct series *s, double *value)
{
    const bool plain = variance(s, value);
    *value = sqrt(*value);
    return plain;
}

/* GSL reads the first element even if n is 0. */
static bool extreme(const struct series *s, redux_op op, double *value)
{
    double values[2];
    reduce(s, s->call.n ? s->call.n : 1, op, 0, values);
    *value = values[0];
    return rdx_extreme_is_plain(&s->call, *value, op == REDUX_MAX);
}

static bool min(const struct series *s, double *value)
{
    return extreme(s, REDUX_MIN, value);
}

static bool max(const struct series *s, double *value)
{
    return extreme(s, REDUX_MAX, value);
}

static bool sum(const struct series *s, double *value)
{
    double values[2];
    reduce(s, s->call.n, REDUX_SUM, 0, values);
    *value = values[0] + 0;
    return rdx_sum_is_plain(&s->call, *value);
}

/* Gives GSL's own routine if that must answer instead. */
static void *answer(struct rdx_routine *routine, statistic_fn *statistic, redux_type type,
                    struct gsl_vector v, double *value)
{
    struct series series;
    series.type = type;
    series.stride = (ptrdiff_t)v.stride;
    rdx_call_begin(&series.call, routine, v.data, NULL, v.size,
                   statistic == sum || statistic == mean  ? RDX_RULE_SUM
                   : statistic == min || statistic == max ? RDX_RULE_EXTREME
                                                          : RDX_RULE_SCALED);
    const bool plain = statistic(&series, value);
    return rdx_call_end(&series.call, plain) ? NULL : rdx_original(routine);
}

#define EXPORT(result, symbol, parameters, arguments, statistic, type, ...)                                  \
    REDUX_API result symbol parameters;                                                                      \
    result symbol parameters                                                                                 \
    {                                                                                                        \
        static struct rdx_routine routine = {.name = #symbol};                                               \
        double value;                                                                                        \
        void *original = answer(&routine, statistic, type, __VA_ARGS__, &value);                             \
        return original ? ((result(*) parameters)original)arguments : (result)value;                         \
    }
#define OF_ARRAY(result, symbol, element, statistic, type)                                                   \
    EXPORT(result, symbol, (const element *x, size_t stride, size_t n), (x, stride, n), statistic, type,     \
           (struct gsl_vector){n, stride, x})
#define STATISTIC(name, float_result)                                                                        \
    OF_ARRAY(double, gsl_stats_##name, double, name, REDUX_F64)                                              \
    OF_ARRAY(float_result, gsl_stats_float_##name, float, name, REDUX_F32)

STATISTIC(mean, double)
STATISTIC(variance, double)
STATISTIC(sd, double)
STATISTIC(min, float)
STATISTIC(max, float)
EXPORT(double, gsl_vector_sum, (const struct gsl_vector *v), (v), sum, REDUX_F64, *v)
EXPORT(float, gsl_vector_float_sum, (const struct gsl_vector *v), (v), sum, REDUX_F32, *v)
