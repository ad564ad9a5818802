/* Each #if takes the branch that the real compiler takes.
 * cflags: -O2 | -O1 --std=gnu99 -DWIDE -UWIDE -ffast-math -fno-fast-math -funsigned-char -fno-unsigned-char
 * spreads: 1 */
#include <math.h>
#include <stdio.h>

#if __GNUC__ > 4
#define FAMILY 1
#else
#define FAMILY 2
#endif

static long weight(void)
{
    long w = FAMILY + ((char)-1 < 0 ? 4 : 8);
#ifdef __clang__
    w += 16 * __clang_major__;
#endif
#if defined WIDE || defined __FAST_MATH__ || defined FP_FAST_FMA
    w += 4096;
#endif
    return w + __STDC_VERSION__;
}

int main(void)
{
    long total = 0;
#pragma redux sum(total)
    for (int i = 0; i < 300000; i++)
        total += weight() * (i % 3);
    printf("%ld\n", total);
    return 0;
}
