/* cflags: -std=c2x */
/* from clang: 21 */
/* gpu: no */
/* The lengths of arrays, fixed and variable; and a variable of nullptr's type. */
#include <stdio.h>

static double lengths(int n, int m, const double *given)
{
    double grid[n][m], fixed[7], s = 0;
    typeof(nullptr) none = nullptr;
    for (int i = 0; i < n; i++)
        grid[i][0] = i % 5;
#pragma redux sum(s)
    for (int i = 0; i < n; i++)
        s += grid[i][0] + _Countof(grid) + 1000 * _Countof(grid[0]) + _Countof(fixed) + sizeof grid[0] + (given != none);
    return s;
}

int main()
{
    for (int n = 3000; n > 0; n /= 6)
        printf("%.0f\n", lengths(n, n % 7 + 2, n % 3 ? &(double){1} : nullptr));
}
