/* Histograms and sums by unsorted key of host memory, beside the OpenMP loops that one would write: an array
 * reduction while its private copies fit on the stack, and atomic updates beyond that. */
#include "bins_loops.h"
#include "redux.h"
#include "report.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { MOST_BINS = 10000000, MOST_PRIVATE_BINS = 65536, N = 1 << 25 };

struct work {
    size_t n, bins;
    const void *keys, *x;
    void *out;
};

/* The loop, and the call that does the same. */
#define CONTEST(name, key_type, out_type, term, ...)                                                         \
    static void name##_openmp(void *context)                                                                 \
    {                                                                                                        \
        const struct work *w = context;                                                                      \
        const size_t n = w->n, bins = w->bins;                                                               \
        const key_type *keys = w->keys;                                                                      \
        const out_type *x __attribute__((unused)) = w->x;                                                    \
        out_type *out = memset(w->out, 0, bins * sizeof *out);                                               \
        if (bins <= MOST_PRIVATE_BINS) {                                                                     \
            _Pragma("omp parallel for reduction(+ : out[:bins])") for (size_t i = 0; i < n; i++)             \
                out[keys[i]] += term;                                                                        \
        } else {                                                                                             \
            _Pragma("omp parallel for") for (size_t i = 0; i < n; i++)                                       \
            {                                                                                                \
                _Pragma("omp atomic") out[keys[i]] += term;                                                  \
            }                                                                                                \
        }                                                                                                    \
    }                                                                                                        \
    static void name##_redux(void *context)                                                                  \
    {                                                                                                        \
        const struct work *w = context;                                                                      \
        redux_require(__VA_ARGS__, #name);                                                                   \
    }
CONTEST(count_u8, uint8_t, uint64_t, 1, redux_histogram(REDUX_U8, w->keys, w->n, w->out, w->bins, NULL))
CONTEST(count_i32, int32_t, uint64_t, 1, redux_histogram(REDUX_I32, w->keys, w->n, w->out, w->bins, NULL))
CONTEST(sum_f32, int32_t, float, x[i],
        redux_reduce_keys(REDUX_SUM, REDUX_F32, w->x, REDUX_I32, w->keys, w->n, w->out, w->bins, NULL))
CONTEST(sum_f64, int32_t, double, x[i],
        redux_reduce_keys(REDUX_SUM, REDUX_F64, w->x, REDUX_I32, w->keys, w->n, w->out, w->bins, NULL))

#ifdef WITH_SECTIONS
#define SECTION(name, type)                                                                                  \
    CONTEST(                                                                                                 \
        name##_loop, int32_t, type, x[i],                                                                    \
        (section_##name(w->n, w->keys, w->x, w->bins, memset(w->out, 0, w->bins * sizeof(type))), REDUX_OK))
SECTION(sum_f32, float)
SECTION(sum_f64, double)
#endif

static const struct contest {
    const char *name;
    size_t key_size;
    redux_type out;
    void (*redux)(void *), (*openmp)(void *);
} contests[] = {{"count u8", 1, REDUX_U64, count_u8_redux, count_u8_openmp},
                {"count i32", 4, REDUX_U64, count_i32_redux, count_i32_openmp},
                {"sum f32", 4, REDUX_F32, sum_f32_redux, sum_f32_openmp},
#ifdef WITH_SECTIONS
                {"loop f32", 4, REDUX_F32, sum_f32_loop_redux, sum_f32_loop_openmp},
                {"loop f64", 4, REDUX_F64, sum_f64_loop_redux, sum_f64_loop_openmp},
#endif
                {"sum f64", 4, REDUX_F64, sum_f64_redux, sum_f64_openmp}};

static void *keys, *x, *ours, *theirs;

/* Terms are -1, 0 or 1, so that every order gives the same sums. */
static void fill(const struct contest *c, size_t n, size_t used)
{
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = bench_random(i), key = (bits >> 32) * used >> 32;
        const int term = (int)((uint32_t)bits % 3) - 1;
        if (c->key_size == 1)
            ((uint8_t *)keys)[i] = (uint8_t)key;
        else
            ((int32_t *)keys)[i] = (int32_t)key;
        if (c->out == REDUX_F32)
            ((float *)x)[i] = (float)term;
        else if (c->out == REDUX_F64)
            ((double *)x)[i] = term;
    }
}

static void compare(const struct contest *c, size_t n, size_t bins, size_t used)
{
    fill(c, n, used);
    const double redux = bench_us(c->redux, &(struct work){n, bins, keys, x, ours});
    const double openmp = bench_us(c->openmp, &(struct work){n, bins, keys, x, theirs});
    bench_require(memcmp(ours, theirs, bins * redux_type_size(c->out)) == 0, c->name);
    const size_t bytes = n * (c->key_size + (c->out == REDUX_U64 ? 0 : redux_type_size(c->out)));
    bench_record_pair(
        bench_case_of("keys-cpu", (double)n, (double)bytes, "%s, %zu of %zu bins", c->name, used, bins),
        redux, "OpenMP", openmp);
    printf("%-10s 2^%-2d %8zu %8zu %10.1f %10.1f %6.2f\n", c->name, ilogb((double)n), bins, used, redux,
           openmp, redux / openmp);
}

int main(void)
{
    keys = malloc(N * sizeof(int32_t));
    x = malloc(N * sizeof(double));
    ours = malloc(MOST_BINS * sizeof(double));
    theirs = malloc(MOST_BINS * sizeof(double));
    bench_require(keys && x && ours && theirs, "out of memory");
    printf("\n## Unsorted keys: %d CPU threads\n", omp_get_max_threads());
    printf("           n        bins     used   redux us  OpenMP us  ratio\n");
    for (const struct contest *c = contests; c < contests + sizeof contests / sizeof *contests; c++) {
        compare(c, N / 32, 256, 256);
        compare(c, N, 2, 2);
        compare(c, N, 256, 256);
        compare(c, N, 256, 1);
        if (c->key_size > 1) {
            compare(c, N, 4096, 4096);
            compare(c, N, MOST_PRIVATE_BINS, MOST_PRIVATE_BINS);
            compare(c, N / 2, MOST_BINS, MOST_BINS);
            compare(c, N / 64, MOST_BINS, 1);
        }
    }
}
