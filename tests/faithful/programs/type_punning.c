/* The loop reads, as floats, the integers that it stores.
 * cflags: -O2 -fno-strict-aliasing */
#include <stdio.h>
#include <stdlib.h>

enum { N = 100000 };

__attribute__((noinline)) static double carry(unsigned *to, const float *from, const int *pick)
{
    double total = 0;
#pragma redux sum(total)
    for (int i = 1; i < N; i++) {
        total += from[pick[i]];
        to[i] = 0x40000000;
    }
    return total;
}

int main(void)
{
    unsigned *cells = calloc(N, sizeof *cells);
    int *pick = calloc(N, sizeof *pick);
    for (int i = 1; i < N; i++)
        pick[i] = i - 1;
    printf("%g\n", carry(cells, (float *)cells, pick));
    return 0;
}
