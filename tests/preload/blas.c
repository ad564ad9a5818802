/* The drop-in's BLAS routines, by every name, against a model of Netlib's loops and against known values. */
#include "config.h"

#include "gpu.h"
#include "tap.h"

#include <complex.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind { ASUM, SUM, NRM2, AMAX, DOT, DOTC, DSDOT, SDSDOT };

static const struct routine {
    const char *name;
    enum kind kind;
    char precision;
} routines[] = {{"sasum", ASUM, 's'},  {"dasum", ASUM, 'd'},  {"scasum", ASUM, 'c'}, {"dzasum", ASUM, 'z'},
                {"ssum", SUM, 's'},    {"dsum", SUM, 'd'},    {"scsum", SUM, 'c'},   {"dzsum", SUM, 'z'},
                {"snrm2", NRM2, 's'},  {"dnrm2", NRM2, 'd'},  {"scnrm2", NRM2, 'c'}, {"dznrm2", NRM2, 'z'},
                {"isamax", AMAX, 's'}, {"idamax", AMAX, 'd'}, {"icamax", AMAX, 'c'}, {"izamax", AMAX, 'z'},
                {"sdot", DOT, 's'},    {"ddot", DOT, 'd'},    {"cdotu", DOT, 'c'},   {"zdotu", DOT, 'z'},
                {"cdotc", DOTC, 'c'},  {"zdotc", DOTC, 'z'},  {"dsdot", DSDOT, 's'}, {"sdsdot", SDSDOT, 's'}};

static const struct spelling {
    const char *prefix, *suffix;
    bool fortran, ilp64;
} spellings[] = {{"", "_", true, false},
                 {"", "_64_", true, true},
                 {"scipy_", "_", true, false},
                 {"scipy_", "_64_", true, true},
                 {"cblas_", "", false, false},
                 {"cblas_", "64_", false, true},
                 {"scipy_cblas_", "", false, false},
                 {"scipy_cblas_", "64_", false, true}};

struct arguments {
    int64_t n, incx, incy;
    const void *x, *y;
};

enum { PARTS = 1 << 18 };
static const float offset = 0.5F;
/* Small whole numbers, whose sums are exact in any order. */
static float singles[2 * PARTS];
static double doubles[2 * PARTS];
static void *shim;

static bool is_single(const struct routine *r)
{
    return r->precision == 's' || r->precision == 'c';
}

static bool is_complex(const struct routine *r)
{
    return r->precision == 'c' || r->precision == 'z';
}

static double complex element(const struct routine *r, const double *x, int64_t i, int64_t n, int64_t inc)
{
    const int64_t at = (inc < 0 ? i + 1 - n : i) * inc;
    return is_complex(r) ? x[2 * at] + x[2 * at + 1] * I : x[at];
}

static double complex model(const struct routine *r, struct arguments a)
{
    double complex total = 0;
    double greatest = -1;
    for (int64_t i = 0; i < a.n && (a.incx > 0 || r->kind == NRM2 || r->kind >= DOT); i++) {
        const double complex x = element(r, doubles, i, a.n, a.incx),
                             y = element(r, doubles + PARTS, i, a.n, a.incy);
        const double size = fabs(creal(x)) + fabs(cimag(x));
        switch (r->kind) {
        case ASUM: total += size; break;
        case SUM: total += creal(x) + cimag(x); break;
        case NRM2: total += conj(x) * x; break;
        case AMAX: total = size > greatest ? (double)i + 1 : total; break;
        default: total += (r->kind == DOTC ? conj(x) : x) * y;
        }
        greatest = fmax(greatest, size);
    }
    if (r->kind == NRM2)
        return is_single(r) ? (float)sqrt(creal(total)) : sqrt(creal(total));
    return r->kind == SDSDOT ? total + offset : total;
}

/* A 32-bit integer comes with rubbish above it, whether in memory or in a register. */
static uintptr_t integer(const struct spelling *s, int64_t *value)
{
    if (!s->ilp64)
        *value = (uint32_t)*value | INT64_C(0x5a5a5a5a) << 32;
    return s->fortran ? (uintptr_t)value : (uintptr_t)*value;
}

#define WORDS uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t
#define CALL(type, ...) ((type(*)(WORDS))function)(__VA_ARGS__)
#define USUAL(type, last) CALL(type, n, x, incx, y, incy, (uintptr_t)(last))

/* A position is returned counting from 1. */
static double complex call(const struct routine *r, const struct spelling *s, struct arguments a)
{
    char name[64];
    const bool stores = is_complex(r) && r->kind >= DOT && !s->fortran, none = a.n <= 0 || a.incx <= 0;
    snprintf(name, sizeof name, "%s%s%s%s", s->prefix, r->name, stores ? "_sub" : "", s->suffix);
    void *function = dlsym(shim, name);
    const uintptr_t n = integer(s, &a.n), incx = integer(s, &a.incx), incy = integer(s, &a.incy);
    const uintptr_t x = (uintptr_t)a.x, y = (uintptr_t)a.y;
    float complex c = NAN;
    double complex z = NAN;
    if (stores) {
        USUAL(void, is_single(r) ? (void *)&c : (void *)&z);
        return is_single(r) ? c : z;
    }
    if (r->kind == SDSDOT)
        return s->fortran ? CALL(float, n, (uintptr_t)&offset, x, incx, y, incy)
                          : ((float (*)(uintptr_t, float, uintptr_t, uintptr_t, uintptr_t,
                                        uintptr_t))function)(n, offset, x, incx, y, incy);
    if (r->kind == AMAX)
        return (double)(USUAL(size_t, 0) + (!s->fortran && !none));
    if (is_complex(r) && r->kind >= DOT)
        return is_single(r) ? USUAL(float complex, 0) : USUAL(double complex, 0);
    return is_single(r) && r->kind != DSDOT ? USUAL(float, 0) : USUAL(double, 0);
}

/* `data` is a copy of the array of the routine's precision. */
static bool follows_model(const struct routine *r, const struct spelling *s, const char *data,
                          int64_t longest)
{
    const int64_t sizes[] = {-1, 0, 1, 5, 33, longest},
                  increments[][2] = {{1, 1}, {2, -3}, {-2, 1}, {-1, -1}, {0, 2}, {1, 0}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (size_t j = 0; j < sizeof increments / sizeof *increments; j++) {
            const struct arguments a = {sizes[i], increments[j][0], increments[j][1], data,
                                        data + (is_single(r) ? sizeof singles : sizeof doubles) / 2};
            const double complex got = call(r, s, a), want = model(r, a);
            if (got != want) {
                tap_note("%s%s%s n=%d incx=%d: %g, not %g", s->prefix, r->name, s->suffix, (int)a.n,
                         (int)a.incx, creal(got), creal(want));
                return false;
            }
        }
    }
    return true;
}

static double of(const char *name, int64_t n, const void *x)
{
    const struct routine *r = routines;
    while (strcmp(r->name, name) != 0)
        r++;
    return creal(call(r, spellings, (struct arguments){n, 1, 1, x, x}));
}

static void known_values(void)
{
    tap_ok(of("idamax", 5, (double[]){8, -7, 9, 5, 9}) == 3, "idamax takes the first of a tie");
    tap_ok(fabs(of("dnrm2", 2, (double[]){3e200, 4e200}) / 5e200 - 1) < 3e-16, "dnrm2 does not overflow");
    tap_ok(fabs(of("dnrm2", 2, (double[]){3e-200, 4e-200}) / 5e-200 - 1) < 3e-16, "dnrm2 does not underflow");
    tap_ok(of("dnrm2", 2, (double[]){0, -INFINITY}) == INFINITY, "dnrm2 of an infinity is +inf");
    tap_ok(isnan(of("dnrm2", 2, (double[]){INFINITY, NAN})), "dnrm2 of a NaN is NaN");
    tap_ok(of("idamax", 4, (double[]){1, INFINITY, NAN, NAN}) == 2 &&
               of("idamax", 3, (double[]){1, NAN, 5}) == 3 && of("isamax", 2, (float[]){NAN, 7}) == 1,
           "i?amax passes over a NaN, unless it is the first element");
    tap_ok(of("dsdot", 1, (float[]){4097}) == 4097.0 * 4097, "dsdot multiplies in double");
    tap_ok(!signbit(of("dsum", 1, (double[]){-0.0})), "a sum starts from +0");
}

static bool same_at_every_alignment(uint64_t seed)
{
    enum { N = 5000 };
    double first = 0;
    for (int shift = 0; shift < 16; shift++) {
        uint64_t state = seed;
        for (int i = 0; i < N; i++)
            doubles[shift + i] = (double)(int64_t)tap_random(&state) / 3;
        first = shift ? first : of("dasum", N, doubles);
        if (of("dasum", N, doubles + shift) != first)
            return false;
    }
    return true;
}

static double statistic(const char *name, const double *x)
{
    return ((double (*)(const double *, size_t, size_t))dlsym(shim, name))(x, 1, 3);
}

static void on_device(void)
{
    if (!gpu_start()) {
        tap_skip(NO_GPU, "device pointers");
        return;
    }
    const char *copies[] = {gpu_copy(doubles, sizeof doubles), gpu_copy(singles, sizeof singles)};
    for (const struct routine *r = routines; r < routines + sizeof routines / sizeof *r; r++)
        tap_ok(follows_model(r, spellings, copies[is_single(r)], 2500), "%s takes device pointers", r->name);
    const double *x = gpu_copy((double[]){1e308, 1e308, 1e308, 2, 4, 6}, 6 * sizeof *x);
    tap_ok(fabs(statistic("gsl_stats_mean", x) / 1e308 - 1) < 3e-16 && statistic("gsl_stats_sd", x + 3) == 2,
           "so do GSL's routines, even when a sum overflows");
    tap_ok(of("idamax", 3, gpu_copy((double[]){1, NAN, 5}, 3 * sizeof *x)) == 3 &&
               of("idamax", 3, gpu_copy((double[]){NAN, 1, 5}, 3 * sizeof *x)) == 1,
           "i?amax treats a NaN alike there");
}

int main(void)
{
    char path[4096];
    const char *build = getenv("top_builddir");
    uint64_t seed = 1;
    snprintf(path, sizeof path, "%s/.libs/libredux-preload.so", build ? build : ".");
    if (!tap_ok((shim = dlopen(path, RTLD_NOW)) != NULL, "the drop-in loads"))
        return tap_done();
    for (size_t i = 0; i < 2 * PARTS; i++)
        doubles[i] = singles[i] = (float)(tap_random(&seed) % 19) - 9;
    for (const struct routine *r = routines; r < routines + sizeof routines / sizeof *r; r++) {
        bool passed = true;
        for (size_t s = 0; s < sizeof spellings / sizeof *spellings; s++)
            passed &= follows_model(r, &spellings[s], is_single(r) ? (char *)singles : (char *)doubles,
                                    s ? 1100 : 40000);
        tap_ok(passed, "%s follows the reference, in every spelling", r->name);
    }
    known_values();
    on_device();
    tap_ok(same_at_every_alignment(seed), "dasum has the same bits at every alignment");
    return tap_done();
}
