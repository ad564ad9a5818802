/* A partial sum of the plain loop overflows, though the total does not.
 * cflags: -O0 -ftrapv | -O2 -fwrapv */
#include <limits.h>
#include <stdio.h>

static int terms[100000] = {INT_MAX, 5, -10};

int main(void)
{
    int total = 0;
    puts("start");
    fflush(stdout);
#pragma redux sum(total)
    for (int i = 0; i < 100000; i++)
        total += terms[i];
    printf("%d\n", total);
    return 0;
}
