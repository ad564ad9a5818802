// `independent` says nothing of atomic updates, nor of what each gang has to itself.
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000 };
static int x[N], y[N];

static long total(void)
{
    long s = 0;
    for (int i = 0; i < N; i++) s += y[i];
    return s;
}

#pragma acc routine seq
static void add(int *p, int v)
{
#pragma acc atomic update
    *p += v;
}

static void atomics(int *h)
{
#pragma acc parallel loop independent // left: may update
    for (int i = 0; i < N; i++) {
#pragma acc atomic update
        h[x[i]]++;
    }
#pragma acc parallel loop independent // left: may update
    for (int i = 0; i < N; i++) add(&h[x[i]], 2);
    printf("%d %d\n", h[0], h[3]);
}

static void gangs_own(void)
{
    int first[4] = {10, 20, 30, 40}, scratch[64];
#pragma acc parallel loop independent firstprivate(first) // left: own copy
    for (int i = 0; i < N; i++) {
        first[x[i]] += 1;
        y[i] = first[0] + first[1] + first[2] + first[3];
        first[x[i]] -= 1;
    }
    printf("%ld\n", total());
#pragma acc parallel private(scratch)
    {
#pragma acc loop gang independent // left: gang's own
        for (int i = 0; i < N; i++) {
            scratch[x[i]] = i;
            scratch[63 - x[i]] = 1;
            y[i] = scratch[i & 1 ? x[i] : 63 - x[i]];
        }
    }
    printf("%ld\n", total());
}

int main(void)
{
    int *h = calloc(4, sizeof *h);
    for (int i = 0; i < N; i++) x[i] = i % 4;
    atomics(h);
    gangs_own();
    free(h);
    return 0;
}
