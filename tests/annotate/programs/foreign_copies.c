/* flags: --openmp */
/* cflags: -fopenmp */
/* warns: left */
/* OpenMP's private copies leave the variables as they were, so loops that show this keep their directives. */
#include <stdio.h>

enum { N = 3000 };

static int x[N], scratch = 7;

static void copies(int n)
{
    long s = 0;
    int i = 7, j = 7, t = 7, last = 7, w[N] = {0};
#pragma omp parallel for reduction(+ : s) private(j)
    for (i = 0; i < n; i++)
        for (j = 0; j < 40; j++)
            s += x[i];
    printf("%d %d ", i, j);
#pragma omp parallel for reduction(+ : s) private(t) lastprivate(last)
    for (int k = 0; k < n; k++) {
        t = last = x[k];
        s += t;
    }
#pragma omp parallel for reduction(+ : s) private(scratch)
    for (int k = 0; k < n; k++) {
        scratch = x[k];
        s += scratch;
    }
#pragma omp parallel for reduction(+ : s) firstprivate(w)
    for (int k = 0; k < n; k++)
        s += w[k] += k + 1;
#pragma omp parallel for reduction(+ : s)
    for (int k = 0; k < n; k++) {
        int weight = 2, row = 0;
#pragma omp simd private(weight) reduction(+ : row)
        for (int column = 0; column < 40; column++) {
            weight = column;
            row += weight;
        }
        s += row * weight;
    }
    printf("%ld %d %d %d %d\n", s, t, last, scratch, w[0]);
}

static long within_region(int n, const int *values)
{
    long total = 0;
#pragma omp parallel for default(none) shared(n, values) reduction(+ : total) ordered
    for (int round = 0; round < 4; round++) {
        long s = 0;
#pragma redux sum(s)
        for (int i = 0; i < n; i++)
            s += values[i];
        total += s * round;
    }
    return total;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i * 7 % 101 + 1;
    for (int n = N; n > 0; n /= 7) {
        copies(n);
        printf("%ld\n", within_region(n, x));
    }
    return 0;
}
