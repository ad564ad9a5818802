#include "solver.h"

double solve(const double *x, double *y, int steps)
{
    double s = 0;
    while (steps--) s += step(x, y);
    return s;
}
