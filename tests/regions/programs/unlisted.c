/* With no list, large arrays go to the GPU and stay, and a short loop follows them only if it must.
 * copies: 8 */
#include <stdio.h>
#include <stdlib.h>

enum { N = 170000 };

int main(void) {
    double *x = calloc(N, sizeof *x), *few = calloc(100, sizeof *few), s = 0;
#pragma redux data
    for (int k = 0; k < 5; k++) {
#pragma redux
        for (int i = 0; i < N; i++) x[i] += i % 4;
#pragma redux
        for (int i = 0; i < 100; i++) x[i] += 1;
#pragma redux
        for (int i = 0; i < 100; i++) few[i] += k;
        s += few[k];
    }
    printf("%g %g %g\n", s, x[3], x[N - 1]);
    return 0;
}
