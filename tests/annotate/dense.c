/* Dense sections have the order that the manual gives, on any device. Exits with 0 if they do. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 150000, MOST_COLUMNS = 3000 };
static double x[MOST_TERMS], got[MOST_COLUMNS], wanted[MOST_COLUMNS], copies[MOST_TERMS];
static int failures;

static void expect_wanted(const char *what, long rows, long cells)
{
    if (memcmp(got, wanted, (size_t)cells * sizeof *got) != 0)
        failures += printf("wrong: %s, %ld x %ld\n", what, rows, cells);
}

static double element(long row, long cell, long cells)
{
    return x[row * cells + cell];
}

static double below_diagonal(long row, long cell, long cells)
{
    return cell <= row ? x[row * cells + cell] : -0.0;
}

static double moment(long row, long cell, long cells)
{
    const volatile double product = x[3 * row + cell / 3] * x[3 * row + cell % 3];
    (void)cells;
    return product;
}

/* Also starts `got`. */
static void model(double (*term)(long, long, long), long rows, long cells, long lanes)
{
    const long run = 256 * lanes;
    long runs = (rows + run - 1) / run * lanes;
    for (long j = 0; j < cells; j++)
        got[j] = wanted[j] = 1.0 / (double)(j + 3);
    double *const sums = runs > 1 ? copies : wanted;
    for (long k = 0; k < runs * cells; k++)
        copies[k] = -0.0;
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < cells; j++)
            sums[(i / run * lanes + i % lanes) * cells + j] += term(i, j, cells);
    for (; runs > 1; runs = (runs + 1) / 2)
        for (long k = 0; k < runs / 2 * cells; k++)
            copies[k] += copies[(runs + 1) / 2 * cells + k];
    for (long j = 0; j < cells && sums == copies; j++)
        wanted[j] += copies[j];
}

static void add_columns(long rows, long columns)
{
#pragma redux sum(got [0:columns])
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            got[j] += x[i * columns + j];
}

static void check_columns(long rows, long columns)
{
    double **const table = malloc((size_t)rows * sizeof *table);
    model(element, rows, columns, 1);
    add_columns(rows, columns);
    expect_wanted("columns", rows, columns);

    model(element, rows, columns, 1);
    for (long i = 0; i < rows; i++)
        table[i] = x + i * columns;
#pragma redux sum(got [0:columns])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            got[j] += table[i][j];
    expect_wanted("row pointers", rows, columns);
    free(table);
}

static void check_triangle(long side)
{
    model(below_diagonal, side, side, 1);
#pragma redux sum(got [0:side])
    for (long i = 0; i < side; i++)
        for (long j = 0; j <= i; j++)
            got[j] += x[i * side + j];
    expect_wanted("a triangle", side, side);
}

static void check_moments(long n)
{
    double m[3][3];
    model(moment, n, 9, n > 256 ? 32 : 1);
    memcpy(m, got, sizeof m);
#pragma redux sum(m)
    for (long i = 0; i < n; i++)
        for (int p = 0; p < 3; p++)
            for (int q = 0; q < 3; q++)
                m[p][q] += x[3 * i + p] * x[3 * i + q];
    memcpy(got, m, sizeof m);
    expect_wanted("moments", n, 9);
}

/* Two columns meet in each element here, so the section is not dense. */
static void check_neighbours(long rows, long columns)
{
    memset(got, 0, sizeof got);
#pragma redux sum(got [0:columns + 1])
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++) {
            got[j] += 1;
            got[j + 1] += 0.5;
        }
    for (long j = 0; j <= columns; j++)
        wanted[j] = (double)rows * ((j < columns) + 0.5 * (j > 0));
    expect_wanted("neighbours", rows, columns + 1);
}

static void check_counts(long rows, long columns)
{
    int counts[64] = {0};
    float sums[64] = {0};
#pragma redux sum(counts [0:columns], sums [0:columns])
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            if (i % 4 == j % 4) {
                counts[j]++;
                sums[j] -= 2;
            }
    for (long j = 0; j < columns; j++) {
        got[j] = counts[j] + 10.0 * sums[j];
        wanted[j] = -19.0 / 4 * (double)rows;
    }
    expect_wanted("counts", rows, columns);
}

/* An overflow that no sum sees must not change the order, since a GPU cannot notice it. */
static void check_harmless_overflow(long rows, long columns, double huge)
{
    model(element, rows, columns, 1);
#pragma redux sum(got [0:columns])
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            got[j] += x[i * columns + j] + 1 / (huge * (double)(i + 2));
    expect_wanted("a harmless overflow", rows, columns);
}

/* The second run overflows by itself, but not after the first. */
static void check_range(void)
{
    enum { ROWS = 600, COLUMNS = 40 };
    memset(x, 0, sizeof x);
    memset(got, 0, sizeof got);
    memset(wanted, 0, sizeof wanted);
    x[0] = -DBL_MAX;
    x[300 * COLUMNS] = x[301 * COLUMNS] = wanted[0] = DBL_MAX;
    x[1] = wanted[1] = INFINITY;
    add_columns(ROWS, COLUMNS);
    expect_wanted("range", ROWS, COLUMNS);
}

int main(void)
{
    static const long shapes[][2] = {{3, 5},    {3, 5},    {40, 33},   {256, 70},  {257, 70},
                                     {2, 3000}, {5000, 1}, {9001, 10}, {700, 200}, {1, 100}};
    for (long k = 0; k < MOST_TERMS; k++)
        x[k] = ldexp((double)rand() / RAND_MAX - 0.4, rand() % 20);
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++)
        check_columns(shapes[k][0], shapes[k][1]);
    check_triangle(50);
    check_triangle(380);
    for (long n = 20; n < MOST_TERMS / 3; n *= 7)
        check_moments(n);
    check_neighbours(1000, 50);
    check_counts(2000, 45);
    check_harmless_overflow(1000, 50, DBL_MAX);
    check_range();
    return failures != 0;
}
