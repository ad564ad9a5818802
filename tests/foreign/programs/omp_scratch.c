// A thread's array is scratch only if nothing before the loop has filled it, and a reduction's copy is the thread's own.
#include <stdio.h>

enum { N = 3000 };
static int y[N];

int main(void)
{
    long s = 0;
#pragma omp parallel // left: may carry
    {
        int w[8];
#pragma omp simd // left
        for (int k = 0; k < 8; k++) w[k] = k + 1;
#pragma omp for // left
        for (int i = 0; i < N; i++) {
            w[0] = i;
            y[i] = w[0] + w[1 + i % 7];
        }
    }
#pragma omp parallel // left: 'w'
    {
        int w[2];
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            w[1] = 3;
            y[i] += w[1];
        }
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            w[0] = i;
            y[i] += w[0] + w[1];
        }
    }
    int least = 4;
#pragma omp parallel for reduction(min : least) // left: restarts
    for (int i = 0; i < N; i++)
        if (i == 0 || 10 + i < least) least = 10 + i;
    for (int i = 0; i < N; i++) s += y[i];
    printf("%ld %d\n", s, least);
    return 0;
}
