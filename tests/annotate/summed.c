/* Sections of floating sums must have the bits of redux_reduce_keys on the CPU, whatever the shape of the
 * loop. Prints what is wrong, and exits with 1. */
#include <complex.h>
#include <math.h>
#include <redux.h>
#include <stdio.h>
#include <string.h>

enum { N = 48000, MANY = 20000, MOST = 40001 };

/* After the terms come the starting values, each under its own key. */
static double x[N + MOST], moved[N], h[MOST], want[MOST];
static float f[N + MOST], g[MOST], want_g[MOST];
static double complex z[MOST];
static int key[N + MOST], n, bins, failures;
static const char *data;

static unsigned mix(unsigned k)
{
    k *= 2654435761U;
    return (k ^ k >> 15) * 2246822519U >> 8;
}

static void sum_by_key(redux_type type, const void *terms, void *results)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.device = REDUX_DEVICE_CPU;
    redux_require(redux_reduce_keys(REDUX_SUM, type, terms, REDUX_I32, key, (size_t)n + (size_t)bins, results,
                                    (size_t)bins, &options),
                  "keys");
}

static void restart(void)
{
    memcpy(h, x + n, (size_t)bins * sizeof *h);
    memcpy(g, f + n, (size_t)bins * sizeof *g);
}

static void fill(int span, int used)
{
    for (unsigned i = 0; i < (unsigned)(n + bins); i++) {
        const double size = (mix(i) - 7e6) / 3e6;
        const int exponent = (int)(mix(~i) % (unsigned)span) - span / 2;
        key[i] = i < (unsigned)n ? bins - 1 - (int)(mix(3 * i + 1) % (unsigned)used) : (int)i - n;
        x[i] = ldexp(size, exponent);
        f[i] = (float)ldexp(size, exponent / 8);
    }
    sum_by_key(REDUX_F64, x, want);
    sum_by_key(REDUX_F32, f, want_g);
    restart();
}

static void expect(const char *what, const void *got, const void *wanted, size_t size)
{
    if (memcmp(got, wanted, (size_t)bins * size) != 0) {
        printf("%s: %d %s terms in %d bins\n", what, n, data, bins);
        failures++;
    }
}

static void expect_h(const char *what)
{
    expect(what, h, want, sizeof *h);
    restart();
}

static void plain(void)
{
#pragma redux sum(h [0:bins], g [0:bins])
    for (int i = 0; i < n; i++) {
        h[key[i]] += x[i];
        g[key[i]] = g[key[i]] + f[i];
    }
    expect("floats", g, want_g, sizeof *g);
    expect_h("doubles");
}

static void by_cases(void)
{
    long odd = 0;
#pragma redux sum(h [0:bins], odd)
    for (int i = 0; i < n; i++)
        if (key[i] % 2)
            h[key[i]] += x[i], odd++;
        else
            h[key[i]] -= -x[i];
    expect_h("two updates");
}

static void by_rows(int width)
{
#pragma redux sum(h [0:bins])
    for (int r = 0; r < n / width; r++)
        for (int c = 0; c < width; c++)
            h[key[r * width + c]] += x[r * width + c];
    expect_h("a nest");
}

static void ragged(void)
{
#pragma redux sum(h [0:bins]) in(x [0:n], key [0:n])
    for (int r = 0; r < 40; r++) {
        int i = r;
        while (i < n)
            h[key[i]] += x[i], i += 40;
    }
    expect_h("heavy rows");
}

static void as_complex(void)
{
    for (int k = 0; k < bins; k++)
        z[k] = 1 + h[k] * I;
#pragma redux sum(z [0:bins])
    for (int i = 0; i < n; i++)
        z[key[i]] += x[i] * I;
    for (int k = 0; k < bins; k++)
        h[k] = creal(z[k]) == 1 ? cimag(z[k]) : NAN;
    expect_h("imaginary parts");
}

/* This loop cannot be run again, and in a region its stores are not to copies. */
static void moving(void)
{
    memcpy(moved, x, sizeof moved);
#pragma redux data
    for (int turn = 0; turn < 1; turn++) {
#pragma redux sum(h [0:bins])
        for (int i = 0; i < n; i++) {
            h[key[i]] += moved[i];
            moved[i] = -moved[i];
        }
    }
    failures += moved[n - 1] != -x[n - 1];
    expect_h("a loop that changes what it reads");
}

/* Most terms stop short, since they read the section itself, and the loop must then run as written. */
static void gathers(double *to, const double *from, const int *at)
{
#pragma redux sum(to [0:2])
    for (int i = 0; i < 3000; i++)
        to[i % 2] += from[at[i] * at[i]];
}

static void stopping(void)
{
    static const double results[] = {1 + 1500 * 0.5, 2 + 1500 * 751.0 - 0.25 * 1500 * 1499};
    double s[] = {1, 2, 0, 0, 0.5};
    for (int i = 0; i < 3000; i++)
        key[i] = i % 2 ? 0 : 2;
    gathers(s, s, key);
    bins = 2;
    expect("terms that stop", s, results, sizeof *s);
}

/* Cell 0 has no terms, 1 has only -0, 2 has +0, 3 has terms that cancel, and 4 cancels its start. */
static void zeros(void)
{
    static const double terms[] = {-0.0, 0, 3, -3, 1}, results[] = {-0.0, -0.0, 0, 0, 0};
    static const int cells[] = {1, 2, 3, 3, 4};
    double s[] = {-0.0, -0.0, -0.0, -0.0, -200}, top[2] = {-1, -1}, least[2] = {1, 1};
    for (int i = 0; i < 1000; i++)
        x[i] = terms[i % 5], key[i] = cells[i % 5];
#pragma redux sum(s)
    for (int i = 0; i < 1000; i++)
        s[key[i]] += x[i];
    bins = 5;
    expect("zeros", s, results, sizeof *s);
    for (int i = 0; i < N; i++)
        x[i] = (i == 77) == i % 2 ? 0.0 : -0.0;
#pragma redux max(top) min(least)
    for (int i = 0; i < N; i++) {
        top[i % 2] = fmax(top[i % 2], x[i]);
        least[i % 2] = fmin(least[i % 2], -x[i]);
    }
    bins = 2;
    expect("the greater zero", top, results + 2, sizeof *top);
    expect("the lesser zero", least, results, sizeof *least);
}

static void try_scene(int terms, int elements, int span, int used, int all_shapes)
{
    n = terms, bins = elements, data = span > 9 ? "wide" : "ordinary";
    fill(span, used);
    plain();
    moving();
    if (!all_shapes)
        return;
    by_cases();
    by_rows(8);
    by_rows(48);
    ragged();
    as_complex();
}

/* With an argument, it also tries sections so large that the threads share their bins. */
int main(int argc, char **argv)
{
    static const struct {
        int n, bins, span;
    } scenes[] = {{48, 3, 9},         {240, MANY, 9},   {240, MANY, 1900}, {12000, 1, 9},
                  {12000, 300, 1900}, {12000, 7000, 9}, {N, MANY, 1900}};
    for (size_t s = 0; s < sizeof scenes / sizeof *scenes; s++)
        try_scene(scenes[s].n, scenes[s].bins, scenes[s].span, scenes[s].bins, scenes[s].n < N);
    for (int used = MOST; used > 0 && argc > 1 && *argv[1]; used /= 30) {
        try_scene(N, MOST, 9, used, 1);
        try_scene(N, MOST, 1900, used, 0);
    }
    stopping();
    zeros();
    return failures != 0;
}
