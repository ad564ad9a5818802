/* Exact sums of host memory, beside redux's ordinary sum and the plain loop. */
#include "exact-data.h"
#include "redux.h"
#include "report.h"

#include <string.h>

struct work {
    redux_type type;
    const void *x;
    size_t n;
    redux_options options;
    double result;
};

static void plain_loop(void *context)
{
    struct work *w = context;
    float narrow = 0;
    double wide = 0;
    if (w->type == REDUX_F32)
        for (size_t i = 0; i < w->n; i++)
            narrow += ((const float *)w->x)[i];
    else
        for (size_t i = 0; i < w->n; i++)
            wide += ((const double *)w->x)[i];
    *(volatile double *)&w->result = narrow + wide;
}

static void library(void *context)
{
    struct work *w = context;
    redux_require(redux_reduce(REDUX_SUM, w->type, w->x, w->n, &w->result, &w->options), "the benchmark");
}

/* An exact sum is the same backwards. */
static void verify(struct work w)
{
    const double forwards = w.result;
    w.x = (const char *)w.x + (w.n - 1) * redux_type_size(w.type);
    w.options.stride = -1;
    library(&w);
    bench_require(w.result == forwards, "an exact sum depends on the order");
}

static void compare(redux_type type, void *x, int log_n, int spread, unsigned threads)
{
    enum { DISTINCT = 1 << 20 };
    struct work w = {type, x, (size_t)1 << log_n, REDUX_OPTIONS_INIT, 0};
    const size_t size = redux_type_size(type);
    for (size_t i = 0; i < w.n && i < DISTINCT; i++) {
        if (type == REDUX_F32)
            ((float *)x)[i] = (float)spread_term(i, spread);
        else
            ((double *)x)[i] = spread_term(i, spread);
    }
    for (size_t i = DISTINCT; i < w.n; i += DISTINCT)
        memcpy((char *)x + i * size, x, DISTINCT * size);
    w.options.threads = threads;
    const double loop = log_n < 20 ? bench_us(plain_loop, &w) : NAN, ordinary = bench_us(library, &w);
    w.options.flags = REDUX_EXACT;
    const double exact = bench_us(library, &w);
    verify(w);
    const struct bench_case what =
        bench_case_of("exact-cpu", (double)w.n, (double)(w.n * size), "f%zu, exponents within %d, %s",
                      8 * size, spread, threads ? "one thread" : "all threads");
    bench_record_pair(what, exact, "ordinary sum", ordinary);
    bench_record(what, "plain", loop);
    printf("f%zu  2^%-2d %9d %7s %10.2f %6.1f %10.2f %9.2f %8.2f %6.2f\n", 8 * size, log_n, spread,
           threads ? "1" : "all", exact, (double)(w.n * size) / exact / 1e3, ordinary, exact / ordinary, loop,
           exact / loop);
}

int main(void)
{
    void *x = aligned_alloc(64, sizeof(double) << 27);
    bench_require(x != NULL, "out of memory");
    printf("\n## Exact sums on the CPU\ntimes in us; a ratio below 1 means that the exact sum is quicker\n");
    printf("type n    exponents threads      exact   GB/s   ordinary /ordinary     loop  /loop\n");
    for (redux_type type = REDUX_F32; type <= REDUX_F64; type++) {
        const int gibibyte = type == REDUX_F32 ? 28 : 27;
        compare(type, x, 10, 30, 1);
        compare(type, x, 14, 30, 1);
        compare(type, x, gibibyte - 1, 30, 1);
        compare(type, x, gibibyte, 30, 0);
    }
    compare(REDUX_F64, x, 14, 500, 1);
    free(x);
    return 0;
}
