/* The sets of loops on the CPU: redux at -O2, beside the better of -O3 and OpenMP for this processor.
 * Arguments name the loops or sets to time. */
#include "data.h"

struct trial {
    loop_function *run;
    const struct data *data;
};

static void take_turn(void *context)
{
    const struct trial *trial = context;
    run_loop(trial->run, trial->data);
}

/* Returns redux's speed over the better peer's. */
static double compare(const struct loop *loop, const struct data *data)
{
    static const char *const names[] = {"plain", "OpenMP", "redux", "redux --openmp"};
    const struct bench_case what = bench_case_of(
        "untuned-cpu", (double)data->n, loop->bytes * (double)data->n, "%s: %s", loop->set, loop->name);
    const double wanted = answer_of(loop->run[PLAIN], data);
    double us[CONTENDERS];
    printf("%-20s", loop->name);
    for (int k = 0; k < CONTENDERS; k++) {
        if (k != PLAIN)
            require_agreement(loop, answer_of(loop->run[k], data), wanted);
        us[k] = bench_us(take_turn, &(struct trial){loop->run[k], data});
        bench_record(what, names[k], us[k]);
        printf(" %10.2f", us[k]);
    }
    const double speed = fmin(us[PLAIN], us[OPENMP]) / us[REDUX];
    printf(" %6.2f%s\n", speed, speed < 1 / 1.15 ? " *" : "");
    return speed;
}

int main(int argc, char **argv)
{
    static const int powers[] = {10, 16, 24};
    (void)argc;
    setenv("REDUX_DEVICE", "cpu", 1);
    for (size_t p = 0; p < sizeof powers / sizeof *powers; p++) {
        struct data data = make_data(1L << powers[p]);
        double logarithms = 0;
        int count = 0;
        printf("\n## Sets of loops on the CPU, 2^%d\n%-20s %10s %10s %10s %10s %6s\n", powers[p], "us",
               "plain", "OpenMP", "redux", "--openmp", "speed");
        for (int k = 0; k < loop_count; k++)
            if (is_wanted(&loops[k], argv + 1)) {
                logarithms += log(compare(&loops[k], &data));
                count++;
            }
        printf("geometric mean %.2f\n", exp(logarithms / count));
        free_data(&data);
    }
    return 0;
}
