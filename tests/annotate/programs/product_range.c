/* Products that stay in range from left to right, though a lane's share or a row's would not. */
#include <complex.h>
#include <stdio.h>

static void real(int n)
{
    float p = 1;
    double q = 0x1p1000;
#pragma redux prod(p)
    for (int i = 0; i < n / 10; i++)
        for (int j = 0; j * j < 1600; j++)
            p *= i == 0 ? 8 : i == 1 ? 0.0625f : 1;
#pragma redux prod(q)
    for (int i = 0; i < n; i++)
        q = q * (i == 5 ? 0x1p-600 : 1) * (i == 5 ? 0x1p-600 : 1);
    printf("%a %a ", p, q);
}

static void complexes(int n)
{
    double complex z = 1, each[2] = {1, I};
#pragma redux prod(z) device(cpu)
    for (int i = 0; i < n; i++)
        z *= i % 2 ? 0.125 * I : -8.0 * I;
#pragma redux prod(each) device(cpu)
    for (int i = 0; i < n; i++)
        each[i % 2] *= i < 8 ? 2.0 : 1.0;
    printf("%g %g %g %g\n", creal(z) + 0, cimag(z) + 0, creal(each[0]), cimag(each[1]));
}

int main(void)
{
    for (int n = 50000; n > 0; n /= 10) {
        real(n);
        complexes(n);
    }
    return 0;
}
