// Gathers, row pointers, pointers in structs, an assertion and a mirrored halo, all with no extent given.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, GHOST = 3 };

struct mesh {
    int *pick;
    double *values, ***grid;
};

static double gather(const struct mesh *m, double *out, int n) {
    double sum = 0;
#pragma redux
    for (int i = 0; i < n; i++) {
        assert(m->pick[i] >= 0);
        sum += out[i] = m->values[m->pick[i]];
    }
    return sum;
}

static double smooth(double ***to, double ***from) {
    double sum = 0;
#pragma redux independent collapse(3)
    for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++) sum += to[i][j][k] += from[i - 1][j][k] + from[i + 1][j][k];
    return sum;
}

static void mirror(double *a, int rows, int width, int depth) {
#pragma redux
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < depth; k++) a[i * width + GHOST - 1 - k] = a[i * width + GHOST + k];
}

static double ***new_grid(void) {
    double ***grid = malloc(N * sizeof *grid);
    for (int i = 0; i < N; i++) {
        grid[i] = malloc(N * sizeof **grid);
        for (int j = 0; j < N; j++) {
            grid[i][j] = malloc(N * sizeof ***grid);
            for (int k = 0; k < N; k++) grid[i][j][k] = (i + 2 * j + 3 * k) % 10;
        }
    }
    return grid;
}

int main(void) {
    struct mesh m = {malloc(N * N * sizeof(int)), malloc(9 * N * N * sizeof(double)), new_grid()};
    double *out = malloc(N * N * sizeof *out), ***other = new_grid();
    for (int i = 0; i < 9 * N * N; i++) m.values[i] = i % 23;
    for (int reach = 1; reach <= 9; reach *= 3) { /* each call goes beyond the last one's extent */
        for (int i = 0; i < N * N; i++) m.pick[i] = i * 37 % (N * N) * reach;
        printf("%.1f", gather(&m, out, N * N));
        printf(" %.1f\n", out[N]);
    }
    printf("%.1f\n", smooth(other, m.grid));
    printf("%.1f\n", smooth(m.grid, other));
    mirror(out, N, N, GHOST);
    printf("%.1f %.1f %.1f\n", m.grid[N / 2][3][N - 1], out[5 * N], out[(N - 1) * N + 2]);
    return 0;
}
