/* Annotated loops on the CPU, built by each compiler, beside the plain loop and OpenMP. An argument is the
 * base-2 logarithm of the longest length.
 *
 * Each is timed on redux's own workers, as in a program without OpenMP. The peer's runtime is in this
 * process too, so that is done in a forked child, which does not use it. The parent then times them on that
 * runtime's threads. */
#include "loops.h"
#include "report.h"

#include <sys/wait.h>

enum { SHORTEST = 6, LONGEST = 28, SIZES = (LONGEST - SHORTEST) / 2 + 1, STARTS = 64, START_GAP = 8 };
enum { TURNS = 100, TURN_GAP = 2 * STARTS * START_GAP };
/* A shared machine slows a core for milliseconds at a time, so up to 2^22 the contenders take turns. */
enum { ROUNDS = 5, REPEATED_SIZES = (22 - SHORTEST) / 2 + 1 };

struct timing {
    double us, result;
};

typedef struct timing timings[SIZES][HOST_LOOPS];

static const struct {
    const struct host_loops *plain, *redux;
} builds[] = {{&plain_cc_loops, &redux_cc_loops}, {&plain_clang_loops, &redux_clang_loops}};

static double *x, *y;
static int shares_threads;

/* Calls start at different elements, from `first` on. */
static struct timing time_calls(const struct host_loop *loop, long first, long n)
{
    const long calls = n <= 256 ? 8 * STARTS : n <= 1 << 14 ? STARTS : 1;
    const double began = bench_now_us();
    double total = 0;
    for (long call = 0; call < calls; call++)
        total += loop->run(x + first + call % STARTS * START_GAP, y + first + call % STARTS * START_GAP, n);
    return (struct timing){(bench_now_us() - began) / (double)calls, total};
}

static void require_agreement(struct timing a, struct timing b, const char *name)
{
    bench_require(fabs(a.result - b.result) <= 1e-9 * fabs(a.result), name);
}

static void print_heading(const char *title, const struct host_loops *loops, int count)
{
    printf("\n## %s, %s -O2\n%9s", title, loops->compiler, "n");
    for (int k = 0; k < count; k++)
        printf(" %16s", loops->loop[k].name);
}

static struct bench_case case_of(const char *benchmark, const struct host_loops *loops, int k, long n)
{
    return bench_case_of(benchmark, (double)n, (double)n * sizeof *x * loops->loop[k].arrays, "%s, %s",
                         loops->loop[k].name, loops->compiler);
}

/* A few nanoseconds drown in drift, so all the loops take turns and each keeps its best time. Each turn has
 * new data, so that the branch predictor has less time to learn it. */
static void compare_short(const struct host_loops *plain, const struct host_loops *redux)
{
    static const long lengths[] = {4, 8, 16, 24, 32, 33, 48, 49, 65, 97, 129, 257};
    enum { LENGTHS = sizeof lengths / sizeof *lengths, LOOPS = SHORT_LOOPS };
    double best[LENGTHS][LOOPS][2];
    for (long turn = 0; turn < TURNS; turn++) {
        for (long i = turn * TURN_GAP; i < (turn + 1) * TURN_GAP; i++) /* into the cache */
            (void)((volatile double *)x)[i], (void)((volatile double *)y)[i];
        for (int i = 0; i < LENGTHS; i++)
            for (int k = 0; k < LOOPS; k++) {
                const struct timing both[] = {time_calls(&plain->loop[k], turn * TURN_GAP, lengths[i]),
                                              time_calls(&redux->loop[k], turn * TURN_GAP, lengths[i])};
                require_agreement(both[0], both[1], redux->loop[k].name);
                for (int side = 0; side < 2; side++)
                    best[i][k][side] = turn ? fmin(best[i][k][side], both[side].us) : both[side].us;
            }
    }
    print_heading("Short annotated loops: ns, and time over the plain loop's", redux, LOOPS);
    for (int i = 0; i < LENGTHS; i++) {
        printf("\n%9ld", lengths[i]);
        for (int k = 0; k < LOOPS; k++) {
            printf(" %9.1f %5.2fx", 1e3 * best[i][k][1], best[i][k][1] / best[i][k][0]);
            bench_record_pair(case_of("loops-short", redux, k, lengths[i]), best[i][k][1], "plain",
                              best[i][k][0]);
        }
    }
    putchar('\n');
}

static long length_at(int size)
{
    return 1L << (SHORTEST + 2 * size);
}

static int is_timed(int k, long n)
{
    return k < SHORT_LOOPS || (k < SWEPT_LOOPS ? n >= 1 << 14 : n == 1 << 24);
}

/* Threads take some ten calls to wake, which the median leaves out. */
static struct timing time_median(const struct host_loop *loop, long n)
{
    enum { FEWEST = 3, MOST = 63, BUDGET_US = 5000 };
    double samples[MOST];
    size_t count = 0;
    struct timing timing;
    const double began = bench_now_us();
    do {
        timing = time_calls(loop, 0, n);
        samples[count++] = timing.us;
    } while (count < FEWEST || (count < MOST && bench_now_us() - began < BUDGET_US));
    timing.us = bench_median(samples, count);
    return timing;
}

/* One contender does all its work together, after the last one's threads have stopped spinning. A slow one
 * that has fallen far behind `leader` is spared the longer lengths. */
static void time_all(const struct host_loops *loops, int sizes, timings leader, timings out)
{
    enum { SETTLE_US = 50000, SLOW_US = 3000 };
    usleep(SETTLE_US);
    for (int k = 0; k < HOST_LOOPS; k++) {
        int behind = 0;
        for (int size = 0; size < sizes; size++) {
            out[size][k].us = NAN;
            if (behind || !is_timed(k, length_at(size)))
                continue;
            out[size][k] = time_median(&loops->loop[k], length_at(size));
            behind = leader && out[size][k].us > SLOW_US && out[size][k].us > 2 * leader[size][k].us;
        }
    }
}

/* Leaves in the first round the median of those that timed each case. */
static void take_medians(timings rounds[ROUNDS], int sizes)
{
    for (int size = 0; size < sizes; size++)
        for (int k = 0; k < HOST_LOOPS; k++) {
            double samples[ROUNDS];
            size_t count = 0;
            for (int round = 0; round < ROUNDS; round++)
                if (!isnan(rounds[round][size][k].us))
                    samples[count++] = rounds[round][size][k].us;
            if (!isnan(rounds[0][size][k].us))
                rounds[0][size][k].us = bench_median(samples, count);
        }
}

static void compare_long(const struct host_loops *redux_loops, int sizes, timings openmp, timings plain,
                         timings redux)
{
    print_heading(shares_threads
                      ? "The same on OpenMP's threads"
                      : "Annotated loops: us, and time over the better of the plain loop and OpenMP",
                  redux_loops, HOST_LOOPS);
    for (int size = 0; size < sizes; size++) {
        printf("\n%9ld", length_at(size));
        for (int k = 0; k < HOST_LOOPS && !isnan(redux[size][k].us); k++) {
            const struct bench_case what = case_of(shares_threads    ? "loops-shared"
                                                   : k < SWEPT_LOOPS ? "loops-host"
                                                                     : "loops-clauses",
                                                   redux_loops, k, length_at(size));
            const double us = redux[size][k].us;
            require_agreement(openmp[size][k], redux[size][k], what.name);
            printf(" %9.2f %5.2fx", us, us / fmin(plain[size][k].us, openmp[size][k].us));
            bench_record_pair(what, us, "plain", plain[size][k].us);
            bench_record(what, "OpenMP", openmp[size][k].us);
        }
    }
    putchar('\n');
}

static void compare_all(long longest)
{
    const long count = (1L << longest) + (long)TURNS * TURN_GAP;
    const int sizes = (int)(longest - SHORTEST) / 2 + 1;
    x = malloc((size_t)count * sizeof *x);
    y = malloc((size_t)count * sizeof *y);
    bench_require(x && y, "out of memory");
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
        x[i] = (double)(bench_random((uint64_t)i) >> 11) * 0x1p-53;
        y[i] = (double)(bench_random((uint64_t)(i + count)) >> 11) * 0x1p-53;
    }
    const int compilers = strcmp(builds[0].redux->compiler, builds[1].redux->compiler) == 0 ? 1 : 2;
    const int repeated = sizes < REPEATED_SIZES ? sizes : REPEATED_SIZES;
    static timings openmp[ROUNDS], plain[2][ROUNDS], redux[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        time_all(&openmp_loops, round ? repeated : sizes, NULL, openmp[round]);
        for (int i = 0; i < compilers; i++) {
            time_all(builds[i].plain, round ? repeated : sizes, openmp[round], plain[i][round]);
            time_all(builds[i].redux, round ? repeated : sizes, NULL, redux[i][round]);
        }
    }
    take_medians(openmp, repeated);
    for (int i = 0; i < compilers; i++) {
        take_medians(plain[i], repeated);
        take_medians(redux[i], repeated);
        compare_long(builds[i].redux, sizes, openmp[0], plain[i][0], redux[i][0]);
        if (!shares_threads)
            compare_short(builds[i].plain, builds[i].redux);
    }
}

int main(int argc, char **argv)
{
    const long longest = argc > 1 ? strtol(argv[1], NULL, 10) : LONGEST;
    int status = 0;
    bench_require(argc <= 2 && longest >= 10 && longest <= LONGEST, "the argument is a number from 10 to 28");
    const pid_t child = fork();
    bench_require(child == 0 || (child > 0 && waitpid(child, &status, 0) == child && status == 0),
                  "the child failed");
    shares_threads = child != 0;
    compare_all(shares_threads && longest > 22 ? 22 : longest);
    return 0;
}
