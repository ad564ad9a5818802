/* Plain loops, for --replace to stand in for. */
#include "state.h"

double own_sum(const double *x, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

float own_dot(const float *x, const float *y, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

double own_max(const double *x, int n)
{
    double greatest = x[0];
    for (int i = 1; i < n; i++)
        if (x[i] > greatest)
            greatest = x[i];
    return greatest;
}

int own_argmin(const double *x, int n)
{
    int least = 0;
    for (int i = 1; i < n; i++)
        if (x[i] < x[least])
            least = i;
    return least;
}

double own_mean(const float *x, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum / n;
}

double own_product(const double *x, int n)
{
    double product = 1;
    for (int i = 0; i < n; i++)
        product *= x[i];
    return product;
}
