/* Gathered integers that may be the accumulator itself, in a loop that converts both ways. */
/* gpu: no */
#include <stdio.h>

enum { N = 3000 };

static int cell[N], order[N], apart[8];
static double x[N];

static double gather(int n, const int *a, int *out)
{
    double s = 0;
#pragma redux bitxor(out[5]) sum(s)
    for (int i = 0; i < n; i++) {
        out[5] ^= (int)x[i] & 7;
        s = s + a[order[i]] - x[i];
    }
    return s;
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        x[i] = i % 23 * 0.5;
        cell[i] = i % 11;
        order[i] = i * 7 % 100;
    }
    double s = gather(N, cell, apart);
    printf("%.1f %d\n", s, apart[5]);
    s = gather(N, cell, cell);
    printf("%.1f %d\n", s, cell[5]);
    return 0;
}
