// needs its runtime
// A data clause's section ends with its pointer or its length; `serial` has an order; a reduction has a copy.
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
static int x[N], y[N], length = 100;

static void halve(void) { length /= 2; }

static void moved_sections(int *h, int *g)
{
#pragma acc data copy(h[0 : 50], g[0 : 100])
    for (int m = 50; m <= 100; m += 50) {
#pragma acc parallel loop // left
        for (int i = 0; i < N; i++) {
#pragma acc atomic
            h[x[i] % m]++;
        }
        int *const other = h;
        h = g, g = other;
    }
#pragma acc data copy(g[0 : length])
    {
        halve();
#pragma acc parallel loop // left
        for (int i = 0; i < N; i++) {
#pragma acc atomic
            g[x[i]]++;
        }
    }
    printf("%d %d %d\n", h[7], g[7], g[99]);
}

int main(void)
{
    int *bins = calloc(150, sizeof *bins), previous = 0, last = N + 5;
    for (int i = 0; i < N; i++) x[i] = (int)((unsigned)i * 2654435761u >> 12) % 100;
    moved_sections(bins, bins + 50);
#pragma acc serial loop private(previous) // left: previous
    for (int i = 0; i < N; i++) {
        if (i > 0) y[i] = x[i] - previous;
        previous = x[i];
    }
#pragma acc parallel loop reduction(max : last) // left: own copy
    for (int i = 0; i < N; i++)
        if (x[i] & 1) last = i;
    printf("%d %d %d\n", y[1], y[N - 1], last);
    free(bins);
    return 0;
}
