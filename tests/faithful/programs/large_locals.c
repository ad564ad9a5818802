/* A term's variables fit on a worker's stack whenever they fit on the caller's.
 * cflags: -O0 | -O2
 * spreads: 2 */
#include <stdio.h>

static double scratch[3 << 19]; /* more than the usual limit of a stack */

static int pick(int i)
{
    char bytes[3 << 20];
    for (int k = 0; k < 3 << 20; k += 4096)
        bytes[k] = (char)(k / 4096 % 100);
    return bytes[i % 768 * 4096];
}

int main(void)
{
    long total = 0;
#pragma redux sum(total)
    for (int i = 0; i < 200; i++)
        total += pick(i);
#pragma redux sum(total) private(scratch)
    for (int i = 0; i < 200; i++) {
        for (int k = 0; k < 3 << 19; k += 2048)
            scratch[k] = i + k;
        total += (long)scratch[i * 2048];
    }
    printf("%ld\n", total);
    return 0;
}
