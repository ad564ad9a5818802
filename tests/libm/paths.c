/* Whichever way a loop runs, it must call redux's own functions, and leave errno as the plain loop would. */
#include "redux/libm/list.h"

#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The names in redux/libm.h are not reserved. */
#define real "real"
#define result +
#define F(x) x

enum { N = 5000 };
static double x[N], y[N], wanted[N];
static int failures;

static void expect(int holds, const char *what, int n)
{
    if (!holds)
        failures += printf("wrong: %s, %d\n", what, n);
}

static double growth(double t)
{
    return exp(t);
}

static void map(double *to, const double *from, int n, int is_wanted)
{
#pragma redux if (is_wanted)
    for (int i = 0; i < n; i++)
        to[i] = growth(from[i]);
}

static int first_above(const double *limits, int n)
{
    int i;
#pragma redux
    for (i = 0; i < n; i++)
        if (exp(x[i]) != limits[i])
            break;
    return i;
}

static void rows(int n, int length)
{
#pragma redux
    for (int i = 0; i < n; i++) {
        double most = 0;
        for (int j = 0; j < length; j++)
            most = fmax(most, exp(x[i] - j));
        y[i] = most;
    }
}

static void check_bits(int n)
{
    const size_t bytes = (size_t)n * sizeof *y;
    for (int is_wanted = 1; is_wanted >= 0; is_wanted--) {
        map(memset(y, 0, bytes), x, n, is_wanted);
        expect(!memcmp(y, wanted, bytes), is_wanted ? "a map" : "a false condition", n);
    }
    memcpy(y + 1, x, bytes);
    map(y, y + 1, n, 1);
    expect(!memcmp(y, wanted, bytes), "an overlap", n);
    expect(first_above(wanted, n) == n, "a search", n);
    rows(n, 2);
    expect(!memcmp(y, wanted, bytes), "rows", n);
}

static int error_of_sum(void)
{
    double s = 0;
    errno = 0;
#pragma redux
    for (int i = 0; i < N; i++)
        s += log(y[i]) + sqrt(3 - y[i]);
    return isfinite(s) ? -errno : errno;
}

static int error_of_map(void)
{
    errno = 0;
#pragma redux
    for (int i = 0; i < N; i++)
        x[i] = pow(y[i], -1.5);
    return errno;
}

static int error_of_rows(void)
{
    errno = 0;
#pragma redux
    for (int i = 0; i < N; i++) {
        double s = 0;
        for (int j = 0; j < y[i] + 2; j++)
            s += log(y[i]);
        x[i] = s;
    }
    return errno;
}

/* In one lane, one vector, one tile and several, each kind of error comes last in turn. */
static void check_errors(void)
{
    static const int gaps[] = {1, 32, 63, 3000};
    for (int i = 0; i < N; i++)
        y[i] = 1;
    expect(!error_of_sum() && !error_of_map(), "no error", 0);
    for (int k = 0; k < 8; k++) {
        const int last = 35 + gaps[k / 2], error = k % 2 ? EDOM : ERANGE;
        y[35] = k % 2 ? 0 : -1;
        y[last] = k % 2 ? -1 : 0;
        expect(error_of_sum() == error && error_of_map() == error && error_of_rows() == error,
               "the last error", k);
        y[last] = k % 2 ? 4 : 0;
        expect(error_of_sum() == error, "the last error, by a root", k);
        y[last] = 1;
    }
}

/* What exp makes of -1e9 while taking it for usual must not be used as an index, or stored. */
static void check_unusual(void)
{
    static double table[] = {1, 2};
    double s = 0, t = 0;
    for (int i = 0; i < N; i++)
        x[i] = y[i] = i % 2 ? -1e9 - i : 0;
#pragma redux
    for (int i = 0; i < N; i++)
        s += table[(long)exp(x[i])];
#pragma redux
    for (int i = 0; i < N; i++)
        t += y[i] = exp(y[i]);
    expect(s == 1.5 * N && t == 0.5 * N, "unusual arguments", 0);
#pragma redux
    for (int i = 0; i < N; i++) {
        double row = 0;
        for (int j = 0; j < 40; j++)
            row += exp(x[i] * j);
        y[i] += row;
        t += row;
    }
    expect(t == 21 * N && y[0] == 41 && y[1] == 1 && y[N - 1] == 1, "unusual arguments in rows", 0);
}

struct total {
    double value;
};

static void add(struct total *into, const struct total *next)
{
    into->value += next->value;
}

/* Only some terms of a run are unusual, and each must store once. */
static void check_runs(void)
{
    struct total merged = {0};
    double running = 0;
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        x[i] = i % 10 == 9 ? -1e9 : 0;
        y[i] = 0;
    }
#pragma redux reduction(add : merged)
    for (int i = 0; i < N; i++) {
        const double term = exp(x[i]);
        merged.value += term;
        y[i] += term;
    }
    errno = 0;
#pragma redux scan(running)
    for (int i = 0; i < N; i++) {
        running += exp(x[i]);
        y[i] += running;
    }
    for (int i = 0; i < N; i++) {
        const int want = (i % 10 != 9) + (i + 1) - (i + 1) / 10;
        wrong += y[i] != want;
    }
    expect(!wrong && merged.value == running && (errno == ERANGE || !(math_errhandling & MATH_ERRNO)),
           "merges and scans", wrong);
}

/* A probe must store nothing, and must see the arguments that the terms will. */
static void check_probes(double far)
{
    int wrong = 0;
    for (int i = 0; i < N; i++)
        x[i] = y[i] = i % 2000 == 70 ? far : i;
#pragma redux
    for (int i = 0; i < N; i++)
        y[i] += sin(y[i]);
    for (int i = 0; i < N; i++)
        wrong += y[i] != x[i] + redux_libm_sin(x[i]);
#pragma redux
    for (int i = 0; i < N; i++) {
        y[i] = far;
        x[i] = cos(y[i]);
    }
    expect(!wrong && x[N - 1] == redux_libm_cos(far), "a loop that is probed", wrong);
}

static void check_other_names(void)
{
    int wrong = 0;
#pragma redux
    for (int i = 0; i < 23; i++) {
        const double complex z = 3 * i + 4 * i * I;
        double sine, cosine;
        sincos(i, &sine, &cosine);
        wrong += (sine != sin(i)) + (cosine != cos(i));
        wrong += (cabs(z) != 5 * i) + (carg(z) != atan2(4 * i, 3 * i)) + (log10(exp10(i)) != i) +
                 (pow(i, 2) != i * i) + (powf(i, 2.0f) != i * i);
    }
    expect(!wrong, "sincos, cabs, carg, exp10 and squares", wrong);
}

/* Every argument is one at which redux's exp is not the nearest number, as the C library's would be. */
int main(void)
{
    static const int lengths[] = {3, 3, 32, 33, 200, N - 1};
    for (int i = 0, tries = 0; i < N; i++) {
        do
            x[i] = 1e-5 * ++tries;
        while ((double)expl(x[i]) == redux_libm_exp(x[i]) && tries < 1000 * N);
        wanted[i] = redux_libm_exp(x[i]);
    }
    for (int k = 0; k < 6; k++)
        check_bits(lengths[k]);
    if (math_errhandling & MATH_ERRNO)
        check_errors();
    check_unusual();
    check_runs();
    check_probes(1);
    check_probes(1e30);
    check_other_names();
    return failures != 0;
}
