/* Host arrays forced onto the GPU, beside cuMemcpyHtoD of the same memory. From pinned memory, that is the
 * speed of the link. */
#include "driver.h"
#include "redux.h"
#include "redux/loop.h"

struct work {
    const float *x;
    size_t n;
    void *device;
    float sum;
    bool in_region; /* so the array is copied whole, as an annotated loop's is */
};

static void copy(void *context)
{
    const struct work *w = context;
    gpu_write(w->device, w->x, w->n * sizeof *w->x);
}

static float sum_on(redux_device device, const struct work *w)
{
    redux_options options = REDUX_OPTIONS_INIT;
    float sum;
    options.device = device;
    redux_require(redux_reduce(REDUX_SUM, REDUX_F32, w->x, w->n, &sum, &options), "the benchmark");
    return sum;
}

static void reduce(void *context)
{
    const struct work *w = context;
    const struct redux_region_array x = {"x", w->x, (redux_i64)(w->n * sizeof *w->x), REDUX_READS};
    struct redux_region *region = w->in_region ? redux_region_open(__FILE__, &x, 1) : NULL;
    bench_require(sum_on(REDUX_DEVICE_GPU, w) == w->sum, "the GPU and the CPU differ");
    if (w->in_region)
        redux_region_close(&region);
}

static void compare(const char *name, struct work w, double copy_us)
{
    enum { TUNING_CALLS = 32 }; /* slow work is tuned over its first real calls */
    const struct bench_case what =
        bench_case_of("host-arrays", (double)w.n, (double)(w.n * sizeof *w.x), "%s", name);
    w.sum = sum_on(REDUX_DEVICE_CPU, &w);
    for (int i = 0; i < (w.in_region ? 1 : TUNING_CALLS); i++)
        reduce(&w);
    const double us = bench_us(reduce, &w);
    bench_record_pair(what, us, "cuMemcpyHtoD", copy_us);
    printf("%-30s 2^%-2d %8.1f %12.1f %6.2fx\n", name, ilogb(what.size), what.bytes / us / 1e3,
           what.bytes / copy_us / 1e3, copy_us / us);
}

static size_t free_memory(void)
{
    size_t left, total;
    GPU_CALL("cuMemGetInfo_v2", (size_t *, size_t *), &left, &total);
    return left;
}

int main(int argc, char **argv)
{
    const size_t most = (size_t)1 << (28 - bench_halvings(argc, argv)), bytes = most * sizeof(float);
    if (!bench_start_gpu("Sums of f32 in host memory, forced onto the GPU"))
        return 0;
    void *device = gpu_alloc(bytes), *pinned;
    GPU_CALL("cuMemHostAlloc", (void **, size_t, unsigned), &pinned, bytes, 0);
    float *ordinary = bench_fill(malloc(bytes), most);
    bench_fill(pinned, most);
    double pinned_us = 0, ordinary_us = 0;
    printf("%-35s %8s %12s %7s\n", "GB/s", "redux", "cuMemcpyHtoD", "speed");
    for (size_t n = most >> 6; n <= most; n <<= 3) {
        struct work from_pinned = {.x = pinned, .n = n, .device = device},
                    from_ordinary = {.x = ordinary, .n = n, .device = device};
        compare("pinned", from_pinned, pinned_us = bench_us(copy, &from_pinned));
        compare("ordinary", from_ordinary, ordinary_us = bench_us(copy, &from_ordinary));
    }
    compare("ordinary, in a data region", (struct work){.x = ordinary, .n = most, .in_region = true},
            ordinary_us);

    /* No copy fits now, so the peer keeps the times that it had with room. */
    gpu_free(device);
    void *ballast = gpu_alloc(free_memory() - bytes / 2);
    bench_require(free_memory() < bytes, "the GPU still has room for the array");
    compare("pinned, beyond free memory", (struct work){.x = pinned, .n = most}, pinned_us);
    compare("ordinary, beyond free memory", (struct work){.x = ordinary, .n = most}, ordinary_us);
    gpu_free(ballast);
    free(ordinary);
    return 0;
}
