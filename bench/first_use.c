/* The first use of a kernel in a process that has started the driver: with empty caches, and then with the
 * ones that this left. */
#include "config.h"

#include "fresh.h"
#include "redux.h"

struct use {
    const char *name;
    double (*call)(const float *x, size_t n);
    double mean; /* of its terms */
};

static size_t elements;

static double sum(const float *x, size_t n)
{
    return redux_sum(x, n);
}

static double exact_sum(const float *x, size_t n)
{
    redux_options options = REDUX_OPTIONS_INIT;
    float total;
    options.flags = REDUX_EXACT;
    redux_require(redux_reduce(REDUX_SUM, REDUX_F32, x, n, &total, &options), __func__);
    return total;
}

static double loop(const float *x, size_t n)
{
    float s = 0;
#pragma redux sum(s) deviceptr(x)
    for (size_t i = 0; i < n; i++)
        s += (x[i] - 1) * (x[i] - 1);
    return s;
}

static void use_once(const void *context, void *result)
{
    const struct use *use = context;
    bench_require(bench_start_gpu(NULL), "the GPU has gone");
    const float *x = bench_device_floats(elements);
    const double began = bench_now_us(), value = use->call(x, elements);
    *(double *)result = bench_now_us() - began;
    bench_require(fabs(value / (double)elements / use->mean - 1) < 0.05, use->name);
}

int main(int argc, char **argv)
{
    static const struct use uses[] = {
        {"sum", sum, 1 / 2.0}, {"exact sum", exact_sum, 1 / 2.0}, {"annotated loop", loop, 1 / 3.0}};
    elements = (size_t)1 << (28 - bench_halvings(argc, argv));
    if (!bench_find_gpu("First use, beyond the driver's start"))
        return 0;
    printf("%-16s %11s %11s\n", "ms", "cold caches", "warm caches");
    for (const struct use *use = uses; use < uses + sizeof uses / sizeof *uses; use++) {
        double us[2];
        bench_cold_caches();
        for (int warm = 0; warm < 2; warm++) {
            bench_in_child(use_once, use, &us[warm], sizeof *us);
            bench_record(
                bench_case_of("first-use", (double)elements, 0, "%s, %s", warm ? "warm" : "cold", use->name),
                "redux", us[warm]);
        }
        printf("%-16s %11.1f %11.1f\n", use->name, us[0] / 1e3, us[1] / 1e3);
    }
    bench_remove_caches();
    return 0;
}
