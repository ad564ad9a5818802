// Terms wider than their min or max, if-else-if extremes, flags in every spelling, and long products.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { N = 3001 };
static long wide[N];
static double x[N];

static void run(int lo, int hi) {
    int longest = 0, whole = -7, ilo = -1, ihi = -1, any = 0, all = 5, seen = 0, untouched = 9;
    unsigned char brightest = 0;
    _Bool ok = 1;
#pragma redux max(longest, whole, brightest)
    for (int i = 0; i < N; i++) {
        if (wide[i] > longest) longest = wide[i];
        if (x[i] > whole) whole = x[i];
        int level = wide[i] % 300;
        if (level > brightest) brightest = level;
    }
#pragma redux argmin(lo, ilo) argmax(hi, ihi)
    for (int i = 0; i < N; i++) {
        int v = (int)(wide[i] % 1000);
        if (v > hi) { hi = v; ihi = i; }
        else if (v < lo) { lo = v; ilo = i; }
    }
#pragma redux or(any) and(all, ok, untouched) reduction(|:seen)
    for (int i = 0; i < N; i++) {
        any |= x[i] > 100;
        all &= x[i] > -1;
        ok &= x[i] < 1e9;
        if (x[i] < -5) untouched = untouched && x[i];
        if (i == 77) seen = 4;
    }
    printf("%d %d %d | %d %d %d %d | %d %d %d %d %d\n", longest, whole, brightest, lo, ilo, hi, ihi, any, all, ok, untouched, seen);
}

int main(void) {
    for (int i = 0; i < N; i++) { wide[i] = mix(i + 1) % 250; x[i] = mix(i) % 1000 * 0.3; }
    run(100, 100);
    wide[1500] = (1L << 32) + 7;
    wide[0] = 0;
    run(1000, -1);
    float p = 3;
    double q = 1;
#pragma redux prod(p, q)
    for (int i = 0; i < 4096; i++) {
        p *= i & 1 ? 0x1p-100f : 0x1p100f;
        q /= i & 1 ? 4 : -0.25;
    }
    printf("%g %g\n", p, q);
    return 0;
}
