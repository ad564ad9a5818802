/* A division that the loop skips does not trap when held exceptions are raised again. Nor does a GPU lose the
 * errno of a call whose result is an integer. */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { N = 100000 };
static double x[N];

int main(void)
{
    double total = 0;
    long exponents = 0;
    fenv_t held;
    for (int i = 0; i < N; i++)
        x[i] = i % 3;
    errno = 0;
#pragma redux sum(exponents)
    for (int i = 0; i < N; i++)
        exponents += ilogb(x[i]) == 1;
    printf("%ld %d\n", exponents, errno);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO);
    feholdexcept(&held);
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        if (x[i] > 0)
            total += 1 / x[i];
    feupdateenv(&held);
    printf("%.1f\n", total);
    return 0;
}
