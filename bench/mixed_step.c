/* One step of a solver that uses OpenMP. redux-cc --openmp takes the second loop, and leaves the first. */
double STEP(long n, double a, const double *x, double *y);

double STEP(long n, double a, const double *x, double *y)
{
    double dot = 0;
#pragma omp parallel for
    for (long i = 0; i < n; i++)
        y[i] += a * x[i];
#pragma omp parallel for reduction(+ : dot)
    for (long i = 0; i < n; i++)
        dot += x[i] * y[i];
    return dot;
}
