/* A compiler that assumes finite values must not see an infinite identity.
 * cflags: -Ofast | -O2 -ffinite-math-only
 * spreads: 1 */
#include <stdio.h>

static float x[400000];

int main(void)
{
    float low[4] = {1e9f, 1e9f, 1e9f, 1e9f}, high[4] = {-1e9f, -1e9f, -1e9f, -1e9f}, least = 1e9f;
    for (int i = 0; i < 400000; i++)
        x[i] = (float)(i % 1009 + 3) * (i % 4 < 2 ? 1 : -1);
#pragma redux min(low, least) max(high)
    for (int i = 0; i < 400000; i++) {
        if (x[i] < low[i % 3 ? i % 4 : 1])
            low[i % 3 ? i % 4 : 1] = x[i];
        if (x[i] > high[i % 4])
            high[i % 4] = x[i];
        least = x[i] < least ? x[i] : least;
    }
    for (int k = 0; k < 4; k++)
        printf("%g %g %g\n", low[k], high[k], least);
    return 0;
}
