// Terms that some compiler gets wrong unless it is helped: zeros' signs, roundings, long moves, and local structs.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 324 };
typedef struct { long a, b, c, d; } record;
static record in[N + 1], out[N];
static double x[N], low[N], high[N], wide[N];
static float f[N], narrow[N];
static long z[N];
static char text[N + 300];
int flag;

static void zeros(void)
{
    x[1] = -0.0, x[2] = NAN, x[3] = -2, x[4] = 2, f[1] = -0.0f;
#pragma redux
    for (int i = 0; i < N; i++) {
        low[i] = x[i] < 0 ? x[i] : 0;
        high[i] = x[i] > -0.0 ? x[i] : -0.0;
        narrow[i] = f[i] < 0 ? f[i] : 0;
        wide[i] = f[i] < 0 ? 0. : f[i];
        z[i] = 1 / (x[i] < 0 ? -0.0 : x[i]) > 0;
    }
    for (int i = 0; i < 5; i++) printf("%g %g %g %g %ld\n", low[i], high[i], narrow[i], wide[i], z[i]);
}

static void integers_beside_complex(void)
{
    enum { MANY = 9000 }; /* too many to run in place, where clang would have its own way */
    static double complex c[MANY], twice[MANY], next[MANY];
    c[1] = __builtin_complex(-0.0, -0.0), c[2] = __builtin_complex((double)INFINITY, 1.0);
#pragma redux
    for (int i = 0; i < MANY; i++) {
        twice[i] = c[i] * 2;
        next[i] = i + c[i];
        next[i] *= i;
    }
    for (int i = 1; i < 3; i++) printf("%g %g %g %g\n", creal(twice[i]), cimag(twice[i]), creal(next[i]), cimag(next[i]));
}

static void roundings(void)
{
    enum { MANY = 9001 };
    static struct { double a, b; } given[MANY], rounded[MANY];
    static double complex c[MANY];
    int wrong = 0;
    for (int i = 0; i < MANY; i++) given[i].a = given[i].b = 0.1, c[i] = 0.1 + 0.1 * I;
#pragma redux
    for (int i = 0; i < MANY; i++) {
        const float b = given[i].b;
        rounded[i].a = (float)given[i].a;
        rounded[i].b = b;
    }
#pragma redux
    for (int i = 0; i < MANY; i++) c[i] = (float complex)c[i];
    for (int i = 0; i < MANY; i++) wrong += rounded[i].a != 0.1f || rounded[i].b != 0.1f || cimag(c[i]) != 0.1f;
    printf("%d\n", wrong);
}

static void moves(void)
{
    for (int i = 0; i < N + 300; i++) text[i] = (char)(i % 100);
#pragma redux
    for (int i = 0; i < N; i++) {
        char line[300];
        memcpy(line, text + i, sizeof line);
        memmove(line + 3, line, 200);
        memmove(line + 100, line + 102, 150);
        z[i] = (unsigned char)line[i % 300];
    }
    printf("%ld %ld %ld\n", z[1], z[50], z[170]);
}

static void records(void)
{
    for (int i = 0; i < N; i++) in[i] = (record){i, i + 1000, i + 2000, i + 3000};
#pragma redux
    for (int i = 0; i < N; i++) {
        record own = in[i], near[2] = {in[i + 1]};
        long v = 0;
        if (flag) v = near[text[i] & 1].b;
        z[i] = v + near[0].b;
        out[i] = own;
    }
    printf("%ld %ld %ld\n", z[0], z[100], out[7].c);
}

static void cleared_copies(void)
{
    typedef struct { long a[4]; unsigned b[1]; signed char c; float d; unsigned char e; } item;
    static item from[N + 1], to[N], scale;
    static unsigned long table[10][N];
    from[5].a[1] = 7, scale.a[3] = flag;
#pragma redux
    for (int i = 0; i < N; i++) {
        item own = from[i];
        const unsigned long v = scale.a[3] * 32;
        memset(&own, 0, sizeof own);
        table[6][i] = v + own.a[0] + from[i + 1].a[1];
        to[i] = own;
    }
    printf("%lu %ld\n", table[6][4], to[5].a[1]);
}

int main(void)
{
    zeros();
    integers_beside_complex();
    roundings();
    moves();
    records();
    cleared_copies();
    return 0;
}
