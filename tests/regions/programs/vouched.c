/* In an independent region, unseen code costs no copy, and `update` serves it.
 * copies: 6 */
#include "frame.h"

#include <stdio.h>

static double x[N], other[N];

int main(void) {
#pragma redux data independent inout(x)
    {
        watch(other);
        for (int k = 0; k < 10; k++) {
            scale(x, 0, N, 5);
            poke_watched(k);
        }
        watch(x);
#pragma redux update host(x[100:1])
        printf("%g\n", poke_watched(100));
#pragma redux update device(x[100:1])
        printf("%g\n", total(x, N));
    }
    printf("%g\n", x[N - 1]);
    return 0;
}
