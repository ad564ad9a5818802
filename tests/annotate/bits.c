/* Annotated loops against a plain model of the fixed order, bit for bit. Exits 1 at the first difference.
 * The model's products go through a volatile, so that they cannot be fused however this file is built. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LANES = 32, TILE = 1024, MOST = 40000, ROWS = 37 };

static double x[MOST], y[MOST], terms[MOST], totals[MOST];

static double pairs(const double *values, int count)
{
    int half = 1;
    while (2 * half < count)
        half *= 2;
    return count == 1 ? values[0] : pairs(values, half) + pairs(values + half, count - half);
}

static double left_to_right(double sum, const double *values, int count)
{
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static double tile_order(const double *values, int count)
{
    double tiles[MOST / TILE + 1] = {0};
    if (count <= LANES)
        return left_to_right(-0.0, values, count);
    for (int first = 0; first < count; first += TILE) {
        double lanes[LANES];
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = -0.0;
        for (int i = first; i < count && i < first + TILE; i++)
            lanes[i % LANES] += values[i];
        for (int half = LANES / 2; half; half /= 2)
            for (int lane = 0; lane < half; lane++)
                lanes[lane] += lanes[lane + half];
        tiles[first / TILE] = lanes[0];
    }
    return pairs(tiles, (count + TILE - 1) / TILE);
}

static double shifted_product(double a, double b)
{
    return a * b + 0.1;
}

static void expect(const char *name, int count, double got, double wanted)
{
    if (got == wanted)
        return;
    printf("%s of %d: %a, not %a\n", name, count, got, wanted);
    exit(1);
}

static void check_light(int n)
{
    double inline_sum = 0.3, called_sum = 0.3;
#pragma redux sum(inline_sum)
    for (int i = 0; i < n; i++)
        inline_sum += x[i] * y[i] + 0.1;
#pragma redux sum(called_sum)
    for (int i = 0; i < n; i++)
        called_sum += shifted_product(x[i], y[i]);
    const double wanted = n <= LANES ? left_to_right(0.3, terms, n) : 0.3 + tile_order(terms, n);
    expect("light", n, inline_sum, wanted);
    expect("light with a callee", n, called_sum, wanted);
}

static void check_rows(int rows, int n)
{
    double nest = 0.3, heavy = 0.3;
#pragma redux sum(nest)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n; j++)
            nest += x[i * n + j] * y[i * n + j] + 0.1;
    for (int i = 0; i < rows; i++)
        totals[i] = tile_order(terms + i * n, n);
    expect("nest", n, nest,
           rows * n <= LANES ? left_to_right(0.3, terms, rows * n) : 0.3 + pairs(totals, rows));
#pragma redux sum(heavy)
    for (int i = 0; i < rows; i++) {
        double row = 0;
        for (int j = 0; j < n; j++)
            row += x[i * n + j] * y[i * n + j] + 0.1;
        heavy += sqrt(fabs(row)) / 3;
    }
    for (int i = 0; i < rows; i++)
        totals[i] = sqrt(fabs(left_to_right(0, terms + i * n, n))) / 3;
    expect("heavy", n, heavy, 0.3 + pairs(totals, rows));
}

/* Rows of one length are taken four at a time, and others singly. */
static void check_short_rows(int rows, int n, int growth)
{
    double nest = 0.3;
#pragma redux sum(nest)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n + growth * i; j++)
            nest += x[i * LANES + j] * y[i * LANES + j] + 0.1;
    for (int i = 0; i < rows; i++)
        totals[i] = left_to_right(-0.0, terms + i * LANES, n + growth * i);
    expect("short rows", rows, nest, 0.3 + pairs(totals, rows));
}

int main(void)
{
    static const int counts[] = {1,  5,  32,   33,   40,   47,           48,       49,
                                 63, 64, 1000, 1024, 1025, 3 * TILE + 7, 7 * TILE, MOST};
    for (int i = 0; i < MOST; i++) {
        x[i] = sin(i) * (1 << i % 20);
        y[i] = cos(3 * i);
        volatile double product = x[i] * y[i];
        terms[i] = product + 0.1;
    }
    for (size_t k = 0; k < sizeof counts / sizeof counts[0]; k++) {
        check_light(counts[k]);
        check_rows(1, counts[k]);
        check_rows(3, counts[k] % (MOST / 3) + 1);
        check_rows(22, counts[k] % (MOST / ROWS) + 1);
        check_rows(ROWS, counts[k] % (MOST / ROWS) + 1);
    }
    for (int rows = 4; rows < 140; rows++) {
        check_short_rows(rows, 9 + rows % 24, 0);
        check_short_rows(rows % 20 + 4, 9, 1);
    }
    return 0;
}
