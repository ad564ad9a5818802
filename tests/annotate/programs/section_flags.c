/* Sections of flags whose updates test their own element. The float sum gives even short loops private copies. */
#include <stdio.h>

enum { N = 300000, K = 4 };

static int key[N];
static double x[N];

static void run(int n)
{
    int ok[K] = {1, 5, 1, 1}, mark[K] = {0, 1, 0, 0};
    _Bool bad[K] = {0};
    double s = 0;
#pragma redux and(ok) or(mark, bad) sum(s)
    for (int i = 0; i < n; i++) {
        const int k = key[i];
        if (ok[k] && k != 1 && x[i] < 0)
            ok[k] = 0;
        if (!mark[k] && k != 2 && x[i] < 0)
            mark[k] = 2;
        bad[k] = bad[k] || x[i] > 9;
        if (!bad[k] && k == 3 && x[i] < 0)
            bad[k] = 1;
        s += x[i];
    }
    for (int k = 0; k < K; k++)
        printf("%d %d %d, ", ok[k], mark[k], bad[k]);
    printf("%g\n", s);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        key[i] = i % K, x[i] = i % 7 - 3;
    for (int n = N; n > 0; n /= 30)
        run(n);
    return 0;
}
