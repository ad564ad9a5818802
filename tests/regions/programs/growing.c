/* A copy that has to grow, or to take in another, keeps the GPU's newer bytes without a trip through the host. */
#include "frame.h"

#include <stdio.h>
#include <stdlib.h>

enum { PART = N, PARTS = 8 };

static void fill(double *x, int from, int to) {
#pragma redux
    for (int i = from; i < to; i++) x[i] = i % 11;
}

static void bump_some(double *x, int from, int to) {
#pragma redux
    for (int i = from; i < to; i++)
        if (i % 3 == 0) x[i] += 2;
}

static double lone;

// The extent of `first` seems as long as the loop.
static void keep_first(double *first, const double *x, int count) {
#pragma redux
    for (int i = 0; i < PART; i++)
        if (x[i] < 100 && i < count) first[i] = x[i] + 7;
}

int main(void) {
    double *x = calloc(PARTS * PART, sizeof *x);
#pragma redux data
    {
        fill(x, 0, PART);
        bump_some(x, 3 * PART, 4 * PART);
        fputs("forbid: from the GPU\n", stderr);
        printf("%g\n", total(x, 5 * PART));
        printf("%g\n", total(x, PARTS * PART));
        fputs("forbid: nothing\n", stderr);
        for (int round = 0; round < 2; round++) { /* a small part is read where it lies */
            x[5] += 3;
            printf("%g\n", total(x + 4, 2));
            keep_first(&lone, x + 5, 1);
            printf("%g\n", lone);
        }
    }
    printf("%u\n", digest(x, PARTS * PART * sizeof *x));
    return 0;
}
