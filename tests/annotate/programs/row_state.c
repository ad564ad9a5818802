/* gpu: no */
/* Nests whose rows are independent, but whose inner loops carry something from term to term. */
#include <math.h>
#include <stdio.h>

enum { ROWS = 200, M = 100 };

static int x[ROWS * M], y[ROWS * M], *rows[ROWS];

static unsigned next(unsigned *seed) { return (*seed = *seed * 1664525u + 1013904223u) >> 28; }
static int start(int row, unsigned *seed) { return (int)(*seed = (unsigned)row) % 3; }
static void add(long *total, int term) { *total += term; }
static void halve(int term, int *half) { *half = term / 2; }
static unsigned (*volatile any_next)(unsigned *) = next;

static void privates(int n)
{
    long s = 0, t = 0;
    int previous = 0, running[M];
#pragma redux sum(s) private(previous)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < M; j++) {
            if (j > 0)
                s += x[i * M + j] * previous;
            previous = x[i * M + j];
        }
#pragma redux sum(t) private(running)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < M; j++) {
            running[j] = x[i * M + j] + (j ? running[j - 1] : 0);
            t += running[j];
        }
    printf("%ld %ld\n", s, t);
}

static void vouched(int n, int lag, int *flat, unsigned (*draw)(unsigned *))
{
    static unsigned seeds[ROWS];
    long s = 0, t = 0, u = 0, v = 0;
#pragma redux sum(s) independent
    for (int i = 0; i < n; i++) {
        int *row = rows[i];
        for (int j = 1; j < M; j++) {
            row[j] = (row[j] + row[j - 1]) % 1000;
            s += row[j];
        }
    }
#pragma redux sum(t) independent
    for (int i = 0; i < n; i++)
        for (int j = lag; j < M; j++) {
            flat[i * M + j] = (flat[i * M + j] + flat[i * M + j - lag]) % 1000;
            t += flat[i * M + j];
        }
#pragma redux sum(u) independent
    for (int i = 0; i < n; i++) {
        const unsigned weight = draw(&seeds[i]);
        for (int j = 0; j < M; j++)
            u += weight * (unsigned)x[j];
    }
#pragma redux sum(v) independent collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < M; j++)
            v += rows[i][j] = x[i * M + j];
    printf("%ld %ld %ld %ld\n", s, t, u, v);
}

static void preambles(int n)
{
    long s = 0, t = 0, u = 0, v = 0;
    unsigned seed;
    int exponent;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) {
        const int weight = start(i, &seed);
        for (int j = 0; j < M; j++)
            s += weight * (int)next(&seed);
    }
#pragma redux sum(t)
    for (int i = 0; i < n; i++) {
        const double fraction = frexp(x[i], &exponent);
        for (int j = 0; j < M; j++)
            t += exponent-- + (fraction > 0.7);
    }
#pragma redux sum(u)
    for (int i = 0; i < n; i++) {
        long total = i, *to_total = &total;
        for (int j = 0; j < M; j++) {
            add(to_total, x[j]);
            u += total;
        }
    }
#pragma redux sum(v) independent
    for (int i = 0; i < n; i++) {
        int even = 0, odd = 0;
        halve(x[i], i % 2 ? &odd : &even);
        v += x[even] + 2 * x[odd];
    }
    printf("%ld %ld %ld %ld\n", s, t, u, v);
}

int main(void)
{
    for (int i = 0; i < ROWS * M; i++)
        x[i] = y[i] = i * 7 % 101;
    for (int i = 0; i < ROWS; i++)
        rows[i] = y + i * M;
    for (int n = ROWS; n > 0; n /= 6) {
        privates(n);
        vouched(n, 1, y, any_next);
        preambles(n);
    }
    return 0;
}
