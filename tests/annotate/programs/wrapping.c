/* gpu: no */
/* Indices that are narrower than their comparison, and that meet the bound of a != only by wrapping around. */
#include <stddef.h>
#include <stdio.h>

static void run(int first, int end)
{
    long up = 0, down = 0, shorts = 0, wide = 0, strided = 0, inner = 0;
#pragma redux sum(up)
    for (unsigned char i = (unsigned char)first; i != (unsigned char)end; i++)
        up += i + 1;
#pragma redux sum(down)
    for (unsigned char i = (unsigned char)end; i != (unsigned char)first; i--)
        down += i + 1;
#pragma redux sum(shorts)
    for (unsigned short i = (unsigned short)first; i != (unsigned short)end; i++)
        shorts += i + 1;
#pragma redux sum(wide)
    for (unsigned i = (unsigned)first; i != (size_t)(unsigned)end; i++)
        wide += i % 1000 + 1;
#pragma redux sum(strided)
    for (unsigned short i = (unsigned short)first; i != (unsigned short)end; i += 3)
        strided += i + 1;
#pragma redux sum(inner)
    for (int row = 0; row < 50; row++)
        for (unsigned char i = (unsigned char)first; i != (unsigned char)end; i++)
            inner += i + row;
    printf("%ld %ld %ld %ld %ld %ld\n", up, down, shorts, wide, strided, inner);
}

int main(void)
{
    static const int firsts[] = {-900, -250, -6, -1}, ends[] = {-1, 0, 1, 40, 600};
    for (size_t f = 0; f < sizeof firsts / sizeof *firsts; f++)
        for (size_t e = 0; e < sizeof ends / sizeof *ends; e++)
            run(firsts[f], ends[e]);
    return 0;
}
