/* threads SCENARIO: calls ddot in one way or another, and prints how many threads the process then has. */
#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);

enum { LONG = 1 << 20, CALLERS = 3, CALLS = 40 };
static double ones[LONG];

static void dot(int n)
{
    if (cblas_ddot(n, ones, 1, ones, 1) != n)
        abort();
}

static int count_threads(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; tasks && (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    return count;
}

static void *call_often(void *unused)
{
    for (int i = 0; i < CALLS; i++)
        dot(LONG);
    return unused;
}

static void from_many_threads(void)
{
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        pthread_create(&callers[i], NULL, call_often, NULL);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
}

static void around_fork(void)
{
    int status;
    dot(LONG);
    const pid_t child = fork();
    dot(LONG);
    if (child == 0)
        _exit(0);
    if (waitpid(child, &status, 0) != child || status != 0)
        abort();
}

static void inside_openmp(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    dot(LONG);
}

int main(int argc, char **argv)
{
    const char *scenario = argv[argc - 1];
    for (int i = 0; i < LONG; i++)
        ones[i] = 1;
    if (strcmp(scenario, "many") == 0)
        from_many_threads();
    else if (strcmp(scenario, "fork") == 0)
        around_fork();
    else if (strcmp(scenario, "openmp") == 0)
        inside_openmp();
    else
        dot(strcmp(scenario, "long") == 0 ? LONG : 1000);
    printf("%d\n", count_threads());
    return 0;
}
