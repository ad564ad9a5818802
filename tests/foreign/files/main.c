// This file maps the arrays, a second has no directive, and a third has the loops.
#include <stdio.h>
#include <stdlib.h>

#include "solver.h"

int main(void)
{
    double *x = calloc(N, sizeof *x), *y = calloc(N, sizeof *y);
    for (int i = 0; i < N; i++) x[i] = i % 7;
#pragma acc enter data copyin(x[0:N], y[0:N])
#pragma omp target enter data map(to : x[0:N], y[0:N])
    printf("%.0f\n", solve(x, y, 20));
#pragma acc exit data copyout(y[0:N]) delete(x[0:N])
#pragma omp target exit data map(from : y[0:N]) map(delete : x[0:N])
    printf("%.0f\n", y[N - 2]);
    return 0;
}
