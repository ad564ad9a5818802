/* OpenMP threads that a loop has started take no signal that the program waits for.
 * cflags: -O2 -fopenmp
 * spreads: 1 */
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 400000 };
static double x[N];

int main(void)
{
    double total = omp_get_level();
    sigset_t awaited;
    int taken = 0;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += x[i] + i % 2;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR1);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    kill(getpid(), SIGUSR1);
    usleep(20000);
    sigwait(&awaited, &taken);
    printf("%.0f %d\n", total, taken == SIGUSR1);
    return 0;
}
