/* The loops of a solver, from solver_loops.c, in C and C++. Each function times its own work, in
 * microseconds. */
#ifndef BENCH_SOLVER_H
#define BENCH_SOLVER_H

#ifdef __cplusplus
extern "C" {
#endif

enum { CG_STEPS = 25, CG_ROUNDS = 7 };

struct matrix {
    int rows, *start, *column;
    double *value;
};

/* A step of conjugate gradients: the median of rounds that each start from x = 0 with the right-hand side b.
 */
typedef double timed_cg(const struct matrix *a, const double *b, double *squared_residual);
timed_cg region_cg, cpu_cg, openmp_cg;

enum dense_loop { MAP, STENCIL, PRODUCT, TRANSPOSED_PRODUCT, DENSE_LOOPS };
/* One loop over a square matrix `a`, in a region. It writes to `out`, which is as large. */
double time_dense_loop(enum dense_loop loop, long side, const double *a, const double *x, double *out);

#ifdef __cplusplus
}
#endif

#endif
