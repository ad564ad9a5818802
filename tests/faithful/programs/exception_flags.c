/* The flags afterwards are those of the plain loop: none lost on another thread, none from a skipped
 * division. spreads: 1 */
#include <fenv.h>
#include <stdio.h>

enum { N = 200000 };
double x[N], y[N];

static void show(double value)
{
    printf("%x %g\n", fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), value);
    feclearexcept(FE_ALL_EXCEPT);
}

__attribute__((noinline)) static double inverses(int n)
{
    double total = 0;
#pragma redux sum(total)
    for (int i = 0; i < n; i++)
        total += 1 / x[i];
    return total;
}

__attribute__((noinline)) static double guarded(int n)
{
    double total = 0;
#pragma redux sum(total)
    for (int i = 0; i < n; i++)
        if (x[i] != 0)
            total += y[i] = 1 / x[i];
    return total;
}

int main(void)
{
    for (int n = N; n > 10; n /= 50) {
        for (int i = 0; i < n; i++)
            x[i] = 2;
        show(inverses(n));
        feraiseexcept(FE_INVALID);
        show(inverses(n));
        x[n - 3] = 0;
        show(inverses(n));
        show(guarded(n));
        for (int i = 0; i < n; i++)
            x[i] = i % 2 ? 0x1p-1022 : -0x1p-1022;
        show(inverses(n));
    }
    return 0;
}
