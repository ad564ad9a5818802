// Annotated loops over 2^28 floats that are already on the GPU, against the read ceiling. Times are those of
// the whole loop as the program sees it, with the result back on the host. An argument sets another exponent.
#include "gpu.cuh"
#include "loops_resident.h"

#include <cmath>
#include <vector>

struct Trial {
    const resident_loop *loops;
    const float *x;
    float *y;
    long n;
    const double *expected;
    double us[RESIDENT_LOOPS];
};

static void time_loops(void *context)
{
    // A loop that stores is tuned over its first real calls.
    constexpr int tuning_calls = 40;
    Trial &trial = *static_cast<Trial *>(context);
    for (int k = 0; k < RESIDENT_LOOPS; k++) {
        const resident_loop &loop = trial.loops[k];
        const auto call = [&](size_t) {
            bench_require(std::fabs(loop.run(trial.x, trial.y, trial.n) / trial.expected[k] - 1) < 1e-6,
                          loop.name);
        };
        for (int i = 0; i < tuning_calls; i++)
            call(0);
        trial.us[k] = blocking_us(call);
    }
}

int main(int argc, char **argv)
{
    if (!announce_gpu("Annotated loops on resident data"))
        return 0;
    const long n = 1L << (argc > 1 ? std::clamp(atoi(argv[1]), 10, 32) : 28);
    const double ceiling = read_ceiling();
    float *x = device_array<float>(2 * n), *y = x + n;
    std::vector<float> host(2 * n);
    const auto download = [&] {
        check(cudaMemcpy(host.data(), x, 2 * n * sizeof *x, cudaMemcpyDeviceToHost));
    };
    fill_random(x, 2 * n);
    download();
    double expected[RESIDENT_LOOPS]; // of host data, outside a region
    for (int k = 0; k < RESIDENT_LOOPS; k++)
        expected[k] = region_loops[k].run(host.data(), host.data() + n, n);
    download();

    Trial pointers = {deviceptr_loops, x, y, n, expected, {}};
    Trial region = {region_loops, host.data(), host.data() + n, n, expected, {}};
    time_loops(&pointers);
    in_region(region.x, region.y, n, time_loops, &region);

    printf("read ceiling %.0f GB/s\n%-22s %26s %26s\n", ceiling, "us, GB/s, of ceiling", "deviceptr",
           "data region");
    for (int k = 0; k < RESIDENT_LOOPS; k++) {
        printf("%-22s", region_loops[k].name);
        const bench_case what = resident_case(&region_loops[k], n);
        bench_record_ceiling(what, ceiling);
        for (const Trial *trial : {&pointers, &region}) {
            const double speed = what.bytes / trial->us[k] / 1e3;
            bench_record(what, trial == &pointers ? "redux" : "redux in a region", trial->us[k]);
            printf(" %12.1f %7.0f %5.2f", trial->us[k], speed, speed / ceiling);
        }
        putchar('\n');
    }
    return 0;
}
