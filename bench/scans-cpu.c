/* Scans, compaction, a search and a merged reduction on the CPU, beside the plain loops and OpenMP's scan. */
#include "redux.h"
#include "report.h"
#include "scans.h"

struct trial {
    double (*run)(const float *x, float *y, long n);
    const float *x;
    float *y;
    long n;
};

static void call(void *context)
{
    const struct trial *t = context;
    t->run(t->x, t->y, t->n);
}

static double by_call(const float *x, float *y, long n)
{
    bench_require(redux_scan(REDUX_SUM, REDUX_F32, x, (size_t)n, y, NULL) == REDUX_OK, redux_last_error());
    return y[n - 1];
}

static void compare(int k, const float *x, float *y, long n)
{
    const struct bench_case what =
        bench_case_of("scans-cpu", (double)n, plain_scans[k].bytes * (double)n, "%s", plain_scans[k].name);
    bench_require(fabs(redux_scans[k].run(x, y, n) / plain_scans[k].run(x, y, n) - 1) < 1e-5, what.name);
    const double plain = bench_us(call, &(struct trial){plain_scans[k].run, x, y, n}),
                 redux = bench_us(call, &(struct trial){redux_scans[k].run, x, y, n});
    bench_record_pair(what, redux, "plain", plain);
    printf("%-12s %9ld %11.3f %11.3f %6.2f", what.name, n, plain, redux, redux / plain);
    if (k == PREFIX_SUMS) {
        const double openmp = bench_us(call, &(struct trial){openmp_scans[k].run, x, y, n}),
                     api = bench_us(call, &(struct trial){by_call, x, y, n});
        bench_record(what, "OpenMP", openmp);
        bench_record(what, "redux_scan", api);
        printf(" %11.3f %11.3f", openmp, api);
    }
    putchar('\n');
}

int main(void)
{
    static const long sizes[] = {10, 1000, 1100, 3000, 9000, 30000, 1 << 17, 1 << 20, 1 << 24};
    const long most = sizes[sizeof sizes / sizeof *sizes - 1];
    float *x = malloc((size_t)most * sizeof *x), *y = malloc((size_t)most * sizeof *y);
    bench_require(x && y, "out of memory");
    for (long i = 0; i < most; i++)
        y[i] = x[i] = (float)bench_uniform((uint64_t)i);
    printf("\n## Scans on the CPU, in us\n%-12s %9s %11s %11s %6s %11s %11s\n", "", "n", "plain", "redux",
           "ratio", "OpenMP", "redux_scan");
    for (int k = 0; k < SCAN_LOOPS; k++)
        for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
            compare(k, x, y, sizes[s]);
    free(x);
    free(y);
    return 0;
}
