/* Jacobi sweeps for the temperature of a plate whose edges are held fixed. A sweep writes the new grid and
 * finds the largest change in one pass. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 16, COLUMNS = 120, MAX_SWEEPS = 5000 };

static double sweep(double to[ROWS][COLUMNS], double from[ROWS][COLUMNS])
{
    double change = 0;
#pragma redux max(change)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS - 1; j++) {
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
            change = fmax(change, fabs(to[i][j] - from[i][j]));
        }
    return change;
}

/* This is harmonic, so with it on the edges the plate settles to it everywhere. */
static double steady(int i, int j)
{
    return (double)(i * i - j * j) / (COLUMNS * COLUMNS);
}

int main(void)
{
    static double a[ROWS][COLUMNS], b[ROWS][COLUMNS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            if (i == 0 || i == ROWS - 1 || j == 0 || j == COLUMNS - 1)
                a[i][j] = b[i][j] = steady(i, j);

    int sweeps = 0;
#pragma redux data
    {
        for (double change = 1; change > 1e-8 && sweeps < MAX_SWEEPS; sweeps += 2) {
            sweep(b, a);
            change = sweep(a, b);
        }
    }

    double error = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            error += fabs(a[i][j] - steady(i, j)) / (ROWS * COLUMNS);
    printf("%d sweeps, mean error %.2e\n", sweeps, error);
    return sweeps < MAX_SWEEPS && error < 1e-5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
