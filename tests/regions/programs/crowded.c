/* The arrays do not all fit on a small card, so some make way.
 * copies: any
 * simulated MiB: 8 */
#include <stdio.h>
#include <stdlib.h>

enum { N = 170000, ARRAYS = 7 };

int main(void) {
    double *x[ARRAYS];
    for (int k = 0; k < ARRAYS; k++) x[k] = calloc(N, sizeof(double));
#pragma redux data
    for (int k = 0; k < ARRAYS + 2; k++) {
        double *to = x[(k + 1) % ARRAYS], *from = x[k % ARRAYS];
#pragma redux
        for (int i = 0; i < N; i++) to[i] += from[i] + i % 3;
    }
    for (int k = 0; k < ARRAYS; k++) printf("%g %g\n", x[k][2], x[k][N - 1]);
    return 0;
}
