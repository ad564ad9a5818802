/* Which pages a loop reads may hang on floating values that another loop changes on the GPU. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000, TABLE = 1 << 20 };

int main(void) {
    double *x = malloc(N * sizeof *x), *table = malloc(TABLE * sizeof *table);
    int *far = malloc(N * sizeof *far);
    for (int i = 0; i < TABLE; i++) table[i] = i;
    for (int i = 0; i < N; i++) x[i] = i ? 3 : 0, far[i] = i * 500;
#pragma redux data
    for (int step = 0; step < 4; step++) {
        double s = 0;
#pragma redux
        for (int i = 0; i < N; i++) s += x[i] ?: table[far[i]];
#pragma redux
        for (int i = 1; i < N; i++) x[i] -= 1;
        printf("%.0f\n", s);
    }
    return 0;
}
