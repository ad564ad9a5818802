/* Sums of terms that call libm, in libm_loops.c. That file is compiled once for each contender, with TABLE
 * naming its table, so all contenders run the same source. */
#ifndef BENCH_LIBM_H
#define BENCH_LIBM_H

#ifdef __cplusplus
extern "C" {
#endif

struct libm_loop {
    const char *name;
    int size; /* of an element: a double or a float, in (0, 1) */
    double (*run)(const void *x, long n);
};

enum { LIBM_LOOPS = 8 };
typedef const struct libm_loop libm_loops[LIBM_LOOPS];

extern libm_loops plain_libm_loops, openmp_libm_loops, fast_libm_loops, cc_libm_loops, clang_libm_loops;
extern libm_loops own_libm_loops;

#ifdef __cplusplus
}
#endif

#endif
