/* Small annotated loops that accumulate into array sections, or exactly. Whatever they print must be the same
 * on the CPU and the GPU, so the sections' terms are whole numbers. */
#include <stdio.h>

enum { ROWS = 61, COLUMNS = 37, N = ROWS * COLUMNS, MANY = 20011 };

static double x[N], top[COLUMNS], total[COLUMNS];
static int key[N], count[MANY];

static void histogram(int n, int bins)
{
    long check = 0;
#pragma redux sum(count [0:bins])
    for (int i = 0; i < n; i++)
        count[key[i] % bins]++;
    for (int bin = 0; bin < bins; bin++)
        check += (long)count[bin] * (bin + 1);
    printf("%ld\n", check);
}

static void columns(int rows, int width)
{
#pragma redux sum(total [0:width]) max(top [0:width])
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < width; j++) {
            total[j] += x[i * width + j];
            if (x[i * width + j] > top[j])
                top[j] = x[i * width + j];
        }
    for (int j = 0; j < width; j++)
        printf("%a %a\n", total[j], top[j]);
}

static void exact(int n)
{
    double sum = 0;
#pragma redux sum(sum) exact
    for (int i = 0; i < n; i++)
        sum += x[i] / (i % 100 ? 3 : 1e-90);
    printf("%a\n", sum);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        key[i] = i * 7919;
        x[i] = i * 37 % 1009;
    }
    histogram(N, COLUMNS);
    histogram(N, MANY);
    columns(ROWS, COLUMNS);
    exact(N);
    return 0;
}
