/* GSL's statistics and vector sums. GSL keeps running means in long double, which cannot overflow and which
 * turn an infinity into NaN at the next element. Where the quick answer is not finite, further reductions
 * find what GSL would have given; the data may be on a GPU, so it is never read here. */
#include "config.h"

#include "call.h"

#include <math.h>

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

/* Reduces `count` elements from `first` on, in double precision. A map's second operand is the constant y. */
static double reduce(const struct series *s, size_t first, size_t count, redux_op op, unsigned flags,
                     redux_map map, double y)
{
    const float narrow = (float)y;
    const ptrdiff_t offset = (ptrdiff_t)first * s->stride * (ptrdiff_t)redux_type_size(s->type);
    double result[2];
    redux_options options = rdx_blank_options;
    options.flags = flags | REDUX_WIDE;
    options.map = map;
    options.stride = rdx_stride(s->stride);
    options.y = s->type == REDUX_F32 ? (const void *)&narrow : &y;
    options.y_stride = REDUX_BROADCAST;
    rdx_call_reduce(&s->call, op, s->type, (const char *)s->call.x + offset, count, result, &options);
    return result[op == REDUX_MEANVAR];
}

static bool finite_before_last(const struct series *s, double centre)
{
    return s->call.n == 1 || isfinite(reduce(s, 0, s->call.n - 1, REDUX_MAX, 0, REDUX_MAP_ABS_DIFF, centre));
}

static double mean(const struct series *s)
{
    const size_t n = s->call.n;
    const double quick = n ? reduce(s, 0, n, REDUX_SUM, REDUX_MEAN, REDUX_MAP_NONE, 0) + 0 : 0;
    if (isfinite(quick))
        return quick;
    if (!finite_before_last(s, 0))
        return NAN;
    const double last = reduce(s, n - 1, 1, REDUX_SUM, 0, REDUX_MAP_NONE, 0);
    if (!isfinite(last))
        return last;
    /* Only the sum overflowed. Rounding must not take the mean beyond the elements. */
    const double scaled = reduce(s, 0, n, REDUX_SUM, REDUX_MEAN, REDUX_MAP_DOT, 0x1p-64) * 0x1p64;
    const double limit = reduce(s, 0, n, REDUX_MAX, 0, REDUX_MAP_ABS, 0);
    return fabs(scaled) > limit ? copysign(limit, scaled) : scaled;
}

static double variance(const struct series *s)
{
    const size_t n = s->call.n;
    if (n < 2)
        return n == 0 ? 0 : NAN;
    const double quick = reduce(s, 0, n, REDUX_MEANVAR, REDUX_SAMPLE, REDUX_MAP_NONE, 0);
    if (isfinite(quick))
        return quick;
    const double centre = mean(s);
    if (!isfinite(centre) || !finite_before_last(s, centre))
        return NAN;
    const double norm = reduce(s, 0, n, REDUX_NORM, 0, REDUX_MAP_ABS_DIFF, centre);
    return norm * (norm / (double)(n - 1));
}

static double sd(const struct series *s)
{
    return sqrt(variance(s));
}

/* These keep the elements' precision. GSL starts an extreme from the first element, even if n is 0. */
static double plain(const struct series *s, redux_op op)
{
    union {
        float f32;
        double f64;
    } result;
    redux_options options = rdx_blank_options;
    options.stride = rdx_stride(s->stride);
    const size_t n = s->call.n == 0 && op != REDUX_SUM ? 1 : s->call.n;
    rdx_call_reduce(&s->call, op, s->type, s->call.x, n, &result, &options);
    return s->type == REDUX_F32 ? result.f32 : result.f64;
}

static double min(const struct series *s)
{
    return plain(s, REDUX_MIN);
}

static double max(const struct series *s)
{
    return plain(s, REDUX_MAX);
}

static double sum(const struct series *s)
{
    return plain(s, REDUX_SUM) + 0;
}

static double answer(struct rdx_routine *routine, double (*statistic)(const struct series *), redux_type type,
                     const void *data, size_t stride, size_t n)
{
    const struct series series = {rdx_call_begin(routine, data, n), type, (ptrdiff_t)stride};
    const double value = statistic(&series);
    rdx_call_end(&series.call);
    return value;
}

#define EXPORT(result, name, parameters, ...)                                                                \
    REDUX_API result name parameters;                                                                        \
    result name parameters                                                                                   \
    {                                                                                                        \
        static struct rdx_routine routine = {#name, NULL};                                                   \
        return (result)answer(&routine, __VA_ARGS__);                                                        \
    }
#define STATISTIC(name, float_result)                                                                        \
    EXPORT(double, gsl_stats_##name, (const double *x, size_t stride, size_t n), name, REDUX_F64, x, stride, \
           n)                                                                                                \
    EXPORT(float_result, gsl_stats_float_##name, (const float *x, size_t stride, size_t n), name, REDUX_F32, \
           x, stride, n)

STATISTIC(mean, double)
STATISTIC(variance, double)
STATISTIC(sd, double)
STATISTIC(min, float)
STATISTIC(max, float)
EXPORT(double, gsl_vector_sum, (const struct gsl_vector *v), sum, REDUX_F64, v->data, v->stride, v->size)
EXPORT(float, gsl_vector_float_sum, (const struct gsl_vector *v), sum, REDUX_F32, v->data, v->stride, v->size)
