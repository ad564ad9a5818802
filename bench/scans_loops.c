/* Loops that read running values, or end early. Only the first has a form in OpenMP. */
#include "scans.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef ANNOTATED
#define REDUX(...) PRAGMA(redux __VA_ARGS__)

void with_arrays_kept(const float *x, float *y, long n, void (*work)(void *), void *context)
{
// clang-format off
#pragma redux data independent in(x[0:n]) inout(y[0:n])
    // clang-format on
    {
        work(context);
    }
}
#else
#define REDUX(...)
#endif
#ifdef _OPENMP
#define OPENMP(...) PRAGMA(omp __VA_ARGS__)
#else
#define OPENMP(...)
#endif

/* The terms' mean is 0, so that a plain float sum does not stall. */
static double prefix_sums(const float *x, float *y, long n)
{
    float s = 0;
    OPENMP(parallel for reduction(inscan, + : s))
    REDUX(scan(s))
    for (long i = 0; i < n; i++) {
        s += x[i] - 0.5F;
        OPENMP(scan inclusive(s))
        y[i] = s;
    }
    return s + (double)n;
}

static double compaction(const float *x, float *y, long n)
{
    int k = 0;
    REDUX(scan(k))
    for (long i = 0; i < n; i++)
        if (x[i] < 0.5F)
            y[k++] = x[i];
    return k;
}

static double search(const float *x, float *y, long n)
{
    long i;
    (void)y;
    REDUX()
    for (i = 0; i < n; i++)
        if (x[i] < 0)
            break;
    return (double)i;
}

static double offsets(const float *x, float *y, long n)
{
    int total = 0;
    REDUX(scan(total))
    for (long i = 0; i < n; i++) {
        const int length = (int)(x[i] * 4);
        y[i] = (float)total;
        total += length;
    }
    return total;
}

struct moments {
    double count, mean, squares;
};

void merge_moments(struct moments *into, const struct moments *next);
#ifdef ANNOTATED
void merge_moments(struct moments *into, const struct moments *next)
{
    const double count = into->count + next->count, gap = next->mean - into->mean,
                 share = next->count / count;
    *into = (struct moments){count, into->mean + gap * share,
                             into->squares + next->squares + gap * gap * into->count * share};
}
#endif

static double variance(const float *x, float *y, long n)
{
    struct moments m = {0, 0, 0};
    (void)y;
    REDUX(reduction(merge_moments : m))
    for (long i = 0; i < n; i++) {
        const double gap = x[i] - m.mean;
        m.count += 1;
        m.mean += gap / m.count;
        m.squares += gap * (x[i] - m.mean);
    }
    return m.squares;
}

const struct scan_loop TABLE[SCAN_LOOPS] = {[PREFIX_SUMS] = {"prefix sums", prefix_sums, 8},
                                            [COMPACTION] = {"compaction", compaction, 6},
                                            [SEARCH] = {"search", search, 4},
                                            [OFFSETS] = {"offsets", offsets, 8},
                                            [VARIANCE] = {"Welford", variance, 4}};
