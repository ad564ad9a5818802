/* Sections that the column alone chooses from, in the ways that people write them. The terms are whole numbers.
 * flags: --openmp */
#include <stdio.h>

enum { ROWS = 700, COLUMNS = 45 };
static double x[ROWS][COLUMNS], c[4 * COLUMNS], grid[6][COLUMNS];
static float single[COLUMNS];

static void show(const char *name)
{
    double digest = 0;
    for (int k = 0; k < 4 * COLUMNS; k++)
        digest += (k + 1) * c[k] + (k + 2) * grid[k % 6][k % COLUMNS] + (k + 3) * single[k % COLUMNS];
    printf("%s %.0f\n", name, digest);
}

static void into(double *to, const double *from, int rows, int columns)
{
#pragma redux sum(to [0:columns])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            to[j] -= from[i * columns + j];
}

static void try_size(int rows, int columns)
{
    int i, j = -1;
    double last = 0;
#pragma redux sum(c [5:3 * columns])
    for (i = rows - 1; i >= 0; i--)
        for (j = columns - 1; j >= 0; j -= 2) {
            last = x[i][j];
            c[5 + 3 * j] += last;
        }
    printf("%d %d %g ", i, j, last);
    show("backwards");
#pragma redux sum(grid [2:2] [0:columns], single)
    for (int p = 0; p < rows / 7; p++)
        for (int q = 0; q < 7; q++)
            for (int r = 0; r < columns; r++) {
                grid[3][r] += x[7 * p + q][r];
                single[r] = single[r] + x[7 * p + q][r] - 1;
            }
    show("deep");
#pragma redux sum(c [0:columns])
    for (int p = 0; p < rows; p++)
        for (int r = p % 3; r < columns; r++)
            c[r] += x[p][r];
    show("late start");
#pragma redux sum(c [0:columns])
    for (int p = 0; p < rows; p++)
        for (int r = 0; r < columns; r++)
            c[r / 2] += x[p][r];
    show("pairs");
#pragma redux sum(c [0:2 * columns])
    for (int p = 0; p < rows; p++)
        for (int r = 0; r < columns; r++) {
            c[r] += 1;
            c[(int)x[p][r] + 8 < columns ? (int)x[p][r] + 8 : 0] += 1;
        }
    show("mixed");
#pragma omp parallel for reduction(+ : c[:4])
    for (int p = 0; p < rows * COLUMNS; p++) {
        c[0] += 1;
        for (int r = 1; r < 4; r++)
            if (x[p / COLUMNS][p % COLUMNS] > r)
                c[r] += r;
    }
    show("light");
#pragma redux data
    {
        into(c, x[0], rows, columns);
        c[1]++;
        into(c, x[0], rows, columns);
    }
    show("in a region");
    into(c + 3, c, 2, columns);
    show("overlapping");
}

int main(void)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            x[i][j] = (i * 31 + j * 17) % 13 - 4;
    try_size(ROWS, COLUMNS);
    try_size(ROWS, 2);
    try_size(100, COLUMNS);
    try_size(300, 0);
    try_size(0, 9);
    try_size(3, 4);
    return 0;
}
