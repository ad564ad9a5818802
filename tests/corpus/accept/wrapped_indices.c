// Periodic neighbours, and remainders of every sign and width.
#include <stddef.h>
#include <stdio.h>

enum { N = 2100 };
static double x[N], y[N];

static int behind(int i, int n) { return (i + n - 1) % n; }

static void show(int n, int m) {
    long signs = 0;
    unsigned long wide = 0;
#pragma redux
    for (int i = 0; i < n; i++) y[i] = x[(i + 1) % n] - 2 * x[behind(i, n)];
#pragma redux sum(signs, wide)
    for (int i = 0; i < n; i++) {
        signs += (i - 700) % m * (long)i + (i - 700L) % m + (short)(i + 1) % (short)m;
        wide += ((size_t)i - 5) % (size_t)m + ((unsigned)i - 5) % (unsigned)m;
    }
    printf("%g %g %g %ld %lu\n", y[0], y[n / 2], y[n - 1], signs, wide);
}

int main(void) {
    for (int i = 0; i < N; i++) x[i] = i * i % 101;
    show(N, 300);
    show(N - 1, -300);
    show(40, 1);
    return 0;
}
