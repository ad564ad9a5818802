/* Heavy loops that change what they read, so the tuner gives each call another variant. */
#include <stdio.h>

enum { ROWS = 77, MOST = 300, CALLS = 14 };
static float x[ROWS][MOST], y[ROWS], z[ROWS];

int main(void)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < MOST; j++)
            x[i][j] = 1.F / (float)(1 + i * 7 + j);
    for (int call = 0; call < CALLS; call++) {
        float total = 0;
#pragma redux sum(total)
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < MOST && y[i] < 1e9F; j += 1 + i % 3) {
                y[i] = y[i] / 2 + x[i][j];
                total += y[i];
            }
#pragma redux
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < MOST && z[i] < 1e9F; j += 1 + i % 3)
                z[i] = z[i] / 2 + x[i][j] + y[i];
        printf("%a %a %a\n", (double)total, (double)z[call], (double)z[ROWS - 1]);
    }
    return 0;
}
