// exact: a huge pair cancels first, so the in-order sum is exact while a plain reordered sum is not.
// waits: exact
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

int main(void) {
    int n = 100003;
    double *x = malloc(n * sizeof *x), s = 0;
    for (int i = 0; i < n; i++) x[i] = (1 + mix(i) % 1000) / 16.0;
    x[0] = 0x1p90;
    x[1] = -0x1p90;
#pragma redux sum(s) exact
    for (int i = 0; i < n; i++) s += x[i];
    printf("%.4f\n", s);
    free(x);
    return 0;
}
