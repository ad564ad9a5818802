/* The loops of bins_loops.c. Each updates h[keys[i]] for every i below n. */
#ifndef BENCH_BINS_LOOPS_H
#define BENCH_BINS_LOOPS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void section_sum_f32(size_t n, const int *keys, const float *x, size_t bins, float *h);
void section_sum_f64(size_t n, const int *keys, const double *x, size_t bins, double *h);
void section_max_f32(size_t n, const int *keys, const float *x, size_t bins, float *h);
void section_count(size_t n, const int *keys, size_t bins, uint64_t *h);

#ifdef __cplusplus
}
#endif

#endif
