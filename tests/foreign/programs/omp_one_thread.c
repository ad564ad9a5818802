// It needs its runtime. A dependence is harmless where a loop has one thread, so it may not be given more.
#include <stdio.h>

enum { N = 300 };
static double grid[N * N];

#define SWEEP for (int i = 1; i < n - 1; i++) for (int j = 1 + (i + c) % 2; j < n - 1; j += 2) u[i * n + j] = u[(i - 1) * n + j - 1] + 1

static void show(void)
{
    double total = 0;
    for (int i = 0; i < N * N; i++) total += grid[i], grid[i] = 0;
    printf("%.17g\n", total);
}

__attribute__((noinline)) void sweeps(double *u, int n, int c)
{
#pragma omp parallel for num_threads(1)
    SWEEP;
    show();
#pragma omp parallel if (c > 5)
#pragma omp for
    SWEEP;
    show();
#pragma omp parallel
#pragma omp single
#pragma omp parallel for
    SWEEP;
    show();
#pragma omp for
    SWEEP;
    show();
#pragma omp target parallel for if (c > 5) map(u[:n * n])
    SWEEP;
    show();
}

int main(void)
{
    sweeps(grid, N, 0);
    return 0;
}
