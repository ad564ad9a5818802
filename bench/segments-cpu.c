/* Sums of segments in host memory, beside the loops that one would write with OpenMP. */
#include "redux.h"
#include "segments.h"

#include <string.h>

static float *x, *sums, *theirs;
static int32_t *offsets, *parents;
static size_t count, length;

static void redux_offsets(void *unused)
{
    (void)unused;
    redux_require(
        redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, x, ELEMENTS, REDUX_I32, offsets, count, sums, NULL),
        __func__);
}

static void redux_parents(void *unused)
{
    (void)unused;
    redux_require(
        redux_reduce_by_parents(REDUX_SUM, REDUX_F32, x, ELEMENTS, REDUX_I32, parents, count, sums, NULL),
        __func__);
}

static void redux_length(void *unused)
{
    (void)unused;
    redux_require(redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, ELEMENTS, length, sums, NULL), __func__);
}

static void openmp_offsets(void *unused)
{
    (void)unused;
#pragma omp parallel for
    for (size_t s = 0; s < count; s++) {
        float sum = 0;
        for (int32_t i = offsets[s]; i < offsets[s + 1]; i++)
            sum += x[i];
        theirs[s] = sum;
    }
}

/* An atomic for each element would take seconds, so each thread adds up a run of equal parents first. */
static void openmp_parents(void *unused)
{
    enum { CHUNK = 1 << 16 };
    (void)unused;
#pragma omp parallel for
    for (size_t s = 0; s < count; s++)
        theirs[s] = 0;
#pragma omp parallel for
    for (size_t first = 0; first < ELEMENTS; first += CHUNK) {
        float sum = 0;
        for (size_t i = first; i < first + CHUNK; i++) {
            sum += x[i];
            if (i + 1 == first + CHUNK || parents[i + 1] != parents[i]) {
#pragma omp atomic
                theirs[parents[i]] += sum;
                sum = 0;
            }
        }
    }
}

static void openmp_length(void *unused)
{
    (void)unused;
#pragma omp parallel for
    for (size_t s = 0; s < count; s++) {
        float sum = 0;
        for (size_t i = s * length; i < (s + 1) * length; i++)
            sum += x[i];
        theirs[s] = sum;
    }
}

/* The values are small integers of both signs, so every order gives the same sums. */
static void compare(const char *form, const char *lengths, void (*redux)(void *), void (*openmp)(void *))
{
    const double redux_us = bench_us(redux, NULL), openmp_us = bench_us(openmp, NULL);
    bench_require(memcmp(sums, theirs, count * sizeof *sums) == 0, "the sums differ");
    bench_record_pair(bench_case_of("segments-cpu", ELEMENTS, ELEMENTS * sizeof *x, "%s %s", form, lengths),
                      redux_us, "OpenMP", openmp_us);
    printf(" | %8.0f %8.0f %5.2f", redux_us, openmp_us, redux_us / openmp_us);
}

int main(void)
{
    static const char *const lengths[] = {"4", "32", "64", "1024"};
    x = malloc(ELEMENTS * sizeof *x);
    sums = malloc(ELEMENTS * sizeof *sums);
    theirs = malloc(ELEMENTS * sizeof *theirs);
    offsets = malloc((ELEMENTS + 1) * sizeof *offsets);
    parents = malloc((ELEMENTS + 1) * sizeof *parents);
    bench_require(x && sums && theirs && offsets && parents, "out of memory");
    for (size_t i = 0; i < ELEMENTS; i++)
        x[i] = (float)(bench_random(i) % 17) - 8;
    printf("\n## Sums of segments of 2^26 f32: CPU\n");
    printf("us           |  offsets   OpenMP ratio |  parents   OpenMP ratio\n");
    for (size_t m = 0; m < MIXES; m++) {
        count = cut_segments(&mixes[m], offsets, parents);
        printf("%-12s", mixes[m].name);
        compare("offsets", mixes[m].name, redux_offsets, openmp_offsets);
        compare("parents", mixes[m].name, redux_parents, openmp_parents);
        printf("\n");
    }
    for (size_t l = 0; l < sizeof lengths / sizeof *lengths; l++) {
        length = strtoul(lengths[l], NULL, 10);
        count = ELEMENTS / length;
        printf("length %-5zu", length);
        compare("length", lengths[l], redux_length, openmp_length);
        printf("\n");
    }
    return 0;
}
