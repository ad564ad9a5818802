/* Each lane's share of these sums would overflow, though the plain loop's partial sums do not.
 * spreads: 2 */
#include <stdio.h>

enum { N = 131072 };
static float x[N];

int main(void)
{
    float kept = 0, changed = 0, cells[2] = {0, 0}, start = -0x1.8p127f;
    for (int i = 0; i < N; i++)
        x[i] = i % 2 ? -2e37f : 2e37f;
#pragma redux sum(kept)
    for (int i = 0; i < N; i++)
        kept += x[i];
#pragma redux sum(changed)
    for (int i = 0; i < N; i++) {
        changed += x[i];
        x[i] = -x[i];
    }
#pragma redux sum(cells)
    for (int i = 0; i < N; i++)
        cells[i / 2 % 2] += x[i];
#pragma redux sum(start)
    for (int i = 0; i < 96; i++)
        start += x[i] < 1e38f ? 0x1p122f : 0;
    printf("%g %g %g %g %a\n", kept, changed, cells[0], cells[1], start);
    return 0;
}
