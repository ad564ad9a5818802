/* Known answers, empty inputs and refused arguments of redux_reduce, on the CPU and on the GPU. */
#include "config.h"

#include "gpu.h"
#include "redux.h"
#include "tap.h"

#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define EXPECT(name, op, type, x, want_type, ...)                                                            \
    expect(name, op, type, 0, x, COUNT(x), (want_type[]){__VA_ARGS__}, sizeof((want_type[]){__VA_ARGS__}))

static bool have_gpu;

static bool gives(redux_device device, redux_op op, redux_type type, unsigned flags, const void *x, size_t n,
                  const void *want, size_t size)
{
    redux_options options = REDUX_OPTIONS_INIT;
    char got[16];
    options.device = device;
    options.flags = flags;
    return redux_reduce(op, type, x, n, got, &options) == REDUX_OK && memcmp(got, want, size) == 0;
}

static void expect(const char *name, redux_op op, redux_type type, unsigned flags, const void *x, size_t n,
                   const void *want, size_t size)
{
    tap_ok(gives(REDUX_DEVICE_CPU, op, type, flags, x, n, want, size), "%s, on the CPU", name);
    if (have_gpu)
        tap_ok(gives(REDUX_DEVICE_GPU, op, type, flags, x, n, want, size), "%s, on the GPU", name);
    else
        tap_skip(NO_GPU, "%s, on the GPU", name);
}

static void known_answers(void)
{
    const float infinities[] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY,
                                INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    const double negatives[] = {-3, -2}, zeros[] = {0.0, -0.0}, with_nan[] = {1, NAN, 3, NAN},
                 huge[] = {3e200, 4e200};
    const double tiny[] = {0x3p-1070, 0x4p-1070}, offset[] = {1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16};
    const int32_t ties[] = {2, 3, 0, 3, 3}, large[] = {1 << 30, 1 << 30, 1 << 30, 1 << 30};
    const uint16_t halves[] = {0x77d0, 0x77d0, 0x77d0, 0x77d0, 0xf7d0, 0xf7d0, 0xf7d0, 0xf7d0};
    EXPECT("min of ten +inf is +inf", REDUX_MIN, REDUX_F32, infinities, float, INFINITY);
    EXPECT("argmin of ten +inf is 0", REDUX_ARGMIN, REDUX_F32, infinities, int64_t, 0);
    EXPECT("max of {-3, -2} is -2", REDUX_MAX, REDUX_F64, negatives, double, -2);
    EXPECT("argmax of {2, 3, 0, 3, 3} is 1", REDUX_ARGMAX, REDUX_I32, ties, int64_t, 1);
    EXPECT("four int32 of 2^30 sum to 4294967296", REDUX_SUM, REDUX_I32, large, int64_t, 4294967296);
    EXPECT("-0 is below +0", REDUX_MINMAX, REDUX_F64, zeros, double, -0.0, 0.0);
    EXPECT("max propagates NaN", REDUX_MAX, REDUX_F64, with_nan, double, NAN);
    EXPECT("argmin finds the first NaN", REDUX_ARGMIN, REDUX_F64, with_nan, int64_t, 1);
    EXPECT("f16: four of 32000 and four of -32000 sum to 0", REDUX_SUM, REDUX_F16, halves, float, 0);
    EXPECT("a norm does not underflow", REDUX_NORM, REDUX_F64, tiny, double, 0x5p-1070);
    EXPECT("a variance survives a large mean", REDUX_MEANVAR, REDUX_F64, offset, double, 1e9 + 10, 22.5);
    expect("a mean skips NaN", REDUX_SUM, REDUX_F64, REDUX_SKIP_NAN | REDUX_MEAN, with_nan, 4, &(double){2},
           sizeof(double));
    double norm = 0;
    tap_ok(redux_reduce(REDUX_NORM, REDUX_F64, huge, 2, &norm, NULL) == REDUX_OK &&
               fabs(norm / 5e200 - 1) < 2 * DBL_EPSILON,
           "a norm does not overflow");
}

static void long_answers(void)
{
    static float factors[1024], wild[4096];
    for (size_t i = 0; i < COUNT(wild); i++) {
        factors[i % 1024] = i % 2 ? 0.5F : 2;
        wild[i] = i % 2 ? 0x1p-100F : 0x1p100F;
    }
    EXPECT("1024 alternating 2 and 0.5 make 1", REDUX_PROD, REDUX_F32, factors, float, 1);
    EXPECT("so do factors that would overflow within a lane", REDUX_PROD, REDUX_F32, wild, float, 1);

    /* Several pieces on their way to the GPU, with the answer in the last. */
    const size_t n = (5 << 20) + 3;
    int32_t *x = calloc(n, sizeof *x);
    if (!x)
        abort();
    x[7] = 1;
    x[n - 2] = x[n - 1] = 2;
    expect("a position far into host memory", REDUX_ARGMAX, REDUX_I32, 0, x, n, &(int64_t){(int64_t)n - 2},
           sizeof(int64_t));
    expect("a sum of a long host array", REDUX_SUM, REDUX_I32, 0, x, n, &(int64_t){5}, sizeof(int64_t));
    free(x);
}

static void empty_inputs(void)
{
    expect("an empty sum is +0", REDUX_SUM, REDUX_F64, 0, NULL, 0, &(double){0}, sizeof(double));
    expect("an empty product is 1", REDUX_PROD, REDUX_F32, 0, NULL, 0, &(float){1}, sizeof(float));
    expect("an empty min is +inf", REDUX_MIN, REDUX_F64, 0, NULL, 0, &(double){INFINITY}, sizeof(double));
    expect("an empty int8 min and max are 127 and -128", REDUX_MINMAX, REDUX_I8, 0, NULL, 0,
           (int8_t[]){127, -128}, 2);
    expect("an empty bitand is all ones", REDUX_BITAND, REDUX_U16, 0, NULL, 0, &(uint16_t){0xffff}, 2);
    expect("an empty and is true", REDUX_AND, REDUX_F32, 0, NULL, 0, &(int32_t){1}, 4);

    redux_options options = REDUX_OPTIONS_INIT;
    int64_t position = 0;
    options.empty = &(int64_t){-7};
    tap_ok(redux_reduce(REDUX_ARGMIN, REDUX_F32, NULL, 0, &position, &options) == REDUX_OK && position == -7,
           "options.empty stands in for a missing result");
}

static void refused(const char *name, redux_status want, const char *word, redux_op op, redux_type type,
                    const void *x, size_t n, redux_options options)
{
    uint64_t result[2] = {42, 42};
    const redux_status status = redux_reduce(op, type, x, n, result, &options);
    if (!tap_ok(status == want && strstr(redux_last_error(), word) && result[0] == 42 && result[1] == 42,
                "%s is refused", name))
        tap_note("%s: %s", redux_status_string(status), redux_last_error());
}

static void refusals(void)
{
#define WITH(...) ((redux_options){.size = sizeof(redux_options), __VA_ARGS__})
    const redux_options plain = REDUX_OPTIONS_INIT;
    const double x[] = {NAN, NAN};
    refused("an empty argmin", REDUX_ERROR_EMPTY, "argmin", REDUX_ARGMIN, REDUX_F64, x, 0, plain);
    refused("an empty mean", REDUX_ERROR_EMPTY, "mean", REDUX_SUM, REDUX_F64, x, 0,
            WITH(.flags = REDUX_MEAN));
    refused("an argmax of skipped terms", REDUX_ERROR_EMPTY, "argmax", REDUX_ARGMAX, REDUX_F64, x, 2,
            WITH(.flags = REDUX_SKIP_NAN));
    refused("a NULL array", REDUX_ERROR_ARGUMENT, "NULL", REDUX_SUM, REDUX_F64, NULL, 2, plain);
    refused("a missing second array", REDUX_ERROR_ARGUMENT, "options.y", REDUX_SUM, REDUX_F64, x, 2,
            WITH(.map = REDUX_MAP_DOT));
    refused("an unknown operator", REDUX_ERROR_ARGUMENT, "operator", (redux_op)99, REDUX_F64, x, 2, plain);
    refused("an unknown type", REDUX_ERROR_ARGUMENT, "type", REDUX_SUM, (redux_type)-1, x, 2, plain);
    refused("an unknown flag", REDUX_ERROR_ARGUMENT, "flags", REDUX_SUM, REDUX_F64, x, 2,
            WITH(.flags = 1U << 30));
    refused("a negative count", REDUX_ERROR_ARGUMENT, "fit", REDUX_SUM, REDUX_F64, x, (size_t)-1, plain);
    refused("an impossible stride", REDUX_ERROR_ARGUMENT, "stride", REDUX_SUM, REDUX_F64, x, 2,
            WITH(.stride = PTRDIFF_MAX / 4));
    refused("options without a size", REDUX_ERROR_ARGUMENT, "REDUX_OPTIONS_INIT", REDUX_SUM, REDUX_F64, x, 2,
            (redux_options){0});
    refused("a block of 48", REDUX_ERROR_ARGUMENT, "block", REDUX_SUM, REDUX_F64, x, 2, WITH(.block = 48));
    refused("bitand of floats", REDUX_ERROR_UNSUPPORTED, "bitand.f64", REDUX_BITAND, REDUX_F64, x, 2, plain);
    refused("min of complex numbers", REDUX_ERROR_UNSUPPORTED, "min.c64", REDUX_MIN, REDUX_C64, x, 1, plain);
    refused("the mean of a product", REDUX_ERROR_UNSUPPORTED, "REDUX_MEAN", REDUX_PROD, REDUX_F64, x, 2,
            WITH(.flags = REDUX_MEAN));
    if (have_gpu)
        refused("an asynchronous call on host memory", REDUX_ERROR_ARGUMENT, "host memory", REDUX_SUM,
                REDUX_F64, x, 2, WITH(.flags = REDUX_ASYNC));
    else
        refused("a forced GPU that is not there", REDUX_ERROR_NO_GPU, "", REDUX_SUM, REDUX_F64, x, 2,
                WITH(.device = REDUX_DEVICE_GPU));
    tap_ok(redux_reduce(REDUX_SUM, REDUX_F64, x, 2, NULL, NULL) == REDUX_ERROR_ARGUMENT,
           "a NULL result is refused");
}

static void later_options(void)
{
    struct {
        redux_options known;
        size_t added;
    } later = {{.size = sizeof later}, 0};
    double sum = 0;
    tap_ok(redux_reduce(REDUX_SUM, REDUX_F64, &(double){2}, 1, &sum, &later.known) == REDUX_OK && sum == 2,
           "a later release's options are accepted while their additions are unused");
    later.added = 1;
    tap_ok(redux_reduce(REDUX_SUM, REDUX_F64, &sum, 1, &sum, &later.known) == REDUX_ERROR_UNSUPPORTED,
           "and refused once they are used");
}

static jmp_buf escape;
static char handled[256];

static void handler(const char *where, redux_status status, const char *cause)
{
    (void)cause;
    strncpy(handled, where, sizeof handled - 1);
    longjmp(escape, (int)status);
}

static void one_liners(void)
{
    const unsigned char bytes[] = {200, 100, 255};
    const float reals[] = {1.5F, -2, 4};
    const double complex z[] = {1 + 2 * I, 3 - I};
    tap_ok(redux_sum(bytes, 3) == 555 && redux_max(bytes, 3) == 255 &&
               redux_bitxor(bytes, 3) == (200 ^ 100 ^ 255) && redux_prod(reals, 3) == -12 &&
               redux_argmin(reals, 3) == 1 && redux_and(reals, 3) && redux_sum(z, 2) == 4 + I,
           "the one-liners take their types from the array");
    redux_set_handler(handler);
    if (setjmp(escape) == 0)
        (void)redux_argmin(reals, 0);
    tap_ok(strstr(handled, "values.c:") && redux_set_handler(NULL) == handler,
           "a one-liner that fails calls the handler with its place");
}

static void floating_point_modes(void)
{
    static double x[1 << 18];
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = i % 2 ? 0x1p-1074 : 0;
    const double inexact[] = {1, 0x1p-60};
    fesetround(FE_UPWARD);
    const double rounded = redux_sum(inexact, 2);
    tap_ok(fegetround() == FE_UPWARD && rounded == 1, "the caller's rounding mode is ignored, and kept");
    fesetround(FE_TONEAREST);
#ifdef __SSE2__
    const unsigned saved = _mm_getcsr(), flush = 0x8040;
    _mm_setcsr(saved | flush);
    const double sum = redux_sum(x, COUNT(x));
    const bool kept = (_mm_getcsr() & flush) == flush;
    _mm_setcsr(saved);
    tap_ok(kept && sum == 0x1p-1057, "so is flush-to-zero, in the workers too");
#endif
}

int main(void)
{
    have_gpu = gpu_start();
    floating_point_modes();
    known_answers();
    long_answers();
    empty_inputs();
    refusals();
    later_options();
    one_liners();
    return tap_done();
}
