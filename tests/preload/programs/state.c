/* Prints what BLAS, GSL and a program's own routines give, raise and trap on, and what they do to errno: for
 * awkward data of several lengths, in each floating-point mode. Any order of the terms gives the digits that
 * are printed. */
#define _GNU_SOURCE
#include "state.h"

#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <gsl/gsl_statistics.h>
#include <gsl/gsl_vector.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum { LONG = 60006, FAULTS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW };

/* The elements alternate between the first two, except for one that is two thirds of the way along. */
static const struct data {
    const char *name;
    double wide[3];
    float single[3];
    double y;
} data[] = {{"whole", {1, 2, 3}, {1, 2, 3}, 1},
            {"zeros", {0, 0, 0}, {0, 0, 0}, 1},
            {"signed-zeros", {0.0, -0.0, -0.0}, {-0.0F, 0.0F, 0.0F}, 1},
            {"alternating", {0x1p1020, -0x1p1020, 0x1p1020}, {0x1p124F, -0x1p124F, 0x1p124F}, 1},
            {"overflowing", {0x1p1023, 0x1p1023, 0}, {0x1p127F, 0x1p127F, 0}, 2},
            {"large", {0x1p700, 0x1p700, 0x1p701}, {0x1p90F, 0x1p90F, 0x1p91F}, 1},
            {"small", {0x1p-700, 0x1p-700, 0x1p-699}, {0x1p-90F, 0x1p-90F, 0x1p-89F}, 1},
            {"underflowing", {0, 0, 0x1.00001p-1020}, {0, 0, 0x1.00001p-124F}, 0x1p-40},
            {"subnormal", {0x1p-1060, 0x1p-1060, 0x1p-1058}, {0x1p-146F, 0x1p-146F, 0x1p-144F}, 0x1p60},
            {"nan", {1, 2, NAN}, {1, 2, NAN}, 1},
            {"nan-first", {NAN, 1, 5}, {NAN, 1, 5}, 1},
            {"infinite", {1, 2, INFINITY}, {1, 2, INFINITY}, 0}};

static double x[2 * LONG], y[2 * LONG];
static float f[2 * LONG], g[2 * LONG];
static int n, inc = 1;

/* The last member says whether the inexact flag is shown, which a running mean raises in its own way. */
// clang-format off
#define ROUTINES                                                                                                  \
    X(sasum, sasum_(&n, f, &inc), 1) X(dasum, dasum_(&n, x, &inc), 1) X(scasum, scasum_(&n, f, &inc), 1)          \
    X(dzasum, dzasum_(&n, x, &inc), 1) X(sdot, sdot_(&n, f, &inc, g, &inc), 1) X(ddot, ddot_(&n, x, &inc, y, &inc), 1) \
    X(dsdot, dsdot_(&n, f, &inc, g, &inc), 1) X(sdsdot, sdsdot_(&n, &(float){0}, f, &inc, g, &inc), 1)                      \
    X(cdotu, cdotu_(&n, f, &inc, g, &inc), 1) X(zdotu, zdotu_(&n, x, &inc, y, &inc), 1)                           \
    X(cdotc, cdotc_(&n, f, &inc, g, &inc), 1) X(zdotc, zdotc_(&n, x, &inc, y, &inc), 1)                           \
    X(snrm2, snrm2_(&n, f, &inc), 1) X(dnrm2, dnrm2_(&n, x, &inc), 1) X(scnrm2, scnrm2_(&n, f, &inc), 1)          \
    X(dznrm2, dznrm2_(&n, x, &inc), 1) X(isamax, isamax_(&n, f, &inc), 1) X(idamax, idamax_(&n, x, &inc), 1)      \
    X(icamax, icamax_(&n, f, &inc), 1) X(izamax, izamax_(&n, x, &inc), 1)                                         \
    GSL(mean) GSL(variance) GSL(sd) GSL(min) GSL(max)                                                             \
    X(gsl_vector_sum, gsl_vector_sum(&(gsl_vector){.size = n, .stride = inc, .data = x}), 1)                                             \
    X(gsl_vector_float_sum, gsl_vector_float_sum(&(gsl_vector_float){.size = n, .stride = inc, .data = f}), 1)                                 \
    X(own_sum, own_sum(x, n), 1) X(own_dot, own_dot(f, g, n), 1) X(own_max, own_max(x, n), 1)                     \
    X(own_argmin, own_argmin(x, n), 1) X(own_mean, own_mean(f, n), 1) X(own_product, own_product(y, n > 5 ? 5 : n), 1)
#define GSL(name)                                                                                                 \
    X(gsl_stats_##name, gsl_stats_##name(x, inc, n), 0) X(gsl_stats_float_##name, gsl_stats_float_##name(f, inc, n), 0)

// clang-format on

#define X(name, call, exact)                                                                                 \
    static double complex call_##name(void)                                                                  \
    {                                                                                                        \
        return call;                                                                                         \
    }
ROUTINES
#undef X

static const struct routine {
    const char *name;
    double complex (*call)(void);
    int shows_rounding;
} routines[] = {
#define X(name, call, exact) {#name, call_##name, exact},
    ROUTINES};

enum mode { USUAL, RAISED, UPWARD, DOWNWARD, TRAPPING, FLUSHING, MODES };

static void enter(enum mode mode)
{
    fesetenv(FE_DFL_ENV);
    if (mode == RAISED)
        feraiseexcept(FE_OVERFLOW | FE_UNDERFLOW);
    if (mode == UPWARD || mode == DOWNWARD)
        fesetround(mode == UPWARD ? FE_UPWARD : FE_DOWNWARD);
    if (mode == TRAPPING)
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#ifdef __SSE2__
    if (mode == FLUSHING)
        _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

static sigjmp_buf trapped;

static void on_trap(int number, siginfo_t *about, void *context)
{
    (void)number, (void)context;
    siglongjmp(trapped, about->si_code);
}

static void show(const struct routine *r, const struct data *d, enum mode mode)
{
    printf("%s %s n=%d inc=%d mode=%d: ", r->name, d->name, n, inc, mode);
    const int trap = sigsetjmp(trapped, 1);
    if (trap) {
        printf("trap\n");
        return;
    }
    enter(mode);
    errno = EILSEQ;
    const double complex value = r->call();
    const int error = errno, rounding = fegetround(), traps = fegetexcept();
    const int flags = fetestexcept(FAULTS | (r->shows_rounding && d <= data + 2 ? FE_INEXACT : 0));
    enter(USUAL);
    for (int p = 0; p < 2; p++) {
        const double noise = !strstr(r->name, "_mean")
                                 ? 0
                                 : 1e-15 * fabs(strstr(r->name, "float") ? d->single[1] : d->wide[1]);
        const double given = p ? cimag(value) : creal(value),
                     part = r->shows_rounding || !(fabs(given) < noise) ? given : 0;
        printf("%.*g ", part == rint(part) && fabs(part) < 1e6 ? 7 : 2, isnan(part) ? NAN : part);
    }
    printf("flags=%#x errno=%d rounding=%d traps=%#x\n", flags, error, rounding, traps);
}

static void fill(const struct data *d)
{
    for (int i = 0; i < 2 * LONG; i++) {
        const int which = i == n * inc / 3 * 2 ? 2 : i / inc % 2;
        x[i] = d->wide[which], f[i] = d->single[which];
        y[i] = d->y, g[i] = (float)d->y;
    }
}

/* What directed rounding is for: the two results enclose the true one. */
static void show_bounds(void)
{
    for (int i = 0; i < n; i++)
        x[i] = i ? 0x1p-80 : 1, y[i] = 1;
    for (enum mode mode = UPWARD; mode <= DOWNWARD; mode++) {
        enter(mode);
        const double dot = ddot_(&n, x, &inc, y, &inc), sum = dasum_(&n, x, &inc), own = own_sum(x, n);
        enter(USUAL);
        printf("bounds n=%d mode=%d: %d %d %d\n", n, mode, dot > 1, sum > 1, own > 1);
    }
}

static void show_equal_values(void)
{
    for (int i = 0; i < n; i++)
        x[i] = 0.1, f[i] = 0.7F;
    enter(USUAL);
    const double mean = gsl_stats_mean(x, 1, n), single = gsl_stats_float_mean(f, 1, n);
    const int flags = n > 1 ? fetestexcept(FE_ALL_EXCEPT) : 0;
    printf("equal n=%d: %a %a flags=%#x %a\n", n, mean, single, flags, n > 1 ? gsl_stats_sd(x, 1, n) : 0);
}

/* The longest comes first, so that the call that starts the threads is among those that are watched. */
int main(void)
{
    static const int shapes[][2] = {{LONG, 1}, {1, 1}, {3, 1}, {6, 2}, {1002, 1}, {102, 3}};
    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    for (size_t s = 0; s < COUNT(shapes); s++) {
        n = shapes[s][0], inc = shapes[s][1];
        for (const struct data *d = data; d < data + COUNT(data); d++) {
            enter(USUAL);
            fill(d);
            for (enum mode mode = USUAL; mode < MODES; mode++)
                for (const struct routine *r = routines; r < routines + COUNT(routines); r++)
                    show(r, d, mode);
        }
        inc = 1;
        show_bounds();
        show_equal_values();
    }
    return 0;
}
