/* Conjugate gradients for Poisson's equation on a square grid. demo.sh runs this one source plain, under
 * OpenMP and under redux. It prints the milliseconds that a number of steps take, the residual, and a hash of
 * the solution's bits. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#if defined PLAIN
#define PARALLEL(clause)
#elif defined _OPENMP
#define PARALLEL(clause) PRAGMA(omp parallel for clause)
#else
#define PARALLEL(clause) PRAGMA(redux)
#endif

/* q = A p, within a border of zeros. Returns p . q. */
static double apply(long n, const double *restrict p, double *restrict q)
{
    double pq = 0;
    PARALLEL(reduction(+ : pq))
    for (long i = 1; i < n - 1; i++)
        for (long j = 1; j < n - 1; j++) {
            const long at = i * n + j;
            q[at] = 4 * p[at] - p[at - 1] - p[at + 1] - p[at - n] - p[at + n];
            pq += p[at] * q[at];
        }
    return pq;
}

static double advance(long cells, double alpha, const double *restrict p, const double *restrict q,
                      double *restrict x, double *restrict r)
{
    double rr = 0;
    PARALLEL(reduction(+ : rr))
    for (long at = 0; at < cells; at++) {
        x[at] += alpha * p[at];
        r[at] -= alpha * q[at];
        rr += r[at] * r[at];
    }
    return rr;
}

static void turn(long cells, double beta, const double *restrict r, double *restrict p)
{
    PARALLEL()
    for (long at = 0; at < cells; at++)
        p[at] = r[at] + beta * p[at];
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static uint64_t hash_of(const double *x, long cells)
{
    uint64_t hash = 0, bits;
    for (long at = 0; at < cells; at++) {
        memcpy(&bits, &x[at], sizeof bits);
        hash = (hash ^ bits ^ hash >> 32) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

int main(int argc, char **argv)
{
    enum { UNTIMED = 3 }; /* steps that start threads, or load kernels and copy the arrays to the GPU */
    const long n = argc == 3 ? strtol(argv[1], NULL, 10) : 0,
               steps = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (n < 8 || n > 1 << 15 || steps < 1) {
        fputs("usage: demo SIDE STEPS, with a side from 8 to 32768\n", stderr);
        return EXIT_FAILURE;
    }
    const long cells = n * n;
    double *x = calloc(4 * (size_t)cells, sizeof *x), rr = 0, began = 0;
    if (!x) {
        perror("demo");
        return EXIT_FAILURE;
    }
    double *r = x + cells, *p = r + cells, *q = p + cells;
    for (long i = 1; i < n - 1; i++)
        for (long j = 1; j < n - 1; j++) {
            p[i * n + j] = r[i * n + j] = (double)((i * 7919 + j * j) % 1009) / 1009 - 0.5;
            rr += r[i * n + j] * r[i * n + j];
        }
    for (long step = -UNTIMED; step < steps; step++) {
        if (step == 0)
            began = now_ms();
        const double before = rr;
        rr = advance(cells, rr / apply(n, p, q), p, q, x, r);
        turn(cells, rr / before, r, p);
    }
    const double ms = now_ms() - began;
    printf("%.3f %.6e %016" PRIx64 "\n", ms, rr, hash_of(x, cells));
    free(x);
    return EXIT_SUCCESS;
}
