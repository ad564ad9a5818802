/* A private variable is left with what the last iteration gave it.
 * spreads: 2 */
#include <stdio.h>

static void set(int *to, int value)
{
    *to = value;
}

int main(void)
{
    long total = 0;
    int t = -1, pair[2] = {-1, -1}, sometimes = -1;
#pragma redux sum(total) private(t, pair)
    for (int i = 0; i < 300000; i++) {
        set(&t, i % 11);
        pair[0] = t;
        pair[1] = i;
        total += pair[i % 2];
    }
#pragma redux sum(total) private(sometimes)
    for (int i = 0; i < 300000; i++)
        if (i % 1000 == 7) {
            sometimes = i;
            total += sometimes;
        }
    printf("%ld %d %d %d %d\n", total, t, pair[0], pair[1], sometimes);
    return 0;
}
