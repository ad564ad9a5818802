#include "frame.h"

#include <math.h>

/* With CUDA started, a region that lists no array uses the GPU from its first loop. */
__attribute__((constructor)) static void start_gpu(void)
{
    static double x[N];
// clang-format off
#pragma redux data in(x)
    // clang-format on
    x[0] = 1;
}

void scale(double *x, int from, int to, double k)
{
#pragma redux
    for (int i = from; i < to; i++)
        x[i] = floor(x[i] * k / 4) + i % 5;
}

void blend(struct field *to, const double *from)
{
    double sum = 0;
    to->values[0] += 1;
#pragma redux sum(sum)
    for (int i = 0; i < to->length; i++) {
        to->values[i] = floor((to->values[i] + from[i]) / 2);
        sum += to->values[i];
    }
    to->total = sum + to->values[to->length - 1];
}

double total(const double *x, int n)
{
    double sum = 0;
#pragma redux sum(sum)
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}
