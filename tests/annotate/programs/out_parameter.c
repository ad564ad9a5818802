/* warns: share */
/* gpu: none */
/* A function without a body that returns its result through a variable from outside the loop. */
#include <stdio.h>

static void twice(int x, int *result) { *result = 2 * x; }
static void (*volatile any_function)(int, int *) = twice;

static long total(int n, void (*f)(int, int *))
{
    long s = 0, t = 0;
    int result = 0, own;
#pragma redux sum(s) independent
    for (int i = 0; i < n; i++) {
        f(i, &result);
        s += result;
    }
#pragma redux sum(t) independent private(own)
    for (int i = 0; i < n; i++) {
        f(i, &own);
        t += own;
    }
    return s * 3 + t;
}

int main(void)
{
    for (int n = 3000; n > 0; n /= 7)
        printf("%ld\n", total(n, any_function));
    return 0;
}
