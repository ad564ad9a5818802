/* Fails each allocation, thread and driver call in turn under every shape of call. */
#include "config.h"

#include "child.h"
#include "examples.h"
#include "standin.h"
#include "tap.h"

#include <string.h>

enum { UNTOUCHED = 0x5a, LARGE = 1 << 20, MOST_KEPT = 6 };
enum { SURVIVED, WRONG, NO_FAULT_LEFT };

static struct example example;
static struct example_arrays wanted, arrays;

static bool is_untouched(void)
{
    const char *bytes = arrays.results;
    return bytes[0] == UNTOUCHED && memcmp(bytes, bytes + 1, arrays.results_size - 1) == 0;
}

static bool is_right(redux_status status)
{
    return status == REDUX_OK && memcmp(arrays.results, wanted.results, arrays.results_size) == 0;
}

static int judge(bool passed)
{
    if (passed)
        return standin.failed ? SURVIVED : NO_FAULT_LEFT;
    tap_note("after %s failed: %s", standin.failed ? standin.failed : "nothing", redux_last_error());
    return WRONG;
}

static int on_cpu(void)
{
    const redux_status status = example_call(&example, arrays, REDUX_DEVICE_CPU);
    const bool refused = standin.failed && status == REDUX_ERROR_NO_MEMORY && is_untouched();
    standin.countdown = 0;
    return judge(is_right(refused ? example_call(&example, arrays, REDUX_DEVICE_CPU) : status));
}

/* The kernels do nothing, so what counts is that a fault is named and that nothing is left held. */
static int on_gpu(void)
{
    standin.kernel = standin_idle;
    const redux_status status = example_call(&example, arrays, REDUX_DEVICE_GPU);
    const char *cause = redux_last_error();
    const bool named = strstr(cause, "CUDA") || strstr(cause, "memory") || strstr(cause, "without posting");
    const bool was_writing = standin.failed && strcmp(standin.failed, "cuStreamSynchronize") == 0;
    return judge((status == REDUX_OK || (named && (was_writing || is_untouched()))) &&
                 standin.pushed_contexts == 0 && standin.events == 0 && standin.allocations <= MOST_KEPT);
}

/* Gives the number of faults survived, or -1. */
static int sweep(int (*run)(void))
{
    int faults = -1, outcome;
    wanted = arrays = example_make(&example);
    if (!(arrays.results = malloc(arrays.results_size)))
        abort();
    memset(arrays.results, UNTOUCHED, arrays.results_size);
    do
        standin.countdown = ++faults + 1;
    while ((outcome = in_child(run)) == SURVIVED);
    standin.countdown = 0;
    example_free(wanted);
    free(arrays.results);
    return outcome == NO_FAULT_LEFT ? faults : -1;
}

/* Large enough for threads, and the memory that they need. */
static void enlarge(struct example *e)
{
    const size_t factor = LARGE / e->n;
    e->n *= factor;
    e->extents[1] *= factor;
    e->outputs *= (e->shape == AXES && !(e->axes & REDUX_AXIS(1))) || e->outputs > 1000 ? factor : 1;
}

int main(void)
{
    setenv("REDUX_THREADS", "3", 1);
    setenv("REDUX_TUNE", "off", 1);
    setenv("REDUX_CACHE", "/dev/null", 1);
    for (const struct example *e = examples; e->family; e++) {
        if (e->options.flags & REDUX_ASYNC || (e->options.variant && e[-1].options.variant && e[1].family))
            continue;
        example = *e;
        const int driver_faults = sweep(on_gpu);
        enlarge(&example);
        const int host_faults = sweep(on_cpu);
        tap_ok(driver_faults > 0 && host_faults > 0, "%s, %s: %d faults on the GPU and %d on the CPU",
               e->family, e->name, driver_faults, host_faults);
    }
    return tap_done();
}
