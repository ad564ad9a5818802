/* A handler jumps out of a loop that faults, and later loops still run. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

enum { N = 400000 };
static sigjmp_buf back;
static int *pointers[N], one = 1;

static void leave(int number)
{
    siglongjmp(back, number);
}

__attribute__((noinline)) static long add(void)
{
    long total = 0;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += *pointers[i];
    return total;
}

int main(void)
{
    signal(SIGSEGV, leave);
    for (int i = 0; i < N; i++)
        pointers[i] = i == N - 5 ? NULL : &one;
    if (sigsetjmp(back, 1)) {
        puts("caught");
        pointers[N - 5] = &one;
    }
    printf("%ld\n", add());
    return 0;
}
