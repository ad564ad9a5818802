/* The last call that fails sets errno, and a loop without one leaves it alone.
 * spreads: 2 */
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 100000 };
static double x[N];

static void try(int n, int negative_at, int zero_at)
{
    int positive = 0;
    for (int i = 0; i < n; i++)
        x[i] = i == negative_at ? -1 : i == zero_at ? 0 : 4;
    errno = EBADF;
#pragma redux sum(positive)
    for (int i = 0; i < n; i++)
        positive += log(x[i]) > 0;
    printf("%d ", errno);
    errno = EBADF;
#pragma redux sum(positive)
    for (int i = 0; i < n; i++)
        positive += sqrt(x[i]) > 0;
    printf("%d %d\n", errno, positive);
}

int main(void)
{
    for (int n = N; n > 10; n /= 40) {
        try(n, -1, -1);
        try(n, n - 2, 3);
        try(n, 3, n - 2);
    }
    return 0;
}
