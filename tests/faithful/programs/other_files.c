/* Functions in another file see the caller's thread-locals, and the current value of a global.
 * with: callees.c */
#include <stdio.h>

extern _Thread_local int scale;
extern int position;
int scaled(int) __attribute__((pure)), at_position(void) __attribute__((pure));

int main(void)
{
    long total = 0, positions = 0;
    scale = 7;
#pragma redux sum(total)
    for (int i = 0; i < 300000; i++)
        total += scaled(i % 3);
#pragma redux sum(positions)
    for (position = 0; position < 300000; position++)
        positions += at_position();
    printf("%ld %ld\n", total, positions);
    return 0;
}
