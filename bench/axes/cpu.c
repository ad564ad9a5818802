/* Sums along each axis of a matrix on the CPU, beside the obvious OpenMP loop. */
#include "cases.h"
#include "redux.h"

#include <math.h>
#include <omp.h>
#include <string.h>

struct work {
    struct axes_case c;
    const float *x;
    float *sums;
};

static void with_redux(void *context)
{
    const struct work *w = context;
    const redux_status status = redux_reduce_axes(REDUX_SUM, REDUX_F32, w->x, 2, w->c.shape, NULL, NULL,
                                                  REDUX_AXIS(w->c.axis), w->sums, NULL);
    bench_require(status == REDUX_OK, redux_last_error());
}

static void sum_rows(const float *x, size_t rows, size_t columns, float *sums)
{
#pragma omp parallel for
    for (size_t i = 0; i < rows; i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j < columns; j++)
            sum += x[i * columns + j];
        sums[i] = sum;
    }
}

/* Each thread has its own copy of the sums, on its stack. */
static void sum_tall_columns(const float *x, size_t rows, size_t columns, float *sums)
{
    memset(sums, 0, columns * sizeof *sums);
#pragma omp parallel for reduction(+ : sums[:columns])
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            sums[j] += x[i * columns + j];
}

static void sum_short_columns(const float *x, size_t rows, size_t columns, float *sums)
{
#pragma omp parallel for
    for (size_t j = 0; j < columns; j++) {
        float sum = 0;
        for (size_t i = 0; i < rows; i++)
            sum += x[i * columns + j];
        sums[j] = sum;
    }
}

static void with_openmp(void *context)
{
    const struct work *w = context;
    const size_t rows = w->c.shape[0], columns = w->c.shape[1];
    (w->c.axis == 1   ? sum_rows
     : rows < columns ? sum_short_columns
                      : sum_tall_columns)(w->x, rows, columns, w->sums);
}

/* The loop's own sums drift too far to judge by. */
static void verify_last(const struct work *w)
{
    const size_t last = w->c.outputs - 1, columns = w->c.shape[1];
    double want = 0;
    for (size_t i = 0; i < w->c.shape[w->c.axis]; i++)
        want += w->x[w->c.axis == 0 ? i * columns + last : last * columns + i];
    bench_require(fabs(w->sums[last] - want) <= 1e-5 * want, "a sum along an axis is wrong");
}

int main(void)
{
    float *x = malloc(AXES_ELEMENTS * sizeof *x), *sums = malloc(AXES_ELEMENTS / 4 * sizeof *sums);
    bench_require(x && sums, "out of memory");
#pragma omp parallel for
    for (size_t i = 0; i < AXES_ELEMENTS; i++)
        x[i] = (float)(bench_random(i) >> 40) * 0x1p-24F;
    printf("\n## Sums of 2^28 f32 along an axis, GB/s read and written: %d CPU threads\n\n",
           omp_get_max_threads());
    puts("| shape | axis | redux | OpenMP | redux / OpenMP |\n|---|--:|--:|--:|--:|");
    for (unsigned i = 0; i < AXES_CASES; i++) {
        struct work w = {axes_case_at(i), x, sums};
        const double us = bench_us(with_redux, &w);
        verify_last(&w);
        const double peer_us = bench_us(with_openmp, &w), kilobytes = axes_bytes(&w.c) / 1e3;
        bench_record_pair(axes_report("axes-cpu", &w.c), us, "OpenMP", peer_us);
        printf("| %zu x %zu | %u | %.0f | %.0f | %.2f |\n", w.c.shape[0], w.c.shape[1], w.c.axis,
               kilobytes / us, kilobytes / peer_us, peer_us / us);
    }
    free(x);
    free(sums);
    return 0;
}
