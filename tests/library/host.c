/* For host.sh: loads the library, or the drop-in, at awkward moments of a process's life. Each case prints
 * what it summed. */
#include <dlfcn.h>
#include <pthread.h>
#include <redux.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 1 << 20 };

static double x[N];
static const char *path, *moment;

static void *load_sum_and_unload(void *unused)
{
    redux_status (*reduce)(redux_op, redux_type, const void *, size_t, void *, const redux_options *);
    double (*asum)(int, const double *, int), sum = 0;
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        abort();
    *(void **)&asum = dlsym(library, "scipy_cblas_dasum");
    *(void **)&reduce = dlsym(library, "redux_reduce");
    if (asum)
        sum = asum(N, x, 1);
    else
        reduce(REDUX_SUM, REDUX_F64, x, N, &sum, NULL);
    dlclose(library);
    printf("%.0f\n", sum);
    fflush(stdout);
    return unused;
}

static void at_exit(void)
{
    load_sum_and_unload(NULL);
}

__attribute__((destructor)) static void in_destructor(void)
{
    if (moment && strcmp(moment, "destructor") == 0)
        load_sum_and_unload(NULL);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc != 3)
        return EXIT_FAILURE;
    path = argv[1];
    moment = argv[2];
    for (int i = 0; i < N; i++)
        x[i] = i % 4;
    if (strcmp(moment, "atexit") == 0) /* it runs after any handler that the library adds */
        atexit(at_exit);
    load_sum_and_unload(NULL);
    if (strcmp(moment, "dlclose") == 0) {
        usleep(20000); /* the workers are still in the library's code */
        if (fork() == 0)
            _exit(0);
        load_sum_and_unload(NULL);
    } else if (strcmp(moment, "pthread_exit") == 0) {
        pthread_create(&thread, NULL, load_sum_and_unload, NULL);
        pthread_exit(NULL);
    }
    return 0;
}
