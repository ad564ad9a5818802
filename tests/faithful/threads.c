/* Runs a reduction among OpenMP's own loops, and prints the most threads that the process had. An argument
 * chooses something else to try. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 20 };
static double x[N];

static int count_threads(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    if (tasks)
        closedir(tasks);
    return count;
}

static int adds_up(void)
{
    double total = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        x[i] = i % 4;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < N; i++)
        total += x[i];
    return total == 1.5 * N;
}

static int adds_up_on_two(void)
{
    double total = 0;
#pragma omp parallel for reduction(+ : total) num_threads(2)
    for (int i = 0; i < N; i++)
        total += i % 4;
    return total == 1.5 * N;
}

static int counts(void)
{
    long total = 0;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += i % 4;
    return total == N / 4 * 6L;
}

/* The plain program has started no team, so its child may. */
static int child_adds_up(void)
{
    int status = -1;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!(counts() && adds_up()));
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    int good = 1;
    if (!strcmp(mode, "two")) {
        good = adds_up_on_two();
    } else if (!strcmp(mode, "fork")) {
        good = counts() && child_adds_up() && counts();
    } else if (!strcmp(mode, "inside")) {
#pragma omp parallel reduction(& : good)
        good &= counts();
    } else {
        good = adds_up() && counts() && adds_up();
    }
    printf("%d\n", count_threads());
    return !good;
}
