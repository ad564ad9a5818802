// The sets of loops on resident data, beside the read ceiling. Arguments name the loops or sets to time.
#include "../gpu.cuh"
#include "data.h"

struct Trial {
    const loop *timed;
    const data *arrays;
    double us;
};

// Calls that only store do not wait, so several are timed together.
static void time_loop(void *context)
{
    constexpr int batch = 4;
    Trial *trial = static_cast<Trial *>(context);
    const auto calls = [&](size_t) {
        for (int i = 0; i < batch; i++)
            run_loop(trial->timed->run[REDUX], trial->arrays);
        check(cudaDeviceSynchronize());
    };
    trial->us = blocking_us(calls, 9) / batch;
}

int main(int, char **argv)
{
    if (!announce_gpu("Sets of loops on resident data, 2^26"))
        return 0;
    setenv("REDUX_DEVICE", "gpu", 1);
    const double ceiling = read_ceiling();
    data small = make_data(1L << 20), large = make_data(1L << 26);
    printf("read ceiling %.0f GB/s\n%-20s %10s %7s %10s\n", ceiling, "", "us", "GB/s", "of ceiling");
    for (int k = 0; k < loop_count; k++) {
        Trial trial = {&loops[k], &large, 0};
        if (!is_wanted(trial.timed, argv + 1))
            continue;
        require_agreement(trial.timed, answer_of(loops[k].run[REDUX], &small),
                          answer_of(loops[k].run[PLAIN], &small));
        while_resident(time_loop, &trial);
        const bench_case what =
            bench_case_of("untuned-gpu", double(large.n), loops[k].bytes * double(large.n), "%s: %s",
                          loops[k].set, loops[k].name);
        const double speed = what.bytes / trial.us / 1e3;
        bench_record(what, "redux", trial.us);
        printf("%-20s %10.1f", loops[k].name, trial.us);
        if (what.bytes > 0) {
            bench_record_ceiling(what, ceiling);
            printf(" %7.0f %10.2f%s", speed, speed / ceiling, speed < 0.75 * ceiling ? " *" : "");
        }
        putchar('\n');
    }
    return 0;
}
