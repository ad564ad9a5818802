/* redux's libm against MPFR. A result must be one of the two numbers around the true value, and the true
 * value itself if that is representable. Its errors must be the C library's, and its bits the same for each
 * instruction set.
 *
 * accuracy [COUNT [NAME...]] takes COUNT arguments for each function; "all" also takes every float. */
#include "config.h"

#include "arguments.h"
#include "base/isa.h"
#include "tap.h"

#define REDUX_WRITTEN_FOR REDUX_LOOP_VERSION
#include "redux/libm.h"

#include <errno.h>
#include <fenv.h>
#include <stdlib.h>

#ifdef HAVE_MPFR

#include <mpfr.h>

struct function {
    const char *name;
    bool is_float;
    int count;
    double (*own)(double, double), (*system)(double, double), (*wide)(double, double);
    void (*oracle)(mpfr_t, mpfr_t, mpfr_t, mpfr_rnd_t);
};

#define CAST_1(type) (type) x
#define CAST_2(type) (type) x, (type)y
#define NUMBERS_1 x
#define NUMBERS_2 x, y
#define VERSIONS(type, name, count)                                                                          \
    static double own_##name(double x, double y)                                                             \
    {                                                                                                        \
        return (void)y, redux_call_##name((unsigned[4]){0, REDUX_LIBM_SCALAR}, CAST_##count(type));          \
    }                                                                                                        \
    static double system_##name(double x, double y)                                                          \
    {                                                                                                        \
        return (void)y, name(CAST_##count(type));                                                            \
    }
#define DEFINE(name, count, traits)                                                                          \
    VERSIONS(double, name, count)                                                                            \
    VERSIONS(float, name##f, count)                                                                          \
    static void oracle_##name(mpfr_t result, mpfr_t x, mpfr_t y, mpfr_rnd_t direction)                       \
    {                                                                                                        \
        (void)y, mpfr_##name(result, NUMBERS_##count, direction);                                            \
    }
REDUX_LIBM_FUNCTIONS(DEFINE)

#define ROWS(name, count, traits)                                                                            \
    {#name, false, count, own_##name, system_##name, system_##name, oracle_##name},                          \
        {#name "f", true, count, own_##name##f, system_##name##f, system_##name, oracle_##name},
static const struct function functions[] = {REDUX_LIBM_FUNCTIONS(ROWS)};

struct tally {
    const struct function *f;
    double worst, worst_x, worst_y; /* in ulps */
    uint64_t wrong;
};

static bool same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void fail(struct tally *t, const char *what, double x, double y)
{
    if (t->wrong++ < 3)
        tap_note("%s(%a, %a) = %a: %s", t->f->name, x, y, t->f->own(x, y), what);
}

static void note_error(struct tally *t, double ulps, double x, double y)
{
    if (ulps > t->worst)
        *t = (struct tally){t->f, ulps, x, y, t->wrong};
}

static double rounded(const struct function *f, mpfr_t value, mpfr_rnd_t direction)
{
    return f->is_float ? mpfr_get_flt(value, direction) : mpfr_get_d(value, direction);
}

/* MPFR rounds away from zero to a hundred bits, so a value just beyond a `real` is not taken for that. One
 * just short of it is told by rounding the other way. */
static void check_value(struct tally *t, double x, double y)
{
    const struct function *f = t->f;
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    MPFR_DECL_INIT(value, 100);
    const double got = f->own(x, y);
    mpfr_set_d(a, x, MPFR_RNDN);
    mpfr_set_d(b, y, MPFR_RNDN);
    f->oracle(value, a, b, MPFR_RNDA);
    const double outer = rounded(f, value, MPFR_RNDA);
    double inner = rounded(f, value, MPFR_RNDZ);
    if (!same(got, outer) && inner == outer) {
        f->oracle(value, a, b, MPFR_RNDZ);
        inner = rounded(f, value, MPFR_RNDZ);
    }
    if (!same(got, inner) && !same(got, outer))
        fail(t, "not next to the true value", x, y);
    if (isfinite(outer) && inner != outer && isfinite(got)) {
        mpfr_sub_d(value, value, got, MPFR_RNDN);
        mpfr_div_d(value, value, outer - inner, MPFR_RNDN);
        note_error(t, fabs(mpfr_get_d(value, MPFR_RNDN)), x, y);
    }
}

struct outcome {
    double value;
    int error, flags;
};

static struct outcome outcome_of(double (*volatile function)(double, double), double x, double y)
{
    feclearexcept(FE_ALL_EXCEPT);
    errno = 0;
    const double value = function(x, y);
    return (struct outcome){value, errno, fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)};
}

/* A program that tests the flags gets its loop run as written once any is raised, so none may be missing. C
 * leaves it open whether a subnormal result sets errno. */
static void check_errors(struct tally *t, double x, double y)
{
    const struct outcome got = outcome_of(t->f->own, x, y), wanted = outcome_of(t->f->system, x, y);
    const bool is_tiny = fabs(got.value) < (t->f->is_float ? FLT_MIN : DBL_MIN);
    if (got.error != wanted.error && !(is_tiny && (got.value != 0 || wanted.value != 0)))
        fail(t, "not the C library's errno", x, y);
    if (wanted.flags & ~got.flags || (got.flags & ~wanted.flags && isfinite(x) && isfinite(y)))
        fail(t, "not the C library's flags", x, y);
}

static void check_instruction_sets(struct tally *t, double x, double y)
{
    double (*volatile own)(double, double) = t->f->own;
    const double wanted = own(x, y);
    for (int isa = 0; isa < RDX_ISAS; isa++)
        if (rdx_cpu_force_isa((enum rdx_isa)isa) && !same(own(x, y), wanted))
            fail(t, "differs between instruction sets", x, y);
}

/* The C library's function for doubles settles all but the few that are very close to a float. */
static void check_every_float(struct tally *t)
{
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits++) {
        const double x = any_bits(bits, true), got = t->f->own(x, 0), wide = t->f->wide(x, 0);
        if (same(got, (float)wide))
            continue;
        const double other = nextafterf((float)got, wide > got ? INFINITY : -INFINITY);
        const double ulps = (wide - got) / (other - got);
        if (ulps < 0.99)
            note_error(t, ulps, x, 0);
        else
            check_value(t, x, 0);
    }
}

static bool is_chosen(const struct function *f, char **names)
{
    bool chosen = !*names;
    for (; *names; names++)
        chosen |= strcmp(*names, f->name) == 0;
    return chosen;
}

/* Every power, logarithm and root of small numbers, many of which are exact. */
static void check_small_numbers(struct tally *t)
{
    for (int base = -2; base <= 12; base++)
        for (int exponent = -6; exponent <= 24; exponent++) {
            const double power = pow(base, exponent);
            check_value(t, t->f->count == 2 ? base : t->f->is_float ? (float)power : power, exponent);
        }
}

int main(int argc, char **argv)
{
    const bool takes_all = argc > 1 && strcmp(argv[1], "all") == 0;
    const uint64_t count = takes_all ? 10000000 : argc > 1 ? strtoull(argv[1], NULL, 10) : 10000;
    for (const struct function *f = functions; f < functions + sizeof functions / sizeof *functions; f++) {
        struct tally t = {.f = f};
        if (!is_chosen(f, argv + (argc > 1 ? 2 : 1)))
            continue;
        for (uint64_t k = 0; k < SPECIAL_PAIRS + count; k++) {
            double x, y;
            arguments_at(k, f->is_float, &x, &y);
            check_value(&t, x, f->count == 2 ? y : 0);
            check_errors(&t, x, f->count == 2 ? y : 0);
            check_instruction_sets(&t, x, y);
        }
        check_small_numbers(&t);
        if (takes_all && f->is_float && f->count == 1)
            check_every_float(&t);
        tap_ok(!t.wrong, "%s is within %.3f ulp, at %a, %a", f->name, t.worst, t.worst_x, t.worst_y);
    }
    return tap_done();
}

#else

int main(void)
{
    tap_skip("no MPFR", "the accuracy of redux's libm");
    return tap_done();
}

#endif
