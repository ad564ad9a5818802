// Stencils, row totals, triangles with a preamble, and columns.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned mix(unsigned k) { k *= 2654435761u; return (k ^ k >> 15) * 2246822519u >> 8; }

enum { M = 45, N = 70 };

static double sweep(int m, int n, const double *u, double *v) {
    double change = 0;
    int i, j;
#pragma redux max(change)
    for (i = 1; i < m - 1; i++)
        for (j = 1; j < n - 1; j++) {
            v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
            change = fmax(change, fabs(v[i * n + j] - u[i * n + j]));
        }
    return change;
}

int main(void) {
    static double u[M * N], v[M * N], y[M], table[M][N];
    double s = 0, pairs = 0, scans = 0, columns = 0, row, best = -1;
    int bi = -1, bj = -1, j = -1;
    for (int i = 0; i < M * N; i++) u[i] = table[i / N][i % N] = mix(i) % 256;
    printf("%.4f\n", sweep(M, N, u, v));
    printf("%.4f\n", sweep(M, N, v, u));
#pragma redux sum(s)
    for (int i = 0; i < M; i++) {
        y[i] = 0;
        for (j = 0; j < N; j++) y[i] += u[i * N + j];
        s += y[i];
    }
#pragma redux sum(pairs) argmax(best, bi, bj)
    for (int i = 0; i < M; i++) {
        row = y[i];
        for (int k = i + 1; k < M; k++) {
            pairs += fabs(row - y[k]);
            if (row + y[k] > best) { best = row + y[k]; bi = i; bj = k; }
        }
    }
#pragma redux sum(scans)
    for (int i = 0; i < M; i++)
        for (int k = 1; k < N; k++) { table[i][k] += table[i][k - 1]; scans += table[i][k]; }
#pragma redux sum(columns)
    for (int k = 0; k < N; k++) {
        double top = 0;
        for (int i = 0; i < M; i++) { table[i][k] -= k; top = fmax(top, table[i][k]); }
        columns += top;
    }
    printf("%.4f %d %.4f %.4f %d %d %.1f %.1f\n", s, j, pairs, best, bi, bj, scans, columns);
    return 0;
}
