/* Prints what each routine of own.h gives. */
#include "own.h"

#include <complex.h>
#include <stdio.h>

int main(void)
{
    double x[] = {1, 2, -4, 8};
    const float f[] = {0x1p24F, 1, 1, 0x1p25F};
    int i[] = {1, 2, 4, 8}, two = 2, four = 4;
    int64_t n = 4;
    float total;
    vsum_(x, &n, &total);
    printf("%g %.0f %Lg %d ", vec_sum(x, 4), wide_sum(3, f), long_sum(x, 4),
           byte_sum(3, (signed char[]){-100, -100, 1}));
    printf("%.0f %g %g ", strided_max(f, 2, 2), average(i, 4), inner(2, x, 1, x, 2));
    printf("%g ", cimag(complex_sum((double complex[]){1 + 2 * I, 3 * I}, 2)));
    printf("%ld %d %d %g ", (long)lowest(x, 4), lowest_(&four, x), isum_(i, &two, &two), total);
    printf("%g %g\n", vec_sum(x, 0), inner(2, x, -1, x, 1));
    return 0;
}
