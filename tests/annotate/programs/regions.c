// Regions with stores, updates, early exits, and loops that fall back to the host inside them. gpu: no
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { N = 2500 };

static long shift(int *y, const int *x, int *scale, int n) {
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++) { y[i] = (x[i] + *scale) % 1000; s += y[i]; }
    return s;
}

static long early(int *x) {
    long s = 0;
#pragma redux data inout(x[0:N])
    for (int round = 0; round < 5; round++) {
#pragma redux sum(s)
        for (int i = 0; i < N; i++) { x[i] += 1; s += x[i]; }
        if (round == 2) return s;
    }
    return -1;
}

int main(void) {
    static int x[N], y[N];
    int one = 1;
    for (int i = 0; i < N; i++) x[i] = mix(i) % 100;
#pragma redux data in(x) out(y[0:N])
    {
        printf("%ld\n", shift(y, x, &one, N));
        printf("%ld\n", shift(x, y, y + 7, N));    /* a captured value that the GPU wrote */
        printf("%ld\n", shift(y, x, y + 900, N));  /* one that the loop overwrites */
        printf("%ld\n", shift(x + 1, x, &one, N - 1));
        printf("%ld\n", shift(x, y, &one, N));
#pragma redux update host(x[0:N])
        x[5] += 1000;
#pragma redux update device(x[5:1])
#pragma redux sum(y[2])
        for (int i = 0; i < N; i++) y[2] += x[i];
        printf("%ld\n", shift(x, y, &one, N));
    }
    printf("%ld\n", early(x));
    printf("%d %d %d\n", x[2], x[N - 1], y[N - 1]);
    return 0;
}
