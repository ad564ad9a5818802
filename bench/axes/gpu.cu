// Sums along each axis of a matrix on the GPU, against the read ceiling. frameworks.py times the peers.
#include "../gpu.cuh"
#include "cases.h"

// The first and last outputs must be what redux_reduce gives for their elements.
static void verify(const axes_case &c, const float *x, const float *sums)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.stride = c.axis == 0 ? ptrdiff_t(c.shape[1]) : 1;
    options.block = 256;
    for (const size_t m : {size_t(0), c.outputs - 1}) {
        float want;
        check(redux_reduce(REDUX_SUM, REDUX_F32, x + (c.axis == 0 ? m : m * c.shape[1]), c.shape[c.axis],
                           &want, &options));
        bench_require(fetch(sums + m) == want, "a sum along an axis is wrong");
    }
}

static double redux_us(const axes_case &c, const float *x, float *sums)
{
    redux_options options = REDUX_OPTIONS_INIT;
    const auto call = [&](size_t) {
        check(redux_reduce_axes(REDUX_SUM, REDUX_F32, x, 2, c.shape, nullptr, nullptr, REDUX_AXIS(c.axis),
                                sums, &options));
    };
    call(0); // a blocking call tunes
    options.flags = REDUX_ASYNC;
    check(cudaMemset(sums, 0, c.outputs * sizeof *sums));
    const double us = queued_us(call);
    verify(c, x, sums);
    return us;
}

int main()
{
    if (!announce_gpu("Sums of 2^28 f32 along an axis, GB/s read and written"))
        return 0;
    const double ceiling = read_ceiling();
    float *x = device_array<float>(AXES_ELEMENTS), *sums = device_array<float>(AXES_ELEMENTS / 4);
    fill_random(x, AXES_ELEMENTS);
    printf("Read ceiling: %.0f GB/s\n\n", ceiling);
    puts("| shape | axis | redux | of the ceiling |\n|---|--:|--:|--:|");
    for (unsigned i = 0; i < AXES_CASES; i++) {
        const axes_case c = axes_case_at(i);
        const double us = redux_us(c, x, sums), rate = axes_bytes(&c) / us / 1e3;
        printf("| %zu x %zu | %u | %.0f | %.2f |\n", c.shape[0], c.shape[1], c.axis, rate, rate / ceiling);
        bench_record(axes_report("axes", &c), "redux", us);
        bench_record_ceiling(axes_report("axes", &c), ceiling);
    }
}
