/* `restrict` says nothing of a pointer that is based on the restricted one. */
#include <stdio.h>

enum { N = 3000 };

static int values[N + 1], earlier[N];

static long solve(int n, int *restrict x, const int *columns)
{
    const int *solved = x;
    long s = 0;
#pragma redux sum(s)
    for (int i = 1; i < n; i++) {
        x[i] = (x[i] + solved[columns[i]]) % 1000;
        s += x[i];
    }
    return s;
}

static long shift(int n, int *restrict x, const int *columns)
{
    int *next = &x[1];
    long s = 0;
#pragma redux sum(s)
    for (int i = 1; i < n; i++)
        s += next[i] = x[columns[i] + 1] + 1;
    return s;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        values[i] = i % 5, earlier[i] = i - 1;
    for (int n = N; n > 0; n /= 7) {
        printf("%ld ", solve(n, values, earlier));
        printf("%ld\n", shift(n, values, earlier));
    }
    return 0;
}
