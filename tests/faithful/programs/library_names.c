/* The file's own function counts, whatever its name; and the C library's macros parse under any options.
 * cflags: -Os -fno-builtin | -O2 -fno-builtin -fsignaling-nans
 * cc: gcc
 * spreads: 1 */
#include <math.h>
#include <stdio.h>

enum { N = 400000 };
static double x[N];

double cbrt(double v)
{
    return v + 1;
}

int main(void)
{
    double total = 0;
    for (int i = 0; i < N; i++)
        x[i] = i % 8;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += cbrt(x[i]) + (fpclassify(x[i]) == FP_ZERO);
    printf("%.1f\n", total);
    return 0;
}
