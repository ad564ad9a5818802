/* The loops of loops_gpu.cu under OpenMP target offload, with the data mapped beforehand. */
#include "driver.h"
#include "loops_resident.h"

#include <omp.h>

struct call {
    const struct resident_loop *loop;
    float *x, *y;
    long n;
    double expected;
};

/* A float sum in OpenMP's order may drift far. */
static void call_loop(void *context)
{
    const struct call *c = context;
    bench_require(fabs(c->loop->run(c->x, c->y, c->n) / c->expected - 1) < 1e-2, c->loop->name);
}

int main(int argc, char **argv)
{
    const long n = 1L << (28 - bench_halvings(argc, argv));
    setenv("REDUX_DEVICE", "cpu", 1);
    if (!bench_start_gpu("OpenMP target offload on resident data"))
        return 0;
    bench_require(omp_get_num_devices() > 0, "OpenMP finds no device");
    float *x = bench_fill(malloc(2 * (size_t)n * sizeof *x), 2 * (size_t)n), *y = x + n;
#pragma omp target data map(to : x [0:2 * n])
    for (int k = 0; k < RESIDENT_LOOPS; k++) {
        if (!offload_loops[k].run)
            continue;
        struct call call = {&offload_loops[k], x, y, n, region_loops[k].run(x, y, n)};
        const struct bench_case what = resident_case(call.loop, n);
        call_loop(&call);
        const double us = bench_us(call_loop, &call);
        bench_record(what, "OpenMP offload", us);
        printf("%-22s %9.1f us %7.0f GB/s\n", what.name, us, what.bytes / us / 1e3);
        fflush(stdout);
    }
    free(x);
    return 0;
}
