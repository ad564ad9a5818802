/* The child of a program with thread-locals can start an OpenMP team after a loop has run in the parent.
 * cflags: -O2 -fopenmp
 * spreads: 1 */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 400000 };
static double x[N];
_Thread_local int offset = 2;

int main(void)
{
    double total = offset;
    int status = -1;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += x[i] + i % 2;
    if (fork() == 0) {
        alarm(60);
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < N; i++)
            x[i] = i;
        _exit(x[N - 1] != N - 1);
    }
    wait(&status);
    printf("%.0f %d\n", total, status);
    return 0;
}
