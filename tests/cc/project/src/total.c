/* The project's annotated file. It finds one header beside it, and one by a search path. */
#include "total.h"
#include "weight.h"

long total(const int *x, int n)
{
    long s = 0;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += (long)WEIGHT * x[i];
    return s;
}
