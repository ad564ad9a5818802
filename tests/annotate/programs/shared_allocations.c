// Pointers that come from an allocation, but are then made to overlap. gpu: no
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };

static int before[N];

static void point(long **pointer, long *to) { *pointer = to; }

static void run(long *given) {
    long *y = calloc(N, sizeof *y), *first = calloc(N, sizeof *y), *second = calloc(N, sizeof *y), s = 0, t = 0, u = 0;
    if (!y || !first || !second) abort();
    free(first);
    free(second);
    first = given = y;
    point(&second, y);
#pragma redux sum(s)
    for (int i = 1; i < N; i++) { y[i] = first[before[i]] + 1; s += y[i]; }
#pragma redux sum(t)
    for (int i = 1; i < N; i++) { y[i] = second[before[i]] + 2; t += y[i]; }
#pragma redux sum(u)
    for (int i = 1; i < N; i++) { y[i] = given[before[i]] + 3; u += y[i]; }
    printf("%ld %ld %ld\n", s, t, u);
    free(y);
}

int main(void) {
    for (int i = 1; i < N; i++) before[i] = i - 1;
    run(NULL);
    return 0;
}
