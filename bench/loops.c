/* Annotated loops on the CPU, beside the plain loop and OpenMP. With the argument "nest", only that part. */
#include "loops.h"
#include "timing.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 1 << 26, SHORT_CALLS = 64 };

struct call {
    const struct host_loop *loop;
    long n, repeats;
    double result;
};

static double *x, *y;

/* Repeats start at different elements, so the branch predictor cannot learn one short loop's data. */
static void call_loop(void *context)
{
    struct call *call = context;
    call->result = 0;
    for (long repeat = 0; repeat < call->repeats; repeat++)
        call->result += call->loop->run(x + 8 * repeat, y + 8 * repeat, call->n);
}

/* Of one loop, whose result must agree with *expected or, if that is NaN, becomes it. */
static double time_us(const struct host_loop *loop, long n, double *expected)
{
    enum { SLOW_US = 20000 };
    struct call call = {loop, n, n <= 1024 ? SHORT_CALLS : 1, 0};
    double us = INFINITY;
    for (int attempt = 0; attempt < 2; attempt++) {
        const double began = bench_now_us();
        call_loop(&call);
        us = fmin(us, bench_now_us() - began);
    }
    if (us < SLOW_US || n <= 1024)
        us = bench_us(call_loop, &call);
    *expected = isnan(*expected) ? call.result : *expected;
    bench_require(fabs(call.result - *expected) <= 1e-9 * *expected, loop->name);
    return us / (double)call.repeats;
}

static void print_heading(const char *title)
{
    printf("\n## %s\n%9s", title, "n");
    for (int k = 0; k < FLAT_LOOPS; k++)
        printf(" %18s", redux_loops[k].name);
    putchar('\n');
}

/* A few nanoseconds drown in drift, so the two take turns and each keeps its best time. */
static void print_short_row(long n)
{
    enum { TURNS = 100, BATCH = 8 };
    printf("%9ld", n);
    for (int k = 0; k < FLAT_LOOPS; k++) {
        struct call calls[2] = {{&plain_loops[k], n, SHORT_CALLS, 0}, {&redux_loops[k], n, SHORT_CALLS, 0}};
        double us[2] = {INFINITY, INFINITY};
        for (int turn = 0; turn < 2 * TURNS; turn++) {
            const double began = bench_now_us();
            for (int i = 0; i < BATCH; i++)
                call_loop(&calls[turn % 2]);
            us[turn % 2] = fmin(us[turn % 2], bench_now_us() - began);
        }
        bench_require(fabs(calls[1].result / calls[0].result - 1) <= 1e-9, redux_loops[k].name);
        printf(" %11.2f %5.2fx", 1e3 * us[1] / (BATCH * SHORT_CALLS), us[1] / us[0]);
    }
    putchar('\n');
}

static void print_row(long n)
{
    printf("%9ld", n);
    for (int k = 0; k < FLAT_LOOPS; k++) {
        double expected = NAN;
        const double plain = time_us(&plain_loops[k], n, &expected),
                     openmp = time_us(&openmp_loops[k], n, &expected),
                     ours = time_us(&redux_loops[k], n, &expected);
        printf(" %11.2f %5.2fx", ours, ours / fmin(plain, openmp));
    }
    putchar('\n');
}

static void compare(const char *title, int loop, long n)
{
    double expected = NAN;
    const double plain = time_us(&plain_loops[loop], n, &expected),
                 openmp = time_us(&openmp_loops[loop], n, &expected),
                 ours = time_us(&redux_loops[loop], n, &expected);
    printf("\n## %s\nplain %.0f us, OpenMP %.0f us, redux %.0f us: %.2fx OpenMP's time\n", title, plain,
           openmp, ours, ours / openmp);
}

int main(int argc, char **argv)
{
    static const long short_lengths[] = {4, 8, 16, 32, 33, 48, 129, 1025};
    const int only_nest = argc == 2 && strcmp(argv[1], "nest") == 0;
    const long size = only_nest ? 1 << 24 : LONGEST;
    x = malloc((size_t)size * sizeof *x);
    y = malloc((size_t)size * sizeof *y);
    bench_require(x && y, "out of memory");
    for (long i = 0; i < size; i++) {
        x[i] = (double)(bench_random((uint64_t)i) >> 11) * 0x1p-53;
        y[i] = (double)(bench_random((uint64_t)(i + LONGEST)) >> 11) * 0x1p-53;
    }
    if (getenv("REDUX_THREADS"))
        printf("\nWith REDUX_THREADS=%s:", getenv("REDUX_THREADS"));
    compare("A nest of 200 long rows, 2^24 terms", NEST_LOOP, 1 << 24);
    if (only_nest)
        return 0;
    compare("An f64 sum of 2^24 terms (target: 1.1x)", 0, 1 << 24);
    compare("A weighted histogram of 2^24 terms in 256 bins", SECTION_LOOP, 1 << 24);
    compare("An exact dot product of 2^24 terms, beside inexact ones", EXACT_LOOP, 1 << 24);
    print_heading("Short annotated loops: ns, and time over the plain loop's (target: 1.2x)");
    for (size_t i = 0; i < sizeof short_lengths / sizeof short_lengths[0]; i++)
        print_short_row(short_lengths[i]);
    print_heading("Annotated loops: us, and time over the better of the plain loop and OpenMP");
    for (long n = 1 << 6; n <= LONGEST; n *= 4)
        print_row(n);
    return 0;
}
