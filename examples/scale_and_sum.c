/* A loop that stores y[i] = 2 * x[i] and sums it, in one pass over the data. */
#include <stdio.h>

enum { N = 1 << 20 };

int main(void)
{
    static float x[N], y[N];
    float sum = 0;
    for (int i = 0; i < N; i++)
        x[i] = 1;

#pragma redux sum(sum)
    for (int i = 0; i < N; i++) {
        y[i] = 2 * x[i];
        sum += y[i];
    }

    printf("y[0] = %g, y[%d] = %g, sum = %.0f\n", y[0], N - 1, y[N - 1], sum);
    return !(y[0] == 2 && y[N - 1] == 2 && sum == 2 * N);
}
