enum { N = 20000 };
double solve(const double *x, double *y, int steps);
double step(const double *x, double *y);
