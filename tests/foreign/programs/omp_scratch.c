// A thread's array is scratch only if nothing before the loop has filled it, and a reduction's copy is the thread's own.
#include <stdio.h>
#include <string.h>

enum { N = 3000 };
static int y[N];

static int sum_of_two(int *v) { return v[0] + v[1]; }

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
#pragma omp parallel // left: 'w'
    {
        int w[8];
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < 8; k++) w[k] = k;
            y[i] += w[i % 8];
        }
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < 4; k++) w[k] = i;
            for (int k = 0; k < 4; k++) y[i] += w[k + 2];
        }
    }
#pragma omp parallel // left: 't'
    {
        int t;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) y[i] += t = 5;
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            if (y[i] < 0) t = 5;
            y[i] += t;
        }
    }
#pragma omp parallel // left: 'kept'
    {
        int kept[2];
        for (int step = 0; step < 2; step++) {
#pragma omp for schedule(static) // left
            for (int i = 0; i < N; i++) {
                if (step == 0) kept[1] = 11;
                kept[0] = i;
                y[i] += kept[0] + kept[1];
            }
        }
    }
#pragma omp parallel // left: 'w'
    {
        int w[2];
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) y[i] += (w[0] = 2) + (w[1] = 3);
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) y[i] += sum_of_two(w);
    }
#pragma omp parallel // left: 'w'
    {
        int w[2];
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) y[i] += (w[0] = 2) + (w[1] = 3);
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            w[0] = i;
            y[i] += sum_of_two(&w[0]);
        }
    }
#pragma omp parallel
    for (int step = 0; step < 2; step++) {
        int w[4];
#pragma omp for // runs
        for (int i = 0; i < N; i++) {
            w[0] = 0;
            for (int k = 1; k < 4; k++) w[k] = w[k - 1] + i % 5;
            y[i] += w[3];
        }
    }
    static int lengths[N];
#pragma omp parallel // left: 'w'
    {
        int w[8];
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < 8; k++) w[k] = k;
            y[i] += w[i % 8];
        }
#pragma omp for schedule(static) // left
        for (int i = 0; i < N; i++) {
            int *length = lengths + i;
            length[0] = 4;
            for (int k = 0; k < length[0]; k++) w[k] = i;
            length[0] = 8;
            for (int k = 0; k < length[0]; k++) y[i] += w[k];
        }
    }
    const int width = 5 + (y[0] & 1);
#pragma omp parallel
    {
        int w[8], square[3][3];
        struct { int a, b; } pair;
        for (int step = 0; step < 2; step++) {
#pragma omp for // runs
            for (int i = 0; i < N; i++) {
                for (int k = 0; k < width; k++) w[k] = i + k;
                for (int m = 1; m < width - 1; m++) y[i] += w[m + 1] * w[m - 1] % 7;
                pair.a = i;
                y[i] += pair.a % 3;
            }
#pragma omp for // runs
            for (int i = 0; i < N; i++) {
                memset(w, 0, sizeof w);
                w[i % 8] = 1;
                for (int j = 0; j < 3; j++)
                    for (int k = 2; k >= 0; k--) square[j][k] = w[j + k];
                y[i] += square[i % 3][1];
            }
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
