/* blas SHIM [LARGEST_LOG_N]: the drop-in beside OpenBLAS, on ordinary memory from malloc. Both are opened at
 * run time, since they have the same names. */
#include "config.h"

#include "report.h"

#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum result { FLOAT, DOUBLE, INDEX };

static const struct routine {
    const char *name;
    enum result result;
    bool single;
    double target; /* the least speed wanted, as a multiple of OpenBLAS's */
} routines[] = {{"cblas_sasum", FLOAT, true, 0.9}, {"cblas_dasum", DOUBLE, false, 0.9},
                {"cblas_sdot", FLOAT, true, 0.9},  {"cblas_ddot", DOUBLE, false, 0.9},
                {"cblas_dnrm2", DOUBLE, false, 3}, {"cblas_idamax", INDEX, false, 2}};
enum { ROUTINES = sizeof routines / sizeof *routines, FEW = 8 };

struct call {
    void *function;
    enum result result;
    int n;
    const void *x, *y;
    double value;
};

static void *shim, *openblas;
static float *singles[2];
static double *doubles[2];

/* A routine of one vector ignores the second. */
static void make_call(void *context)
{
    struct call *c = context;
#define CALL(type) ((type(*)(int, const void *, int, const void *, int))c->function)(c->n, c->x, 1, c->y, 1)
    c->value = c->result == FLOAT ? CALL(float) : c->result == DOUBLE ? CALL(double) : (double)CALL(size_t);
}

struct times {
    double ours, theirs;
};

/* OpenBLAS's idle threads spin for about 0.1 s, so each library does all its routines before the other. */
static void compare_once(int n, struct times us[ROUTINES])
{
    const struct timespec settle = {0, n > 8192 ? 120000000 : 0};
    double values[ROUTINES];
    nanosleep(&settle, NULL);
    for (int turn = 0; turn < 2 * ROUTINES; turn++) {
        const int r = turn % ROUTINES;
        const bool ours = turn < ROUTINES, single = routines[r].single;
        struct call call = {dlsym(ours ? shim : openblas, routines[r].name),
                            routines[r].result,
                            n,
                            single ? (void *)singles[0] : doubles[0],
                            single ? (void *)singles[1] : doubles[1],
                            0};
        bench_require(call.function != NULL, routines[r].name);
        *(ours ? &us[r].ours : &us[r].theirs) = bench_us(make_call, &call);
        const double tolerance = single ? 1e-2 : 1e-12;
        bench_require(ours || fabs(values[r] - call.value) <= tolerance * call.value, "the answers differ");
        values[r] = call.value;
    }
}

/* A machine's speed drifts, so short calls are timed in several rounds and each side keeps its best. */
static void compare(int n, struct times best[ROUTINES])
{
    compare_once(n, best);
    for (int round = 1; round < (n <= 16384 ? 3 : 1); round++) {
        struct times us[ROUTINES];
        compare_once(n, us);
        for (int r = 0; r < ROUTINES; r++)
            best[r] = (struct times){fmin(best[r].ours, us[r].ours), fmin(best[r].theirs, us[r].theirs)};
    }
}

static void short_calls(const char *when, const char *target)
{
    struct times us[ROUTINES];
    compare(FEW, us);
    printf("n = %d, %s: ns a call, redux / OpenBLAS (target: %s)\n     ", FEW, when, target);
    for (int r = 0; r < ROUTINES; r++) {
        bench_record_pair(bench_case_of("blas-short", FEW, 0, "%s, %s", routines[r].name, when), us[r].ours,
                          "OpenBLAS", us[r].theirs);
        printf(" %10.1f / %5.1f ", us[r].ours * 1e3, us[r].theirs * 1e3);
    }
    putchar('\n');
}

static void long_calls(int largest)
{
    printf("GB/s of redux, and its speed as a multiple of OpenBLAS's (! is below the target)\n");
    for (int log_n = 10; log_n <= largest; log_n += 2) {
        struct times us[ROUTINES];
        compare(1 << log_n, us);
        printf("2^%-3d", log_n);
        for (int r = 0; r < ROUTINES; r++) {
            const int bytes = (routines[r].single ? 4 : 8) * (strstr(routines[r].name, "dot") ? 2 : 1);
            const double ratio = us[r].theirs / us[r].ours;
            bench_record_pair(bench_case_of("blas", 1 << log_n, ldexp(bytes, log_n), "%s", routines[r].name),
                              us[r].ours, "OpenBLAS", us[r].theirs);
            printf(" %10.0f %6.2fx%c", ldexp(bytes, log_n) / us[r].ours / 1e3, ratio,
                   ratio < routines[r].target ? '!' : ' ');
        }
        putchar('\n');
        fflush(stdout);
    }
}

static bool start_cuda(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *init = driver ? dlsym(driver, "cuInit") : NULL;
    return init && ((int (*)(unsigned))init)(0) == 0;
}

int main(int argc, char **argv)
{
    const int largest = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 26;
    bench_require(argc > 1 && largest >= 10 && largest <= 30, "usage: blas SHIM [10..30]");
    if (!(openblas = dlopen("libopenblas.so.0", RTLD_NOW))) {
        puts("\n## The drop-in beside OpenBLAS: skipped, no OpenBLAS");
        return 0;
    }
    bench_require((shim = dlopen(argv[1], RTLD_NOW)) != NULL, "cannot open the drop-in");
    printf("\n## The drop-in beside %s\n     ",
           ((const char *(*)(void))dlsym(openblas, "openblas_get_config"))());
    for (size_t a = 0, n = (size_t)1 << largest; a < 2; a++) {
        bench_require((singles[a] = malloc(n * sizeof(float))) && (doubles[a] = malloc(n * sizeof(double))),
                      "out of memory");
        for (size_t i = 0; i < n; i++)
            singles[a][i] = (float)(doubles[a][i] = (double)(bench_random(2 * i + a) >> 11) * 0x1p-53);
    }
    for (int r = 0; r < ROUTINES; r++)
        printf(" %18s ", routines[r].name);
    putchar('\n');
    short_calls("without CUDA", "at most 40 more");
    long_calls(largest);
    if (start_cuda())
        short_calls("with CUDA started", "at most 150 more for each pointer");
    return 0;
}
