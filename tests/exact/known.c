/* Exact sums whose right values are known without an oracle, on both devices. */
#include "config.h"

#include "base/fpmode.h"
#include "cases.h"
#include "gpu.h"
#include "model/tables.h"
#include "tap.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool have_gpu;

static const struct known {
    const char *name;
    redux_type type;
    redux_map map;
    unsigned flags;
    size_t n;
    double x[4], y[4], sum;
} knowns[] = {
#define TERMS(...)                                                                                           \
    sizeof((double[]){__VA_ARGS__}) / sizeof(double),                                                        \
    {                                                                                                        \
        __VA_ARGS__                                                                                          \
    }
#define SUM(name, type, sum, ...)                                                                            \
    {                                                                                                        \
        name, REDUX_##type, REDUX_MAP_NONE, 0, TERMS(__VA_ARGS__), {0}, sum                                  \
    }
    SUM("overflow on the way", F64, 1e308, 1e308, 1e308, -1e308),
    SUM("a tie that a far term breaks", F64, 1 + 0x1p-52, 1, 0x1p-53, 0x1p-106),
    SUM("a tie that the least subnormal breaks", F64, 1 + 0x1p-52, 1, 0x1p-53, 0x1p-1074),
    SUM("a tie, down to even", F32, 8388608, 4194304, 4194304.5),
    SUM("a tie, up to even", F64, 1 + 0x1p-51, 1 + 0x1p-52, 0x1p-53),
    SUM("f32 is not rounded through f64", F32, 1 + 0x1p-23, 1, 0x1p-24, 0x1p-100),
    SUM("half way to overflow", F64, INFINITY, DBL_MAX, 0x1p970),
    SUM("just short of that", F64, DBL_MAX, DBL_MAX, 0x1p970, -0x1p-1074),
    SUM("f32 overflow", F32, -INFINITY, -FLT_MAX, -FLT_MAX),
    SUM("subnormals", F64, 0x3p-1074, 0x1p-1074, 1e300, 0x2p-1074, -1e300),
    SUM("f32 subnormals", F32, -0x1p-149, 0x1p-149, -0x2p-149),
    SUM("total cancellation", F64, 0.0, -0.1, 1e200, 0.1, -1e200),
    SUM("negative zeros", F64, -0.0, -0.0, -0.0),
    SUM("mixed zeros", F32, 0.0, -0.0, 0.0, -0.0),
    SUM("an infinity beats overflow", F64, -INFINITY, 1e308, 1e308, -INFINITY),
    SUM("opposite infinities", F64, NAN, INFINITY, 1, -INFINITY),
    SUM("NaN", F32, NAN, 1, NAN, INFINITY),
    {"unrounded products", REDUX_F64, REDUX_MAP_DOT, 0, TERMS(1 + 0x1p-52, -1), {1 - 0x1p-52, 1}, -0x1p-104},
    {"products beyond range", REDUX_F64, REDUX_MAP_DOT, 0, TERMS(1e300, 3, -1e300), {1e300, 5, 1e300}, 15},
    {"products below range",
     REDUX_F64,
     REDUX_MAP_DOT,
     0,
     TERMS(0x1p-600, 0x1p-1074),
     {0x1p-475, 0x1p-1074},
     0x1p-1074},
    {"a product that rounds to -0", REDUX_F64, REDUX_MAP_DOT, 0, TERMS(1e-300, 0), {-1e-300, 1}, -0.0},
    {"zero times infinity", REDUX_F32, REDUX_MAP_DOT, 0, TERMS(0, 1), {INFINITY, 1}, NAN},
    {"a norm whose square overflows",
     REDUX_F64,
     REDUX_MAP_SQUARE,
     REDUX_SQRT,
     TERMS(0x3p1000, 0x4p1000),
     {0},
     0x5p1000},
    {"a mean whose sum overflows",
     REDUX_F64,
     REDUX_MAP_NONE,
     REDUX_MEAN | REDUX_SKIP_NAN,
     TERMS(1e308, NAN, 1e308),
     {0},
     1e308}};

static void set(redux_type type, void *array, size_t i, double value)
{
    if (type == REDUX_F32)
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

/* The caller's floating-point mode must make no difference, and must be left as it was. */
static bool gives_in_odd_mode(const struct sum_case *c, const void *expected)
{
    fenv_t usual;
    fegetenv(&usual);
    fesetround(FE_UPWARD);
#if defined __x86_64__ || defined __aarch64__
    const rdx_fpmode flush_to_zero = RDX_FPMODE_DEFAULT ? 0x8040 : 1 << 24;
    rdx_fpmode_set(rdx_fpmode_get() | flush_to_zero);
    const bool right = cpu_gives(c, expected) && (rdx_fpmode_get() & flush_to_zero) == flush_to_zero;
#else
    const bool right = cpu_gives(c, expected);
#endif
    fesetenv(&usual);
    return right;
}

/* Spreads the terms among others that change nothing, so that the vector code meets them. */
static bool holds_spread(const struct known *k, size_t gap,
                         bool (*gives)(const struct sum_case *, const void *))
{
    const size_t n = k->n * gap;
    struct sum_case c = {k->type,
                         k->map,
                         k->flags,
                         n,
                         1,
                         calloc(n, redux_type_size(k->type)),
                         calloc(n, redux_type_size(k->type))};
    double expected;
    for (size_t i = 0; i < n; i++) {
        set(k->type, c.x, i, i % gap == 0 ? k->x[i / gap] : k->flags & REDUX_SKIP_NAN ? NAN : -0.0);
        set(k->type, c.y, i, i % gap == 0 ? k->y[i / gap] : 0);
    }
    set(k->type, &expected, 0, k->sum);
    const bool right = gives(&c, &expected);
    free(c.x);
    free(c.y);
    return right;
}

static bool holds(const struct known *k, bool (*gives)(const struct sum_case *, const void *))
{
    return holds_spread(k, 1, gives) && holds_spread(k, 1024, gives) && holds_spread(k, 20011, gives);
}

static void test_known(const struct known *k)
{
    tap_ok(holds(k, cpu_gives) && holds(k, gives_in_odd_mode), "%s, on the CPU in any mode", k->name);
    if (have_gpu)
        tap_ok(holds(k, gpu_gives), "%s, on the GPU", k->name);
    else
        tap_skip(NO_GPU, "%s, on the GPU", k->name);
}

/* Equal terms as large as a bin allows are the worst case for everything that could overflow. */
static bool repeats(const void *x, size_t n, unsigned grid)
{
    redux_options options = REDUX_OPTIONS_INIT;
    double sum = 0;
    options.flags = REDUX_EXACT | REDUX_WIDE;
    options.stride = REDUX_BROADCAST;
    options.grid = grid;
    options.block = grid ? 32 : 256;
    return redux_reduce(REDUX_SUM, REDUX_F32, x, n, &sum, &options) == REDUX_OK &&
           sum == (double)n * 0xffffffp0;
}

static void test_many_terms(void)
{
    const float term = 0xffffffp0F;
    const size_t n = ((size_t)1 << 32) + 1024;
    tap_ok(repeats(&term, n, 0), "more than 2^32 terms, on the CPU");
    if (!have_gpu) {
        tap_skip(NO_GPU, "many terms, on the GPU");
        return;
    }
    void *device = gpu_copy(&term, sizeof term);
    tap_ok(repeats(device, 2200000, 1), "more batches than a thread's integers can take");
    if (gpu_is_small())
        tap_skip("the GPU is too small", "more than 2^32 terms, on the GPU");
    else
        tap_ok(repeats(device, n, 0), "more than 2^32 terms, on the GPU");
    gpu_free(device);
}

/* Enough for several pieces of host memory, for every thread, and for the tuner to have a choice. */
static void test_large_cancellation(void)
{
    enum { N = 1100001 };
    const double expected = 0x1.23456789abcdfp-900;
    double *x = malloc(N * sizeof *x), on_gpu = 0;
    uint64_t seed = 1;
    hard_fill(REDUX_F64, HARD_CANCELLING, &seed, x, N);
    x[N - 1] = expected;
    const struct sum_case c = {REDUX_F64, REDUX_MAP_NONE, 0, N, 1, (char *)x, NULL};
    redux_options options = case_options(&c, NULL);
    options.device = REDUX_DEVICE_GPU;
    tap_ok(cpu_gives(&c, &expected), "a million terms cancel, on the CPU");
    if (have_gpu)
        tap_ok(redux_reduce(REDUX_SUM, REDUX_F64, x, N, &on_gpu, &options) == REDUX_OK && on_gpu == expected,
               "a million host terms cancel, on the GPU");
    else
        tap_skip(NO_GPU, "a million host terms cancel, on the GPU");
    free(x);
}

int main(void)
{
    setenv("REDUX_VARIANT", redux_variant_name(0), 1); /* which exact sums must ignore */
    have_gpu = gpu_start();
    for (size_t i = 0; i < RDX_COUNT(knowns); i++)
        test_known(&knowns[i]);
    test_large_cancellation();
    test_many_terms();
    return tap_done();
}
