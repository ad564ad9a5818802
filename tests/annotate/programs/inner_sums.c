// Inner reductions that a group of lanes shares: dense both ways, ragged, and a softmax, with one thread's bits.
#include <stdio.h>

enum { ROWS = 70, COLUMNS = 203 };
static double a[ROWS][COLUMNS], p[ROWS][COLUMNS], x[COLUMNS], y[ROWS];
static int start[ROWS + 1], column[ROWS * COLUMNS], best[ROWS];

static void show(const double *v, int n) {
    double mixed = 0;
    for (int i = 0; i < n; i++) mixed = mixed * 0.75 + v[i];
    printf("%a %a\n", mixed, v[n - 1]);
}

static void sparse(const int *starts, const int *columns, const double *values, const double *from, double *to) {
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++) sum += values[k] * from[columns[k]];
        to[i] = sum;
    }
}

int main(void) {
    for (int i = 0; i < ROWS; i++) {
        start[i + 1] = start[i] + i * i % 97;
        for (int j = 0; j < COLUMNS; j++) a[i][j] = (i * 31 + j * 17) % 101 / 7.0, column[i * COLUMNS + j] = (i + j * j) % COLUMNS;
    }
    for (int j = 0; j < COLUMNS; j++) x[j] = 1.0 / (1 + j);
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        y[i] = 0;
        for (int j = 0; j < COLUMNS; j++) y[i] += a[i][j] * x[j];
    }
    show(y, ROWS);
#pragma redux
    for (int j = 0; j < COLUMNS; j++) {
        double sum = 0;
        for (int i = ROWS - 1; i >= 0; i--)
            if (a[i][j] > 2) sum += a[i][j] * y[i];
        x[j] = sum;
    }
    show(x, COLUMNS);
    sparse(start, column, a[0], x, y);
    show(y, ROWS);
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double top = -1, total = 0;
        int at = 0;
        for (int j = 0; j < COLUMNS; j++)
            if (a[i][j] > top) top = a[i][j], at = j;
        for (int j = 0; j < COLUMNS; j++) total += p[i][j] = 1 / (1 + top - a[i][j]);
        for (int j = 0; j < COLUMNS; j++) p[i][j] /= total;
        best[i] = at;
    }
    show(p[ROWS / 2], COLUMNS);
    printf("%d %d\n", best[1], best[ROWS - 1]);
    return 0;
}
