// OpenACC's compute constructs, with and without directives on their loops.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, ROWS = 60, COLUMNS = 50 };
static double a[N], b[N], y[ROWS];
static int offset = 2;
#pragma acc declare copyin(offset)

#pragma acc routine seq
static double shifted(double v) { return v + offset; }

#pragma acc routine gang
static void halve(double *v)
{
#pragma acc loop gang // runs
    for (int i = 0; i < N; i++) v[i] = floor(v[i] / 2);
}

static void constructs(void)
{
    double s = 1, worst = 0, row = -1, scale = 3, kept = 0;
    int i = -1;
#pragma acc data create(a) copyout(b) copy(y, kept)
    {
#pragma acc parallel loop gang vector async(1) // runs
        for (i = 0; i < N; i++) a[i] = shifted(i * 7 % 101);
#pragma acc wait(1)
#pragma acc kernels
        {
            for (int k = 0; k < N; k++) b[k] = 2 * a[k]; // runs
            b[0] = 1000;
            for (int k = 0; k < N; k++) worst = fmax(worst, b[k] - a[k]); // runs
            for (int k = 1; k < N; k++) b[k] += b[k - 1] > 500; // left: another iteration
        }
#pragma acc parallel loop private(row) // runs
        for (int r = 0; r < ROWS; r++) {
            row = 0;
#pragma acc loop vector reduction(+ : row)
            for (int c = 0; c < COLUMNS; c++) row += a[r * COLUMNS + c];
            y[r] = row;
        }
#pragma acc parallel num_gangs(1)
        {
            scale = kept = y[1];
            halve(b);
#pragma acc loop seq
            for (int step = 0; step < 2; step++) {
#pragma acc loop reduction(+ : s) // runs
                for (int k = 0; k < N; k++) s += scale * b[k];
            }
        }
#pragma acc serial loop reduction(+ : s) // runs
        for (int k = 0; k < N; k++) s += a[k];
#pragma acc kernels loop tile(4, 4) // runs
        for (int r = 0; r < ROWS; r++)
            for (int c = 0; c < COLUMNS; c++) b[c * ROWS + r] += a[r * COLUMNS + c];
    }
    printf("%.0f %.0f %.0f %.0f %.0f %d %.0f %.0f\n", s, worst, row, scale, kept, i, b[77], y[ROWS - 1]);
}

static void scatters(int *count, int bins, const int *pick)
{
#pragma acc parallel loop copy(count[0:bins]) // runs
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        count[(int)a[i] % bins]++;
    }
#pragma acc parallel loop independent // runs on the CPU
    for (int i = 0; i < N; i++) b[pick[i]] = a[i];
#pragma acc parallel loop // left: may store
    for (int i = 0; i < N; i++) a[pick[i]] += 1;
    printf("%d %.0f %.0f\n", count[2], b[14], a[21]);
}

// Each iteration is seen to fill the array, so it does not matter whose that is.
static void reversals(void)
{
    double w[10];
#pragma acc parallel private(w)
    {
#pragma acc loop gang // runs
        for (int t = 0; t < N / 10; t++) {
            for (int i = 0; i < 10; i++) w[i] = a[10 * t + i];
            for (int i = 0; i < 10; i++) b[10 * t + i] = w[9 - i];
        }
#pragma acc loop gang // runs
        for (int t = 0; t < N / 10; t++) {
#pragma acc loop vector
            for (int i = 0; i < 10; i++) w[i] = b[10 * t + i] + t;
#pragma acc loop vector
            for (int i = 0; i < 10; i++) a[10 * t + i] = w[(i + 3) % 10];
        }
    }
    printf("%.0f %.0f\n", b[14], a[21]);
}

int main(void)
{
    int *count = calloc(5, sizeof *count), *pick = malloc(N * sizeof *pick);
    for (int i = 0; i < N; i++) pick[i] = i * 7 % N;
    constructs();
    scatters(count, 5, pick);
    reversals();
    free(count);
    free(pick);
    return 0;
}
