/* The steady state: once a call has been made, making it again allocates nothing, compiles nothing and
 * touches no file, and a large input takes little scratch. */
#include "config.h"

#include "child.h"
#include "cuda/lease.h"
#include "examples.h"
#include "standin.h"
#include "tap.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { WARM_UP_CALLS = 60, STEADY_CALLS = 5, LARGE = 1 << 28 };

static struct example example;
static struct example_arrays host_arrays;
static redux_device device;
static bool on_device;
static struct rdx_gpu *gpu;
static unsigned costly_calls, file_calls;
static const char *last_costly;

static void watch(const char *call)
{
    static const char *const costly[] = {"lloc", "memalign", "memstream", "cuModule", "cuEventCreate"};
    for (size_t i = 0; i < sizeof costly / sizeof *costly; i++)
        if (strstr(call, costly[i])) {
            costly_calls++;
            last_costly = call;
        }
}

/* Reading the cache begins with stat, and so does writing it; everything else is read through fopen. */
int __real_stat(const char *path, struct stat *about), __wrap_stat(const char *path, struct stat *about);
FILE *__real_fopen(const char *path, const char *mode), *__wrap_fopen(const char *path, const char *mode);

int __wrap_stat(const char *path, struct stat *about)
{
    file_calls++;
    return __real_stat(path, about);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    file_calls++;
    return __real_fopen(path, mode);
}

/* Whichever kernel this is, it posts zeros. */
static double post_everywhere(const struct standin_launch *launch)
{
    (void)launch;
    for (struct rdx_lease *lease = gpu->leases; lease; lease = lease->next)
        for (unsigned slot = 0; slot < RDX_MAIL_SLOTS; slot++)
            lease->mail[slot] = (uint64_t)lease->sequence << 32;
    return 100;
}

static void start_gpu(void)
{
    struct rdx_queue queue;
    if (rdx_cuda_start() != REDUX_OK || rdx_queue_open(&queue, NULL, false, NULL, 0) != REDUX_OK)
        abort();
    gpu = queue.gpu;
    rdx_queue_close(&queue);
    standin.kernel = post_everywhere;
}

/* The kernels do nothing, so the arrays need no contents. */
static struct example_arrays device_arrays(struct example_arrays a)
{
    a.x = standin_allocate(0, NULL, a.x_size);
    a.indices = standin_allocate(0, NULL, a.indices_size);
    a.results = standin_allocate(0, NULL, a.results_size);
    return a;
}

static bool calls(struct example_arrays arrays, int count)
{
    while (count-- > 0)
        if (example_call(&example, arrays, device) != REDUX_OK) {
            tap_note("%s", redux_last_error());
            return false;
        }
    return true;
}

/* On a GPU the first calls must be seen to allocate, or nothing is being watched. */
static int is_steady(void)
{
    const bool on_gpu = device == REDUX_DEVICE_GPU;
    if (on_gpu)
        start_gpu();
    const struct example_arrays arrays = on_device ? device_arrays(host_arrays) : host_arrays;
    standin.watch = watch;
    if (!calls(arrays, WARM_UP_CALLS) || (on_gpu && costly_calls == 0))
        return false;
    costly_calls = file_calls = 0;
    const bool worked = calls(arrays, STEADY_CALLS);
    if (costly_calls + file_calls > 0)
        tap_note("%u calls on files, and %u such as %s", file_calls, costly_calls,
                 costly_calls ? last_costly : "malloc");
    return worked && costly_calls + file_calls == 0;
}

static int first_call_reads_cache(void)
{
    start_gpu();
    file_calls = 0;
    return calls(device_arrays(host_arrays), 1) && file_calls > 0;
}

/* The outputs grow only if they must. */
static int scratch_is_small(void)
{
    const size_t factor = LARGE / example.n;
    struct example_arrays a = host_arrays;
    const bool more_outputs = example.shape == AXES && !(example.axes & REDUX_AXIS(1));
    example.n *= factor;
    example.extents[1] *= factor;
    a.x_size *= factor;
    a.indices_size *= example.shape == OFFSETS ? 1 : factor;
    a.results_size *= more_outputs ? factor : 1;
    start_gpu();
    a = device_arrays(a);
    standin.bytes_allocated = 0;
    const bool worked = calls(a, WARM_UP_CALLS);
    const size_t input = example.shape == HISTOGRAM ? a.indices_size : a.x_size;
    if (standin.bytes_allocated >= input / 100)
        tap_note("%zu bytes of scratch for %zu of input", standin.bytes_allocated, input);
    return worked && standin.launches > 0 && standin.bytes_allocated < input / 100;
}

static void check(int (*run)(void), redux_device where, bool resident, const char *what)
{
    device = where;
    on_device = resident;
    tap_ok(in_child(run) == 1, "%s, %s: %s", example.family, example.name, what);
}

int main(void)
{
    setenv("REDUX_CACHE", "/dev/null", 1);
    setenv("REDUX_TUNE", "on", 1);
    for (const struct example *e = examples; e->family; e++) {
        if (e->options.variant)
            continue;
        example = *e;
        example.options.block = example.options.grid = 0; /* so that it tunes */
        host_arrays = example_make(e);
        if (e == examples)
            check(first_call_reads_cache, REDUX_DEVICE_GPU, true,
                  "the first call is seen to look for the cache");
        check(is_steady, REDUX_DEVICE_GPU, true, "steady on device memory");
        if (!(e->options.flags & REDUX_ASYNC))
            check(is_steady, REDUX_DEVICE_GPU, false, "steady on host memory sent to the GPU");
        check(is_steady, REDUX_DEVICE_CPU, false, "steady on the CPU");
        check(scratch_is_small, REDUX_DEVICE_GPU, true, "scratch is under 1% of a large input");
        example_free(host_arrays);
    }
    return tap_done();
}
