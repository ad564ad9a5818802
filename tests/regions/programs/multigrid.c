/* The levels of a multigrid cycle, behind row pointers, stay on the GPU however small they are. */
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = 3, CYCLES = 2 };

#define EACH_INNER(n) \
    for (int i = 1; i < (n) - 1; i++) for (int j = 1; j < (n) - 1; j++) for (int k = 1; k < (n) - 1; k++)

static int side(int level) { return (2 << level) + 2; }

static double ***grid(int n) {
    double ***planes = malloc((size_t)n * sizeof *planes), **rows = malloc((size_t)(n * n) * sizeof *rows),
           *cells = malloc((size_t)(n * n * n) * sizeof *cells);
    for (int i = 0; i < n * n * n; i++) cells[i] = i % 5;
    for (int i = 0; i < n * n; i++) rows[i] = cells + i * n;
    for (int i = 0; i < n; i++) planes[i] = rows + i * n;
    return planes;
}

static void smooth(double ***u, double ***r, int n) {
#pragma redux
    EACH_INNER(n) u[i][j][k] += (r[i - 1][j][k] + r[i][j + 1][k] + r[i][j][k - 1]) / 4;
}

static void coarsen(double ***coarse, double ***fine, int n) {
#pragma redux
    EACH_INNER(n) coarse[i][j][k] = (fine[2 * i][2 * j][2 * k] + fine[2 * i - 1][2 * j - 1][2 * k - 1]) / 2;
}

static void refine(double ***fine, double ***coarse, int n) {
#pragma redux
    EACH_INNER(n) fine[i][j][k] -= coarse[(i + 1) / 2][(j + 1) / 2][(k + 1) / 2];
}

static _Thread_local double own;

static void count(double **cells, int n) {
#pragma redux
    for (int i = 0; i < n; i++) for (int j = 0; j < 1; j++) cells[i][j] += i + 1;
}

int main(void) {
    double ***u[LEVELS], ***r[LEVELS];
    for (int level = 0; level < LEVELS; level++) u[level] = grid(side(level)), r[level] = grid(side(level));
#pragma redux data
    for (int cycle = 0; cycle <= CYCLES; cycle++) {
        fprintf(stderr, "forbid: %s\n", cycle == 1 ? "the GPU" : "nothing");
        if (cycle == CYCLES) break;
        for (int level = LEVELS - 1; level > 0; level--) coarsen(r[level - 1], r[level], side(level - 1));
        for (int level = 0; level < LEVELS; level++) {
            if (level) refine(r[level], u[level - 1], side(level));
            smooth(u[level], r[level], side(level));
        }
    }
    for (int level = 0; level < LEVELS; level++) printf("%g %g\n", u[level][1][2][1], r[level][2][1][2]);
    double *cells[] = {&own, u[0][0][0]};
#pragma redux data
    for (int round = 0; round < 2; round++) { /* plain code reads a scalar without notice */
        count(cells, 2);
        printf("%g\n", own);
    }
    return 0;
}
