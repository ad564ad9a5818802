// Sparse products, whose reads have no known extent, into arrays that the function has allocated itself. gpu: no
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 3000, WIDTH = 3 };

static int starts[ROWS + 1], columns[ROWS * WIDTH];

static void multiply_twice(const double *values, const double *x) {
    double *y = malloc(ROWS * sizeof *y), *z = NULL, s = 0, t = 0;
    z = (double *)calloc(ROWS, sizeof *z);
    if (!y || !z) abort();
#pragma redux sum(s)
    for (int i = 0; i < ROWS; i++) {
        double row = 0;
        for (int j = starts[i]; j < starts[i + 1]; j++) row += values[j] * x[columns[j]];
        y[i] = row;
        s += row * x[i];
    }
#pragma redux sum(t)
    for (int i = 0; i < ROWS; i++) {
        for (int j = starts[i]; j < starts[i + 1]; j++) z[i] += values[j] * y[columns[j]];
        t += z[i];
    }
    printf("%.0f %.0f\n", s, t);
    free(y);
    free(z);
}

int main(void) {
    static double values[ROWS * WIDTH], x[ROWS];
    for (int i = 0; i < ROWS * WIDTH; i++) {
        starts[i / WIDTH + 1] = i + 1;
        columns[i] = i * 7 % ROWS;
        values[i] = x[i / WIDTH] = i % 11;
    }
    multiply_twice(values, x);
    return 0;
}
