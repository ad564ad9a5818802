/* Prints GSL's statistics of ordinary and awkward data, to as many digits as any order of addition keeps. */
#include <float.h>
#include <gsl/gsl_statistics.h>
#include <gsl/gsl_vector.h>
#include <math.h>
#include <stdio.h>

enum { LONG = 40000 };
static double x[LONG];
static float f[LONG];

static void show(int digits, double value)
{
    printf(" %.*g", digits, isnan(value) ? fabs(value) : value);
}

static void describe(const char *name, size_t stride, size_t n)
{
    printf("%s:", name);
    show(11, gsl_stats_mean(x, stride, n));
    show(11, gsl_stats_variance(x, stride, n));
    show(11, gsl_stats_sd(x, stride, n));
    show(17, gsl_stats_min(x, stride, n));
    show(17, gsl_stats_max(x, stride, n));
    show(11, gsl_stats_float_mean(f, stride, n));
    show(11, gsl_stats_float_variance(f, stride, n));
    show(11, gsl_stats_float_sd(f, stride, n));
    show(9, gsl_stats_float_min(f, stride, n));
    show(9, gsl_stats_float_max(f, stride, n));
    if (stride > 0) {
        show(11, gsl_vector_sum(&(gsl_vector){.size = n, .stride = stride, .data = x}));
        show(6, gsl_vector_float_sum(&(gsl_vector_float){.size = n, .stride = stride, .data = f}));
    }
    putchar('\n');
}

static void three(const char *name, double a, double b, double c)
{
    x[0] = a, x[1] = b, x[2] = c;
    f[0] = (float)a, f[1] = (float)b, f[2] = (float)c;
    describe(name, 1, 3);
}

int main(void)
{
    for (int i = 0; i < LONG; i++)
        x[i] = f[i] = (float)(i * 37 % 101) / 4 - 3;
    describe("long", 1, LONG);
    describe("strided", 3, LONG / 3);
    describe("repeated", 0, 50);
    describe("one", 1, 1);
    describe("none", 1, 0);
    for (int i = 0; i < LONG; i++)
        x[i] = i % 4 ? 1e153 : -1e153;
    describe("only the sum of squares overflows", 1, LONG);
    three("huge", 1e308, 1e308, 1e308);
    three("the greatest", DBL_MAX, DBL_MAX, DBL_MAX);
    three("huge floats", 3e38, 3e38, 2e38);
    three("huge spread", 1e308, 1.5e308, 1e307);
    three("a deviation overflows", -1.7e308, 1.7e308, 1.7e308);
    three("the last deviation overflows", 1.7e308, 1.7e308, -1.7e308);
    three("far from zero", 1e9 + 1, 1e9 + 2, 1e9 + 6);
    three("infinity first", INFINITY, 1, 1);
    three("infinity last", 1, 1, -INFINITY);
    three("NaN first", NAN, 1, 2);
    three("NaN last", 1, 2, NAN);
    three("cancelling", 1e30, 1, -1e30);
    three("negative zeros", -0.0, -0.0, -0.0);
    return 0;
}
