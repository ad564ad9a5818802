/* A loop through row pointers runs untested once it has passed, until the host or another loop changes a table. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 48, COLUMNS = 40 };

static void relax(double **to, double **from) {
#pragma redux
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) to[i][j] = to[i][j] / 2 + from[i][j];
}

static void point_at(double **table, double **rows, int step) {
#pragma redux
    for (int i = 0; i < ROWS; i++) table[i] = rows[i / step];
}

static double **new_rows(int seed) {
    double **rows = malloc(ROWS * sizeof *rows);
    for (int i = 0; i < ROWS; i++) {
        rows[i] = malloc(COLUMNS * sizeof **rows);
        for (int j = 0; j < COLUMNS; j++) rows[i][j] = (i * seed + j) % 16;
    }
    return rows;
}

int main(void) {
    static double lone[COLUMNS];
    double **a = new_rows(3), **b = new_rows(5), **table = malloc(ROWS * sizeof *table);
#pragma redux data
    for (int change = 0; change < 5; change++) {
        double sum = 0;
        memcpy(table, a, ROWS * sizeof *table);
        for (int pass = 0; pass < 8; pass++) {
            if (pass == 5 && change == 1) table[7] = table[30];
            if (pass == 5 && change == 2) table[9] = b[10];
            if (pass == 5 && change == 3) table[2] = lone;
            if (pass == 5 && change == 4) point_at(table, a, 2);
            relax(table, b);
        }
        for (int i = 0; i < ROWS; i++) sum += (i + 1) * (a[i][i % COLUMNS] + b[i][3]);
        printf("%.17g %.17g\n", sum, lone[5]);
    }
    for (int i = 0; i < ROWS; i++) free(a[i]), free(b[i]);
    free(a), free(b), free(table);
    return 0;
}
