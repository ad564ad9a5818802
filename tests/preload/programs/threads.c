/* threads SCENARIO: calls ddot in one way or another, and prints how many threads the process then has. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);

enum { LONG = 1 << 20, CALLERS = 3, CALLS = 400, FORKS = 40 };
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

/* The libraries' walks over the loaded objects come here, and may linger under the loader's lock. */
typedef int visitor(struct dl_phdr_info *, size_t, void *);
static atomic_bool linger;

static int pause_once(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)info, (void)size, (void)unused;
    return usleep(2000) + 2;
}

int dl_iterate_phdr(visitor *visit, void *context)
{
    int (*real)(visitor *, void *);
    *(void **)&real = dlsym(RTLD_NEXT, "dl_iterate_phdr");
    if (linger)
        real(pause_once, NULL);
    return real(visit, context);
}

static void *call_while_lingering(void *unused)
{
    while (linger && usleep(200) == 0)
        dot(LONG / 32);
    return unused;
}

static void fork_during_calls(void)
{
    pthread_t caller;
    linger = 1;
    pthread_create(&caller, NULL, call_while_lingering, NULL);
    for (int i = 0, status; i < FORKS; i++) {
        usleep(1000);
        if (fork() == 0) {
            alarm(30);
            dot(LONG / 32);
            _exit(0);
        }
        if (wait(&status) < 0 || status != 0)
            abort();
    }
    linger = 0;
    pthread_join(caller, NULL);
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
    else if (strcmp(scenario, "fork-during") == 0)
        fork_during_calls();
    else if (strcmp(scenario, "openmp") == 0)
        inside_openmp();
    else
        dot(strcmp(scenario, "long") == 0 ? LONG : 1000);
    printf("%d\n", count_threads());
    return 0;
}
