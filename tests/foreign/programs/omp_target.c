// Offloaded constructs, with data directives, and one that is left among them.
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000 };

#pragma omp declare target
static double twice(double v) { return 2 * v; }
#pragma omp end declare target

int main(void)
{
    double *x = malloc(N * sizeof *x), y[N], s = 0, t = 7, lost = 1;
    int device = 0, found = 0, row = -1, column = -1;
    for (int i = 0; i < N; i++) x[i] = i % 7, y[i] = 0;
#pragma omp target enter data map(to : x[0:N])
#pragma omp target data map(tofrom : y)
    for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for nowait if(target : step) // runs
        for (int i = 0; i < N; i++) y[i] += twice(x[i]);
#pragma omp taskwait // left: whoever calls
#pragma omp target map(tofrom : s) map(to : t)
        {
            lost = y[3];
            y[0] = lost;
#pragma omp parallel for reduction(+ : s) // runs
            for (int i = 0; i < N; i++) s += y[i] + t;
        }
#pragma omp target parallel for device(device) schedule(static, 1) num_threads(2) // left: may store
        for (int i = 0; i < N; i++) y[(int)(i * 7L % N)] += 1;
#pragma omp target update from(y[0:10])
        printf("%.0f %.0f %.0f\n", s, y[5], lost);
        x[5] += y[5];
#pragma omp target update to(x[5:1])
    }
#pragma omp target teams distribute parallel for shared(found)
    for (int i = 0; i < N; i++) if (i == 77) found = 1;
#pragma omp target teams distribute parallel for simd collapse(2)
    for (row = 0; row < N / 8; row++)
        for (column = 0; column < 8; column++) y[row * 8 + column] += 1;
#pragma omp target exit data map(delete : x[0:N])
    printf("%.0f %.0f %d %d %d\n", y[0], y[N - 1], found, row, column);
    free(x);
    return device;
}
