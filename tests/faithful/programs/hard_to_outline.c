/* Loops whose bodies are hard to move to a function of their own still build.
 * cflags: -O2 | -O2 -std=c99 -fno-asm */
#include <stdio.h>

#ifdef __STRICT_ANSI__
static int asm = 2, typeof = 3;
#endif

static struct {
    struct {
        enum { SMALL, LARGE } size;
    } inner;
} things[100000];

#if defined __x86_64__ && !defined __clang__
#pragma GCC push_options
#pragma GCC target("arch=core2")
#endif
static long count(void)
{
    long total = 0;
#pragma redux sum(total)
    for (int i = 0; i < 100000; i++) {
        __typeof__(things[0].inner) copy = things[i].inner;
        total += copy.size == LARGE;
    }
    return total;
}
#if defined __x86_64__ && !defined __clang__
#pragma GCC pop_options
#endif

int main(void)
{
    for (int i = 0; i < 100000; i += 3)
        things[i].inner.size = LARGE;
    printf("%ld\n", count());
    return 0;
}
