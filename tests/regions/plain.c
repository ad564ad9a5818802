#include "frame.h"

static double *watched;

void watch(double *x)
{
    watched = x;
}

double poke_watched(int at)
{
    return watched[at] += 3;
}

double call_back(double (*function)(double *), double *x)
{
    x[1] += 2;
    const double result = function(x);
    return result + x[N / 2]++;
}

int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

unsigned digest(const void *bytes, size_t size)
{
    unsigned hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + ((const unsigned char *)bytes)[i];
    return hash;
}
