/* The sets of loops on the CPU: redux at -O2, beside the better of -O3 and OpenMP for this processor.
 * Arguments name the loops or sets to time, after any power of two for their size. */
#include "data.h"

#include <sys/mman.h>
#include <sys/wait.h>

struct trial {
    loop_function *run;
    const struct data *data;
};

struct outcome {
    double answer, us;
};

static void take_turn(void *context)
{
    const struct trial *trial = context;
    run_loop(trial->run, trial->data);
}

static struct outcome try_loop(loop_function *run, const struct data *data)
{
    const double answer = answer_of(run, data);
    return (struct outcome){answer, bench_us(take_turn, &(struct trial){run, data})};
}

/* A forked child leaves OpenMP's threads alone, as a program that has none would. */
static void try_on_own_threads(const struct data *data, char **wanted, struct outcome *outcomes)
{
    int status = 1;
    const pid_t child = fork();
    for (int k = 0; k < loop_count && child == 0; k++)
        if (is_wanted(&loops[k], wanted))
            outcomes[k] = try_loop(loops[k].run[REDUX], data);
    if (child == 0)
        _exit(0);
    bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the child failed");
}

/* Returns redux's speed over the better peer's. */
static double compare(const struct loop *loop, const struct data *data, struct outcome redux)
{
    static const char *const names[] = {"plain", "OpenMP", "redux", "redux --openmp"};
    const struct bench_case what = bench_case_of(
        "untuned-cpu", (double)data->n, loop->bytes * (double)data->n, "%s: %s", loop->set, loop->name);
    struct outcome all[CONTENDERS];
    printf("%-20s", loop->name);
    for (int k = 0; k < CONTENDERS; k++) {
        all[k] = k == REDUX ? redux : try_loop(loop->run[k], data);
        require_agreement(loop, all[k].answer, all[PLAIN].answer);
        bench_record(what, names[k], all[k].us);
        printf(" %10.2f", all[k].us);
    }
    const double speed = fmin(all[PLAIN].us, all[OPENMP].us) / redux.us;
    printf(" %6.2f%s\n", speed, speed < 1 / 1.15 ? " *" : "");
    return speed;
}

static void compare_all(long power, char **wanted)
{
    const size_t bytes = (size_t)loop_count * sizeof(struct outcome);
    struct outcome *redux = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct data data = make_data(1L << power);
    double logarithms = 0;
    int count = 0;
    bench_require(redux != MAP_FAILED, "no memory");
    try_on_own_threads(&data, wanted, redux);
    printf("\n## Sets of loops on the CPU, 2^%ld\n%-20s %10s %10s %10s %10s %6s\n", power, "us", "plain",
           "OpenMP", "redux", "--openmp", "speed");
    for (int k = 0; k < loop_count; k++)
        if (is_wanted(&loops[k], wanted)) {
            logarithms += log(compare(&loops[k], &data, redux[k]));
            count++;
        }
    printf("geometric mean %.2f\n", exp(logarithms / count));
    free_data(&data);
    munmap(redux, bytes);
}

int main(int argc, char **argv)
{
    static const long powers[] = {10, 16, 24};
    const long power = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    bench_require(power == 0 || (power >= 10 && power <= 28), "the power is a number from 10 to 28");
    setenv("REDUX_DEVICE", "cpu", 1);
    if (power)
        compare_all(power, argv + 2);
    for (size_t p = 0; p < sizeof powers / sizeof *powers && !power; p++)
        compare_all(powers[p], argv + 1);
    return 0;
}
