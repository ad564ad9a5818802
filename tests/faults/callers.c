/* Threads and forked children that share the stand-in GPU. */
#include "config.h"

#include "child.h"
#include "standin.h"
#include "sums.h"
#include "tap.h"

#include <pthread.h>
#include <string.h>

static int sums_without_gpu(void)
{
    return sum(data, REDUX_DEVICE_AUTO) == RIGHT && sum(data, REDUX_DEVICE_GPU) == REFUSED &&
           strstr(redux_last_error(), "child");
}

static int forks_after_start(void)
{
    return sum(data, REDUX_DEVICE_GPU) == RIGHT && in_child(sums_without_gpu) == 1 &&
           sum(data, REDUX_DEVICE_GPU) == RIGHT;
}

static void *keep_calling(void *x)
{
    for (int i = 0; i < 6; i++)
        if (sum(i % 3 ? x : data, i % 2 ? REDUX_DEVICE_AUTO : REDUX_DEVICE_GPU) != RIGHT)
            return NULL;
    return x;
}

static int many_first_calls(void)
{
    enum { CALLERS = 12 };
    pthread_t callers[CALLERS];
    void *x = standin_allocate(0, data, sizeof data), *returned;
    bool passed = true;
    for (size_t i = 0; i < CALLERS; i++)
        if (pthread_create(&callers[i], NULL, keep_calling, x) != 0)
            abort();
    for (size_t i = 0; i < CALLERS; i++)
        passed &= pthread_join(callers[i], &returned) == 0 && returned;
    return passed && standin.pushed_contexts == 0 && standin.events == 0;
}

int main(void)
{
    setenv("REDUX_THREADS", "4", 1);
    setenv("REDUX_CACHE", "/dev/null", 1);
    prepare_sums();
    tap_ok(in_child(forks_after_start) == 1,
           "a child forked after CUDA started uses the CPU, or says why not");
    tap_ok(in_child(many_first_calls) == 1, "many threads may make their first calls at once");
    return tap_done();
}
