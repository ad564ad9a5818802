/* Of -0 and +0, an extreme keeps the one that the plain loop does, also if the loop cannot run again.
 * spreads: 1 */
#include <stdio.h>

enum { N = 200000 };
static double x[N];

int main(void)
{
    for (int first = 0; first < 2; first++) {
        double most = -9, latest = -9, cells[2] = {-9, -9};
        for (int i = 0; i < N; i++)
            x[i] = i < 37 ? -1 : (i < 39) == first ? -0.0 : 0.0;
#pragma redux max(cells)
        for (int i = 0; i < N; i++)
            if (x[i] > cells[i % 2])
                cells[i % 2] = x[i];
#pragma redux max(most, latest)
        for (int i = 0; i < N; i++) {
            if (x[i] > most)
                most = x[i];
            if (x[i] >= latest)
                latest = x[i];
            x[i] += 1;
        }
        printf("%g %g %g %g\n", most, latest, cells[0], cells[1]);
    }
    return 0;
}
