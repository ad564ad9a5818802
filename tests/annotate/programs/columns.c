// Iterations that each own a column, and carry values along it; and look-alikes that reach into a neighbour's.
#include <stdio.h>

enum { N = 70, SIDE = 12 };
static double a[N][N], b[N][N], r[SIDE][SIDE][40][5];

static void show(void) {
    double mixed = 0;
    for (int i = 0; i < N * N; i++) mixed = mixed * 0.999 + a[i / N][i % N] + 3 * b[i / N][i % N];
    printf("%a\n", mixed);
    for (int i = 0; i < N * N; i++) a[i / N][i % N] = i * 7 % 13, b[i / N][i % N] = i % 5;
}

static void sweep(double *p, int rows, int columns, int stride) {
#pragma redux
    for (int j = 0; j < columns; j++) {
        for (int i = 1; i < rows; i++) p[i * stride + j] += p[(i - 1) * stride + j] / 2;
        for (int i = rows - 2; i >= 0; i--) p[i * stride + j] -= p[(i + 1) * stride + j] / 4;
    }
    show();
}

static void reach(int rows, int columns, int aside) {
#pragma redux
    for (int j = 0; j < columns; j++) {
        for (int i = 1; i < rows; i++) a[i][j] += a[i - 1][j + aside] / 2;
        b[0][j] = a[rows - 1][j];
    }
    show();
}

static void short_columns(int columns) {
#pragma redux
    for (int j = 0; j < columns; j++) {
        for (int i = 1; i < 6; i++) a[i][j] += a[i - 1][j];
        b[0][j] = a[3][j] + a[5][j];
        a[2][j] = 1;
        for (int i = 0; i < 4; i++) b[i + 1][j] = a[i][j];
    }
    show();
}

/* Only the two outer loops are independent. */
static void substitute(int n, int length) {
    for (int i = 0; i < SIDE * SIDE * 200; i++) r[i / 200 / SIDE][i / 200 % SIDE][i / 5 % 40][i % 5] = i % 3;
#pragma redux
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = length - 2; k >= 0; k--)
                for (int x = 0; x < 5; x++)
                    for (int y = 0; y < 5; y++) r[i][j][k][x] -= r[i][j][k + 1][y] / (8 + x + y);
    printf("%a %a\n", r[0][1][0][2], r[n - 1][n - 1][7][4]);
}

int main(void) {
    show();
    sweep(&a[0][0], N, N, N);
    sweep(&a[0][0], 40, N, N - 1); /* the last column is also the first */
    reach(N, N, 0);
    reach(N, N - 1, 1);
    short_columns(N);
    substitute(SIDE, 40);
    return 0;
}
