/* The library of dialect.h. With -DUNKNOWN it lacks the routine that would reveal its integers' width. */
#include "dialect.h"

#include <math.h>

#define ASUM(name, result_type, type)                                                                        \
    result_type name(const integer *n, const type *x, const integer *incx)                                   \
    {                                                                                                        \
        type sum = 0;                                                                                        \
        for (integer i = 0; i < *n; i++)                                                                     \
            sum += (type)fabs((double)x[i * *incx]);                                                         \
        return sum;                                                                                          \
    }
#ifndef UNKNOWN
ASUM(dasum_, double, double)
#endif
ASUM(sasum_, real_result, float)

double cblas_dnrm2(integer n, const double *x, integer incx)
{
    double norm = 0;
    for (integer i = 0; i < n; i++)
        norm = hypot(norm, x[i * (incx < 0 ? -incx : incx)]);
    return norm;
}

#ifdef RESULT_POINTER
#define GIVE *result =
#else
#define GIVE return
#endif
#define DOTU(name, type)                                                                                     \
    COMPLEX_DOT(name, type)                                                                                  \
    {                                                                                                        \
        type sum = 0;                                                                                        \
        for (integer i = 0; i < *n; i++)                                                                     \
            sum += x[i * *incx] * y[i * *incy];                                                              \
        GIVE sum;                                                                                            \
    }
DOTU(cdotu_, float _Complex)
DOTU(zdotu_, double _Complex)
