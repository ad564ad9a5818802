/* The loops of the benchmarks of scans. scans_loops.c defines one table for each way of building them. */
#ifndef BENCH_SCANS_H
#define BENCH_SCANS_H

#ifdef __cplusplus
extern "C" {
#endif

/* x is uniform in [0, 1). Each returns a number that the others' must be near. */
struct scan_loop {
    const char *name;
    double (*run)(const float *x, float *y, long n);
    double bytes; /* for each element */
};

enum { PREFIX_SUMS, COMPACTION, SEARCH, OFFSETS, VARIANCE, SCAN_LOOPS };
extern const struct scan_loop plain_scans[SCAN_LOOPS], openmp_scans[SCAN_LOOPS], redux_scans[SCAN_LOOPS];

/* Does the work while a data region has both arrays. */
void with_arrays_kept(const float *x, float *y, long n, void (*work)(void *), void *context);

#ifdef __cplusplus
}
#endif

#endif
