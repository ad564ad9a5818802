// A division that only some terms make leads to consecutive elements; and a temporary is set by only some terms of a dense sum.
#include <stdio.h>

enum { H = 50, W = 200 };
static long mask[H * W];
static double x[H * W], out[H * W];

static double shifted(size_t n, size_t k)
{
    double s = 0;
#pragma redux
    for (size_t i = 0; i < n; i++)
        if (!mask[i]) s += x[i + n % k];
    return s;
}

static void stretched(size_t h, size_t w, size_t k)
{
#pragma redux
    for (size_t i = 0; i < h; i++)
        for (size_t j = 0; j < w; j++)
            if (mask[i * w + j]) {
                size_t row = i;
                row /= k;
                out[i * w + j] = x[row * w + j] + x[i % k * w + j];
            }
}

static void last_of_dense(int rows, int columns)
{
    double sums[W] = {0}, last = -1, other = -1;
#pragma redux sum(sums[0:W])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (x[i * columns + j] == 1 || x[i * columns + j] == columns) {
                last = x[i * columns + j];
                sums[j] += last;
            }
#pragma redux sum(sums[0:2])
    for (int i = 0; i < rows * columns; i++)
        if (x[i] == 31 || x[i] == 32) {
            other = x[i];
            sums[1] += other;
        }
    printf("%.0f %.0f %.0f\n", sums[1], last, other);
}

int main(void)
{
    volatile size_t k = 7;
    double s = 0;
    for (int i = 0; i < H * W; i++) mask[i] = i % 3, x[i] = i;
    for (size_t n = 40; n < 3000; n *= 2) printf("%.0f\n", shifted(n, k));
    stretched(H, W, k);
    for (int i = 0; i < H * W; i++) s += out[i];
    printf("%.0f\n", s);
    last_of_dense(H, 40);
    return 0;
}
