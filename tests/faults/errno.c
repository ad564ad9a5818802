/* A process's first call, of each shape and on each device, leaves errno alone. The cache cannot be written,
 * and the system calls that fail on the way would otherwise show. */
#include "config.h"

#include "child.h"
#include "examples.h"
#include "gpu.h"
#include "standin.h"
#include "tap.h"

#include <errno.h>
#include <string.h>

static const struct example *example;
static struct example_arrays arrays;
static redux_device device;

static void spoil_errno(const char *call)
{
    (void)call;
    errno = EAGAIN;
}

static int call_first(void)
{
    standin.watch = spoil_errno;
    errno = EILSEQ;
    return example_call(example, arrays, device) != REDUX_OK || errno != EILSEQ;
}

static int call_others(void)
{
    static const double x[1 << 18];
    redux_partial partial;
    redux_exact *exact;
    double sum;
    setenv("REDUX_BLOCK", "99999999999999999999", 1);
    if (device == REDUX_DEVICE_GPU && !gpu_start())
        return 1;
    standin.watch = spoil_errno;
    errno = EILSEQ;
    return redux_sum(x, 3) != 0 || redux_sum(x, 1 << 18) != 0 ||
           redux_partial_reduce(REDUX_SUM, REDUX_F64, x, 9, &partial, NULL) ||
           redux_partial_finish(&partial, &sum, NULL) || redux_exact_create(&exact) ||
           redux_exact_add(exact, REDUX_F64, x, 9, NULL) || (redux_exact_destroy(exact), errno != EILSEQ);
}

int main(void)
{
    setenv("REDUX_CACHE", "/dev/null/tuning", 1);
    setenv("REDUX_THREADS", "3", 1);
    for (device = REDUX_DEVICE_CPU; device <= REDUX_DEVICE_GPU; device++)
        tap_ok(in_child(call_others) == 0, "one-liners, partial results and accumulators, %s CUDA",
               device == REDUX_DEVICE_GPU ? "with" : "without");
    for (example = examples; example->family; example++) {
        if (example != examples && strcmp(example->family, example[-1].family) == 0)
            continue;
        arrays = example_make(example);
        for (device = REDUX_DEVICE_CPU; device <= REDUX_DEVICE_GPU; device++)
            tap_ok(in_child(call_first) == 0, "%s on the %s", example->family,
                   device == REDUX_DEVICE_GPU ? "GPU" : "CPU");
        example_free(arrays);
    }
    return tap_done();
}
