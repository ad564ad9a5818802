/* A loop indexes by the high word of a double that another loop changes on the GPU. */
#include <stdio.h>
#include <stdlib.h>

#define HIGH(v) (*(1 + (int *)&(v)))
enum { N = 2000, TABLE = 1 << 20 };

int main(void) {
    double *x = malloc(N * sizeof *x), *table = malloc(TABLE * sizeof *table);
    for (int i = 0; i < TABLE; i++) table[i] = i;
    for (int i = 0; i < N; i++) x[i] = 1;
#pragma redux data
    for (int step = 0; step < 4; step++) {
        double s = 0;
#pragma redux
        for (int i = 0; i < N; i++) s += table[HIGH(x[i]) & (TABLE - 1)];
        const double change = step == 2 ? 0.5 : 0;
#pragma redux
        for (int i = 0; i < N; i++) x[i] += change;
        printf("%.0f\n", s);
    }
    return 0;
}
