// A condition that chooses -1 or 0, which becomes a real number. gpu: no
// Some versions of clang make it 1 on the GPU, and the loop then stays on the CPU.
#include <stdio.h>

enum { N = 300 };
static float x[N], z[N];
static double y[N];

int main(void)
{
    x[1] = 3;
#pragma redux
    for (int i = 0; i < N; i++) y[i] = (x[i] > 1) != (i > 5) ? -1 : 0;
#pragma redux
    for (int i = 0; i < N; i++) {
        const int mask = -(x[i] > 1 || i > 5);
        z[i] = (float)mask;
    }
#pragma redux
    for (int i = 0; i < N; i++) y[i] += 4 * ((x[i] > 1) & (i < 5));
    printf("%g %g %g %g\n", y[1], y[9], z[1], z[2]);
    return 0;
}
