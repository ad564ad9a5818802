/* A small annotated loop of each form. Whatever it prints must be the same on the CPU and the GPU. */
#include <stdio.h>

enum { ROWS = 7, COLUMNS = 1301, N = ROWS * COLUMNS };

static double x[N], y[N];

static void light(int n)
{
    double sum = 0, most = 0;
    int where = -1;
#pragma redux sum(sum) argmax(most, where)
    for (int i = 0; i < n; i++) {
        y[i] = x[i] / 3;
        sum += y[i];
        if (x[i] > most) {
            most = x[i];
            where = i;
        }
    }
    printf("%a %a %d %a\n", sum, most, where, y[n - 1]);
}

static void nest(int rows, int columns)
{
    double sum = 0;
#pragma redux sum(sum)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            sum += x[i * columns + j] / 7;
    printf("%a\n", sum);
}

static void heavy(int n)
{
    long steps = 0;
#pragma redux sum(steps)
    for (int i = 0; i < n; i++) {
        double left = x[i];
        while (left > 1) {
            left /= 2;
            steps++;
        }
    }
    printf("%ld\n", steps);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i * 37 % 1009;
    light(N);
    light(19);
    nest(ROWS, COLUMNS);
    nest(COLUMNS, ROWS);
    heavy(COLUMNS);
    return 0;
}
