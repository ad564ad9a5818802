/* A small case of each of the library's kernels, for compute-sanitizer, which makes them a hundred times
 * slower. Every array has an allocation of just its size. An argument chooses one family, and --list
 * names them all. */
#include "config.h"

#include "examples.h"
#include "gpu.h"
#include "tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool agrees(const struct example *e)
{
    const struct example_arrays host = example_make(e);
    const struct example_arrays device = {.x = gpu_copy(host.x, host.x_size),
                                          .indices = gpu_copy(host.indices, host.indices_size),
                                          .results = gpu_alloc(host.results_size)};
    void *got = malloc(host.results_size);
    redux_require(example_call(e, device, REDUX_DEVICE_AUTO), e->name);
    gpu_read(got, device.results, host.results_size);
    const bool same = memcmp(got, host.results, host.results_size) == 0;
    gpu_free(device.x);
    gpu_free(device.indices);
    gpu_free(device.results);
    example_free(host);
    free(got);
    return same;
}

int main(int argc, char **argv)
{
    const bool list = argc > 1 && strcmp(argv[1], "--list") == 0, have_gpu = !list && gpu_start();
    bool passed = true;
    setenv("REDUX_TUNE", "off", 1);
    for (const struct example *e = examples; e->family; e++) {
        if (list && (e == examples || strcmp(e->family, e[-1].family) != 0))
            puts(e->family);
        if (argc > 1 && strcmp(argv[1], e->family) != 0)
            continue;
        if (have_gpu)
            passed &= tap_ok(agrees(e), "%s: %s", e->family, e->name);
        else
            tap_skip(NO_GPU, "%s: %s", e->family, e->name);
    }
    return list ? 0 : tap_done() || !passed;
}
