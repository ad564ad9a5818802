/* The textbook's five loops of conjugate gradients, under the name CG. Built with OpenMP they use that; with
 * ON_CPU they are redux's, outside any region; and otherwise they are in one, with some dense loops. */
#include "solver.h"
#include "timing.h"

#define PRAGMA(words) _Pragma(#words)
#ifdef _OPENMP
#define LOOP(...) PRAGMA(omp parallel for __VA_ARGS__)
#elif defined ON_CPU
#define LOOP(...) PRAGMA(redux device(cpu))
#else
#define LOOP(...) PRAGMA(redux)
#define IN_REGION
#endif

static double dot(int n, const double *x, const double *y)
{
    double s = 0;
    LOOP(reduction(+ : s))
    for (int i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

static double step(const struct matrix *a, double *x, double *r, double *p, double *q, double rr)
{
    const int n = a->rows, *start = a->start, *column = a->column;
    const double *value = a->value;
    LOOP()
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
            sum += value[k] * p[column[k]];
        q[i] = sum;
    }
    const double alpha = rr / dot(n, p, q);
    LOOP()
    for (int i = 0; i < n; i++) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
    }
    const double next = dot(n, r, r), beta = next / rr;
    LOOP()
    for (int i = 0; i < n; i++)
        p[i] = r[i] + beta * p[i];
    return next;
}

static double *vector(int n)
{
    double *x = malloc((size_t)n * sizeof *x);
    bench_require(x != NULL, "out of memory");
    return x;
}

double CG(const struct matrix *a, const double *b, double *squared_residual)
{
    const int n = a->rows;
    double *x = vector(n), *r = vector(n), *p = vector(n), *q = vector(n), us[CG_ROUNDS], rr = 0;
#ifdef IN_REGION
#pragma redux data
#endif
    for (int round = 0; round < CG_ROUNDS; round++) {
        LOOP()
        for (int i = 0; i < n; i++) {
            x[i] = 0;
            p[i] = r[i] = b[i];
        }
        rr = dot(n, r, r);
        const double began = bench_now_us();
        for (int i = 0; i < CG_STEPS; i++)
            rr = step(a, x, r, p, q, rr);
        us[round] = (bench_now_us() - began) / CG_STEPS;
    }
    free(x), free(r), free(p), free(q);
    *squared_residual = rr;
    return bench_median(us, CG_ROUNDS);
}

#ifdef IN_REGION
static void run_dense_loop(enum dense_loop loop, long n, const double *a, const double *x, double *out)
{
    if (loop == MAP) {
#pragma redux
        for (long i = 0; i < n * n; i++)
            out[i] = 2 * a[i];
    } else if (loop == STENCIL) {
#pragma redux
        for (long i = 1; i < n - 1; i++)
            for (long j = 1; j < n - 1; j++)
                out[i * n + j] =
                    0.25 * (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1]);
    } else if (loop == PRODUCT) {
#pragma redux
        for (long i = 0; i < n; i++) {
            out[i] = 0;
            for (long j = 0; j < n; j++)
                out[i] += a[i * n + j] * x[j];
        }
    } else {
#pragma redux
        for (long j = 0; j < n; j++) {
            double sum = 0;
            for (long i = 0; i < n; i++)
                sum += a[i * n + j] * x[i];
            out[j] = sum;
        }
    }
}

/* Reading an element waits for the loops. The early rounds tune. */
double time_dense_loop(enum dense_loop loop, long side, const double *a, const double *x, double *out)
{
    enum { ROUNDS = 9, CALLS = 20 };
    double us[ROUNDS], read = 0;
#pragma redux data
    for (int round = 0; round < ROUNDS; round++) {
        const double began = bench_now_us();
        for (int call = 0; call < CALLS; call++)
            run_dense_loop(loop, side, a, x, out);
        read += out[loop == STENCIL ? side + 1 : 1];
        us[round] = (bench_now_us() - began) / CALLS;
    }
    bench_require(read > 0, "a loop stored nothing");
    return bench_median(us, ROUNDS);
}
#endif
