/* Exact sums in loops, against totals that are known beforehand. Prints what is wrong, and exits with 1. */
#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { N = 250000 };

static double x[N], y[N + 1];
static float f[N];
static int length, failures;

static unsigned mix(unsigned k)
{
    k *= 2654435761U;
    return (k ^ k >> 15) * 2246822519U >> 8;
}

static void expect(const char *what, double got, double want)
{
    if (isnan(want) ? isnan(got) : got == want && !signbit(got) == !signbit(want))
        return;
    printf("%s, %d terms: %a, not %a\n", what, length, got, want);
    failures++;
}

/* Leaves three terms among pairs that cancel, which span most of the exponents. The length is odd. */
static void bury(double a, double b, double c)
{
    const int pairs = (length - 3) / 2;
    for (int i = 0; i < pairs; i++) {
        x[1 + i] =
            ldexp(mix((unsigned)i) + 0.1, (int)(mix(~(unsigned)i) % (i % 4096 < 3000 ? 60 : 900)) - 450);
        x[length - 2 - i] = -x[1 + i];
    }
    x[0] = a, x[1 + pairs] = b, x[length - 1] = c;
}

static double plain(double s)
{
#pragma redux sum(s) exact
    for (int i = 0; i < length; i++)
        s += x[i];
    return s;
}

static double chosen(int wanted)
{
    double s = 0;
#pragma redux sum(s) exact if (wanted)
    for (int i = length - 1; i >= 0; i--)
        s = s - x[i];
    return -s;
}

/* With from == to - 1 the pointers overlap, and with total inside `to` so does the accumulator. */
static void doubled(double *to, const double *from, double *total)
{
#pragma redux sum(*total) exact
    for (int i = 0; i < length; i++) {
        to[i] = 2 * x[i] + 0 * from[i];
        *total += to[i];
    }
}

static double by_rows(int width)
{
    double s = 0;
    const int rows = (length + width - 1) / width;
    for (int i = length; i < rows * width; i++)
        x[i] = 0;
#pragma redux sum(s) exact
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < width; c++)
            s += x[r * width + c];
    return s;
}

static double ragged(void)
{
    double s = 0;
    long terms = 0;
#pragma redux sum(s, terms) exact in(x [0:N])
    for (int r = 0; r < 50; r++) {
        int i = r;
        while (i < length)
            s += x[i], terms++, i += 50;
    }
    expect("a count beside an exact sum", (double)terms, length);
    return s;
}

static void mixed(double want)
{
    double complex z = 0;
    double s = 0, top = -INFINITY, again = -INFINITY;
#pragma redux sum(z, s) max(top) exact
    for (int i = 0; i < length; i++) {
        z += x[i] - x[length - 1 - i] * I;
        s = i % 2 ? s + x[i] : 1e300 + s + x[i] - 1e300;
        top = fmax(top, x[i]);
    }
    for (int i = 0; i < length; i++)
        again = fmax(again, x[i]);
    expect("a real part", creal(z), want);
    expect("an imaginary part", cimag(z), -want);
    expect("several terms in one update", s, want);
    expect("a maximum beside exact sums", top, again);
}

static void every_shape(const char *what, double a, double b, double c, double want)
{
    bury(a, b, c);
    expect(what, plain(0), want);
    expect("if(1)", chosen(1), want);
    expect("if(0)", chosen(0), want);
    expect("short rows", by_rows(7), want);
    expect("long rows", by_rows(1500), want);
    expect("heavy rows", ragged(), want);
    mixed(want);
    bury(0, b, c);
    expect("a starting value", plain(a), want);
}

static void both(double *a, double *b)
{
#pragma redux sum(*a, b [0:1]) exact
    for (int i = 0; i < length; i++) {
        *a += 1;
        b[0] += 2;
    }
}

static void stores(void)
{
    double total = 0;
    bury(1, 0x1p-53, 0x1p-106);
    doubled(y, x, &total);
    expect("a loop that stores", total, 2 + 0x1p-51);
    expect("its last store", y[length - 1], 0x1p-105);
    total = 0;
    doubled(y + 1, y, &total);
    expect("overlapping pointers", total, 2 + 0x1p-51);
    y[length / 2] = 0;
    doubled(x, y, &y[length / 2]);
    expect("an accumulator that is read", y[length / 2], 2 + 0x1p-51);
    bury(1, 5, 7);
    doubled(y, x, &y[length - 1]);
    expect("an accumulator that is overwritten", y[length - 1], 28);
    total = 0;
    both(&total, &total);
    expect("two names for one accumulator", total, 3.0 * length);
}

static float narrow(float a, float b, float c)
{
    float s = 0;
    for (int i = 0; i < length; i++)
        f[i] = i % 2 ? 1e30F : -1e30F;
    f[0] = a, f[1] = b, f[length - 1] = c;
#pragma redux sum(s) exact
    for (int i = 0; i < length; i++)
        s += f[i];
    return s;
}

/* Each product is rounded, as in the source, and never fused: (1 + 2^-30)^2 loses its 2^-60. */
static void products(void)
{
    double s = 0;
    for (int i = 0; i < length; i++)
        x[i] = 1 + 0x1p-30;
#pragma redux sum(s) exact
    for (int i = 0; i < length; i++)
        s += x[i] * x[i] - 1;
    expect("rounded products", s, length * 0x1p-29);
}

static void special_values(void)
{
    for (int i = 0; i < length; i++)
        x[i] = -0.0;
    expect("all -0", plain(-0.0), -0.0);
    expect("-0 after +0", plain(0.0), 0.0);
    bury(1, -1, -0.0);
    expect("total cancellation", plain(-0.0), 0.0);
    bury(INFINITY, -DBL_MAX, -DBL_MAX);
    expect("an infinity", plain(0), INFINITY);
    expect("opposite infinities", plain(-INFINITY), NAN);
    bury(1, NAN, 1);
    expect("a NaN", plain(0), NAN);
    bury(DBL_MAX, 0x1p970, 0);
    expect("a total that overflows", plain(0), INFINITY);
    expect("a total that just fits", plain(-DBL_TRUE_MIN), DBL_MAX);
}

static void other_modes(void)
{
    fenv_t saved;
    bury(DBL_TRUE_MIN, DBL_MIN, -DBL_MIN);
    fegetenv(&saved);
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush to zero, and read subnormals as zero */
#endif
    const double tiny = plain(DBL_TRUE_MIN);
    const volatile float tiny32 = narrow(FLT_TRUE_MIN, FLT_TRUE_MIN, FLT_TRUE_MIN),
                         one = narrow(1, 0x1p-40F, 0);
    fesetenv(&saved);
    expect("subnormals under flush to zero", tiny, 2 * DBL_TRUE_MIN);
    expect("float subnormals under flush to zero", tiny32, 3 * FLT_TRUE_MIN);
    expect("a caller that rounds up", one, 1);
}

static void sections(void)
{
    double h[4] = {-0.0, 0, 0x1p-106, 1};
    float complex z[2][2] = {{0}};
    bury(1, 0x1p-53, 0);
#pragma redux sum(h [0:3], z [0:2] [1:1]) exact
    for (int i = 0; i < length; i++) {
        h[2] += x[i];
        h[1 + (i == 0)] -= i ? 0.1 : 0;
        z[i > 0][1] += (i == 1 ? 1 : 0x1p-30F) + (i % 2 ? 0x1p30F : -0x1p30F) * I;
    }
    expect("a cell without terms", h[0], -0.0);
    expect("tenths in one cell", h[1], -0.1 * (length - 1));
    expect("a cell with a starting value", h[2], 1 + 0x1p-52);
    expect("a cell past the section", h[3], 1);
    expect("a complex cell", crealf(z[1][1]), (float)(1 + (length - 2) * 0x1p-30));
    expect("its imaginary part", cimagf(z[1][1]), 0);
}

static void tenths(void)
{
    static int key[N];
    double h[2] = {0};
    length = N;
#pragma redux sum(h [0:2]) exact
    for (int i = 0; i < N; i++)
        h[key[i]] += 0.1;
    expect("tenths under one key", h[0], 25000);
}

int main(void)
{
    static const int lengths[] = {3, 31, 33, 1025, 5001, 200001};
    for (size_t t = 0; t < sizeof lengths / sizeof *lengths; t++) {
        length = lengths[t];
        every_shape("overflow on the way", 1e308, 1e308, -1e308, 1e308);
        every_shape("a tie that a tiny term breaks", 1, 0x1p-53, 0x1p-106, 1 + 0x1p-52);
        expect("a float tie", narrow(4194304, 4194304.5F, 0), 8388608);
        expect("a float that is rounded once", narrow(1, 0x1p-24F, 0x1p-80F), 1 + 0x1p-23);
        stores();
        products();
        special_values();
        other_modes();
        sections();
    }
    tenths();
    length = 0;
    expect("no terms", plain(-0.0), -0.0);
    return failures != 0;
}
