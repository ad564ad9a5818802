/* A float stencil over rows that end at each awkward place in a lane's batch of terms, or in a tile. */
#include <math.h>
#include <stdio.h>

enum { ROWS = 7, WIDEST = 2100 };
static float from[ROWS * WIDEST], to[ROWS * WIDEST];

static void sweep(int width)
{
    float change = 0;
    double total = 0;
#pragma redux max(change) sum(total)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < width - 1; j++) {
            const int k = i * width + j;
            to[k] = from[k - width] + from[k + width] + from[k - 1] + from[k + 1];
            change = fmaxf(change, fabsf(to[k] - from[k]));
            total += to[k];
        }
    for (int k = 0; k < ROWS * WIDEST; k++)
        total += (double)to[k] * (k % 13);
    printf("%d %.0f %.0f\n", width, change, total);
}

int main(void)
{
    static const int widths[] = {35, 67, 100, 131, 250, 290, 1000, 1024, 1026, 1027, WIDEST};
    for (int k = 0; k < ROWS * WIDEST; k++)
        from[k] = (float)(k * 2654435761u >> 20);
    for (int w = 0; w < 11; w++)
        sweep(widths[w]);
    return 0;
}
