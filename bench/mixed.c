/* A program that alternates OpenMP's loops with redux's, beside the same source on OpenMP alone. */
#include "report.h"

typedef double step(long n, double a, const double *x, double *y);
step openmp_step, redux_step;

struct job {
    step *step;
    long n;
    double *x, *y, expected;
};

/* The second step undoes the first, and all the values are small whole numbers. */
static void two_steps(void *context)
{
    const struct job *job = context;
    job->step(job->n, 1, job->x, job->y);
    bench_require(job->step(job->n, -1, job->x, job->y) == job->expected, "a wrong dot product");
}

static void measure(int power)
{
    enum { ROUNDS = 5 };
    const long n = 1L << power;
    struct job job = {NULL, n, malloc((size_t)n * sizeof(double)), malloc((size_t)n * sizeof(double)), 0};
    double ours[ROUNDS], theirs[ROUNDS];
    bench_require(job.x && job.y, "out of memory");
    for (long i = 0; i < n; i++) {
        job.x[i] = (double)(bench_random((uint64_t)i) % 16);
        job.y[i] = (double)(bench_random((uint64_t)(n + i)) % 16);
        job.expected += job.x[i] * job.y[i];
    }
    for (int round = 0; round < ROUNDS; round++) {
        job.step = openmp_step;
        theirs[round] = bench_us(two_steps, &job) / 2;
        job.step = redux_step;
        ours[round] = bench_us(two_steps, &job) / 2;
    }
    const double redux = bench_median(ours, ROUNDS), openmp = bench_median(theirs, ROUNDS);
    printf("2^%-6d %10.2f %10.2f %8.2f\n", power, redux, openmp, redux / openmp);
    bench_record_pair(bench_case_of("mixed", (double)n, 40.0 * (double)n, "axpy and dot"), redux, "OpenMP",
                      openmp);
    free(job.x);
    free(job.y);
}

int main(void)
{
    static const int powers[] = {12, 14, 16, 18, 20, 22};
    printf("An axpy and a dot, in microseconds\n%-8s %10s %10s %8s\n", "n", "redux", "OpenMP", "ratio");
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++)
        measure(powers[i]);
    return 0;
}
