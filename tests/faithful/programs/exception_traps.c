/* An enabled trap fires where the plain loop's would, and nowhere else. */
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>

enum { N = 200000 };
double x[N];

__attribute__((noinline)) static void inverses(double floor)
{
    double total = 0;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        if (x[i] > floor)
            total += 1 / x[i];
    printf("%g\n", total);
    fflush(stdout);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i == N - 9 ? 0 : 4;
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
    inverses(1);
    inverses(-1);
    return 0;
}
