/* A callee without a body sees the rounding mode even if it is `const`, and jumps on the caller's thread.
 * cflags: -O2 -frounding-math
 * with: jumping.c */
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>

enum { N = 400000 };
extern jmp_buf rejected;
long thirds(int) __attribute__((const));
int accepted(int);

int main(void)
{
    static long total, count;
    const pthread_t caller = pthread_self();
    fesetround(FE_DOWNWARD);
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += thirds(i);
    fesetround(FE_TONEAREST);
    if (!setjmp(rejected)) {
#pragma redux sum(count) independent
        for (int i = 0; i < N; i++)
            count += accepted(N / 2 - i);
    }
    printf("%ld %d\n", total, pthread_equal(caller, pthread_self()) != 0);
    return 0;
}
