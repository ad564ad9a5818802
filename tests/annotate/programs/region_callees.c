// A loop whose index wraps around runs in place, where the annotated loops that it calls must leave nothing on the GPU.
// gpu: no
#include <stdio.h>

enum { ROWS = 256, COLUMNS = 300 };
static double a[ROWS * COLUMNS], y[ROWS];

static void fill(double *row, int n, double v)
{
#pragma redux
    for (int j = 0; j < n; j++) row[j] = v + j % 3;
}

static void refill(double *rows, double *seconds)
{
#pragma redux
    for (unsigned char i = 250; i != 4; i++) {
        fill(rows + i * COLUMNS, COLUMNS, i);
        seconds[i] = rows[i * COLUMNS + 1];
    }
}

int main(void)
{
#pragma redux data
    {
        fill(a, ROWS * COLUMNS, 1);
        refill(a, y);
    }
    printf("%g\n", y[2]);
#pragma redux data independent
    {
        fill(a, ROWS * COLUMNS, 7);
        refill(a, y);
    }
    printf("%g\n", y[2]);
    return 0;
}
