/* Calls dialect.h's routines with arguments that any other convention would misread. */
#include "dialect.h"

#include <complex.h>

int call_all(void)
{
    const double x[] = {3, -4};
    const float f[] = {1.5F, -2};
    const float complex c[] = {1 + 2 * I, 3};
    const double complex z[] = {1 + 2 * I, 3};
    /* With 32 bits, each has a neighbour that spoils a 64-bit read. With 64, `none` is 2 in its low half. */
    const integer two[] = {2, -1}, one[] = {1, -1};
    const integer none = sizeof none == 8 ? (integer)(2 - (INT64_C(1) << 32)) : -2;
    float complex c_dot;
    double complex z_dot;
    CALL(cdotu_, c_dot, two, c, one, c, one);
    CALL(zdotu_, z_dot, two, z, one, z, one);
    return (sasum_(two, f, one) != 3.5) + (sasum_(&none, f, one) != 0) + (cblas_dnrm2(2, x, -1) != 5) +
           (cblas_dnrm2(none, x, 1) != 0) + (c_dot != 6 + 4 * I) + (z_dot != 6 + 4 * I);
}
