// Loops that end early, with the exit at every kind of position. gpu: no
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 14000, WIDE = 40 };
static int v[N], d[N];
static double x[N];

static int by_return(int n, int wanted)
{
#pragma redux
    for (int i = 0; i < n; i++)
        if (v[i] == wanted) return i;
    return -1;
}

static int by_goto(int wanted)
{
    int i;
#pragma redux
    for (i = N - 1; i >= 0; i -= 1)
        if (v[i] != wanted) continue; else goto found;
    return -1;
found:
    return i;
}

static int by_condition(const int *p, int n, int wanted)
{
    int i = 0;
#pragma redux
    while (i < n && p[i] != wanted) i++;
#pragma redux
    while (n--)
        if (*p++ == wanted) break;
    return i * 100000 + n + (int)(p - v);
}

static void sums(int wanted)
{
    long s = 5;
    double t = 0;
    int i, most = -1, at = -1, previous = -1, found = 0;
#pragma redux
    for (i = 0; i < N; i++) {
        t += x[i];
        if (v[i] == wanted) {
            printf("%s after %d: ", __func__, previous);
            found = 1;
            break;
        }
        s += 1000 / d[i];
        previous = d[i];
        if (v[i] * 7 % 9001 > most) { most = v[i] * 7 % 9001; at = i; }
    }
    printf("%ld %.0f %d %d %d %d %d\n", s, t, i, most, at, previous, found);
}

static int in_rows(int wanted)
{
#pragma redux
    for (int i = 0; i < N / WIDE; i++)
        for (int j = 0; j < WIDE; j++)
            if (v[i * WIDE + j] == wanted) return i * 1000 + j;
    return -1;
}

static void give_up(int at, double s) { printf("NaN at %d, after %.0f\n", at, s); exit(0); }

static double checked_total(void)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < N; i++) {
        if (x[i] < 0) { printf("%g\n", x[i]); exit(1); }
        if (isnan(x[i])) give_up(i, s);
        s += x[i];
    }
    return s;
}

int main(void)
{
    static const int places[] = {0, 1, 2047, 2048, 2049, 4095, 4096, 6143, 6144, 6145, 12287, 12288, N - 1, N};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        const int at = places[k];
        for (int i = 0; i < N; i++) v[i] = i > at && i % 1000 == 7 ? at : i, x[i] = i % 5, d[i] = i >= at ? 0 : i % 3000 ? 1 + i % 9 : -1;
        printf("%d %d %d %d %d ", by_return(N, at), by_return(at, at), by_goto(at), by_condition(v, N, at), in_rows(at));
        sums(at);
    }
    printf("%.0f\n", checked_total());
    x[9000] = x[9001] = NAN;
    printf("%.0f\n", checked_total());
    return 1;
}
