// Inner loops that a group shares, or must not: the loop's own sum, local types, and errno from several calls.
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { ROWS = 64, COLUMNS = 100, Q = 1 };
typedef double real;
static double a[ROWS][COLUMNS], y[ROWS];

int main(void) {
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) a[i][j] = j == 98 ? 1000 : j == 3 ? -1 : 1 + i % 3;
    double total = 0;
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) total += a[i][j];
        for (int j = 0; j < COLUMNS; j++) total = a[i][j] * 2 + fabs(a[i][j]) + total - j;
        y[i] = 1;
    }
    printf("%.1f\n", total);
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double s = 0, t = 0;
        for (int j = 0; j < COLUMNS; j++) {
            enum { Q = 4 };
            s = s + Q;
        }
        for (int j = 0; j < COLUMNS; j++) {
            typedef float real;
            t = (real)t + a[i][j] / 7;
        }
        y[i] = s + t;
    }
    printf("%a %d\n", y[ROWS - 1], (int)sizeof(real) + Q);
    errno = 0;
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double s = 0;
        for (int j = 0; j < COLUMNS; j++) {
            s += sqrt(a[i][j]) > 1;
            s += exp(a[i][j]) > 1;
        }
        y[i] = s;
    }
    printf("%g %d\n", y[ROWS - 1], errno == ERANGE);
#pragma redux
    for (int i = 0; i < ROWS; i++) {
        double s = 0;
        for (int j = 0; j < (int)fmax(sqrt(-1. - i), COLUMNS); j++) s += exp(a[i][j]) > 1;
        y[i] = s;
    }
    printf("%g %d\n", y[ROWS - 1], errno == EDOM);
    return 0;
}
