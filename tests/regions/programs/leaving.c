/* Control leaves a region by longjmp, fork and exit, and OpenMP's threads work within one.
 * cflags: -fopenmp
 * copies: any */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 3000 };
static long x[N];
static jmp_buf back;

static long raise_all(void) {
    long s = 0;
#pragma redux
    for (int i = 0; i < N; i++) s += x[i] += i % 5;
    return s;
}

static void farewell(void) { printf("%ld\n", x[N - 1]); }

static void escape(void) {
#pragma redux data inout(x)
    {
        raise_all();
        longjmp(back, 1);
    }
}

int main(void) {
    atexit(farewell);
    if (!setjmp(back)) escape();
    x[4] += x[9];
#pragma redux data inout(x)
    {
        printf("%ld\n", raise_all());
        fflush(stdout);
        if (fork() == 0) {
            printf("%ld\n", raise_all());
            exit(0);
        }
        wait(NULL);
        raise_all();
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < N; i++) x[i] *= 2;
        printf("%ld\n", raise_all());
        exit(0);
    }
}
