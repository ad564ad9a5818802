// Each iteration owns a column, and carries values along it.
#include <stdio.h>

enum { N = 90 };
static double a[N][N], r[N][8][40][2];

int main(int argc, char **argv)
{
    int above = argc + !argv, below = above + 2;
    for (int i = 0; i < N * N; i++) a[i / N][i % N] = i % 7;
#pragma omp parallel for // runs
    for (int j = 0; j < N; j++) {
        for (int i = 1; i < N; i++) a[i][j] += a[i - 1][j] / 2;
        for (int i = N - 2; i >= 0; i--) a[i][j] -= a[i + 1][j] / 4;
    }
#pragma omp parallel for // runs
    for (int i = 0; i < N; i++)
        for (int j = 0; j < 8; j++)
            for (int k = 38; k >= 0; k--)
                for (int x = 0; x < 2; x++)
                    for (int y = 0; y < 2; y++) r[i][j][k][x] += a[i][k + y] - r[i][j][k + 1][y] / 4;
#pragma omp parallel for // runs
    for (int k = 0; k < 40; k++)
        for (int i = 0; i < N; i++) r[i][above][k][1] -= r[i][below][k][1] / 2;
    printf("%a %a %a\n", a[3][N - 1], r[N - 1][7][0][1], r[5][above][9][1]);
    return 0;
}
