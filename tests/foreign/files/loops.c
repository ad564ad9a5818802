#include "solver.h"

double step(const double *x, double *y)
{
    double s = 0;
#pragma acc parallel loop present(x[0:N], y[0:N]) reduction(+ : s)
#pragma omp target teams distribute parallel for map(tofrom : s) reduction(+ : s)
    for (int i = 0; i < N; i++) s += y[i] += x[i];
    return s;
}
