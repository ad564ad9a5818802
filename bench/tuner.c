/* The tuner's choice on device memory, beside the default and the best of every combination. */
#include "config.h"

#include "fresh.h"
#include "redux.h"

enum {
    UNROLLINGS = 3,
    BLOCKS = 6,
    RUNS = 6,
    COMBINATIONS = UNROLLINGS * BLOCKS * RUNS,
    FINALISTS = 4,
    ROUNDS = 9
};

struct work {
    const char *name;
    redux_op op;
    redux_type type;
    size_t n;
};

struct candidate {
    double us;
    redux_options options;
};

static char *pool;
static size_t pool_bytes;
static void *result, *began, *ended;

/* Each call reads another part of the pool, so that L2 does not help. */
static void reduce(const struct work *w, redux_options options, unsigned flags)
{
    static size_t turn;
    const size_t bytes = w->n * redux_type_size(w->type);
    options.size = sizeof options;
    options.flags = flags;
    redux_require(
        redux_reduce(w->op, w->type, pool + turn++ % (pool_bytes / bytes) * bytes, w->n, result, &options),
        w->name);
}

static double queued_us(const struct work *w, redux_options options)
{
    const int calls = w->n > pool_bytes >> 8 ? 4 : 32;
    float ms;
    reduce(w, options, REDUX_ASYNC);
    GPU_CALL("cuEventRecord", (void *, void *), began, NULL);
    for (int i = 0; i < calls; i++)
        reduce(w, options, REDUX_ASYNC);
    GPU_CALL("cuEventRecord", (void *, void *), ended, NULL);
    GPU_CALL("cuEventSynchronize", (void *), ended);
    GPU_CALL("cuEventElapsedTime", (float *, void *, void *), &ms, began, ended);
    return ms * 1e3 / calls;
}

/* They take turns, since clocks drift. */
static void time_in_turn(const struct work *w, struct candidate *candidates, int count)
{
    double us[FINALISTS + 1][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int c = 0; c < count; c++)
            us[c][round] = queued_us(w, candidates[c].options);
    for (int c = 0; c < count; c++)
        candidates[c].us = bench_median(us[c], ROUNDS);
}

/* Leaves the quickest first. The grid is the one that gives each warp `run` tiles. */
static void sweep(const struct work *w, struct candidate *all)
{
    for (unsigned c = 0; c < COMBINATIONS; c++) {
        const unsigned block = 32U << c % BLOCKS, run = 1U << c / BLOCKS % RUNS;
        const size_t per_block = (size_t)32 * block * run;
        all[c].options = (redux_options){.block = block,
                                         .unroll = 8U << c / BLOCKS / RUNS,
                                         .grid = (unsigned)((w->n + per_block - 1) / per_block)};
        all[c].us = queued_us(w, all[c].options);
    }
    qsort(all, COMBINATIONS, sizeof *all, bench_compare); /* by their first member */
    time_in_turn(w, all, FINALISTS);
    qsort(all, FINALISTS, sizeof *all, bench_compare);
}

static void check_bits(const struct work *w, redux_options forced)
{
    char tuned[16] = "", swept[16] = "";
    forced.size = sizeof forced;
    redux_require(redux_reduce(w->op, w->type, pool, w->n, tuned, NULL), w->name);
    redux_require(redux_reduce(w->op, w->type, pool, w->n, swept, &forced), w->name);
    bench_require(memcmp(tuned, swept, sizeof tuned) == 0, "two candidates differ");
}

/* An asynchronous call never tunes, so it takes the default until a blocking call has. The sweep's winner is
 * timed beside each, and the default is scaled by its drift. */
static void compare(struct work w)
{
    struct candidate all[COMBINATIONS];
    sweep(&w, all);
    struct candidate before[2] = {{0}, all[0]}, after[2] = {{0}, all[0]};
    time_in_turn(&w, before, 2);
    check_bits(&w, all[0].options);
    time_in_turn(&w, after, 2);
    const double tuned = after[0].us, best = after[1].us, usual = before[0].us * best / before[1].us;
    const struct bench_case what =
        bench_case_of("tuner", (double)w.n, (double)(w.n * redux_type_size(w.type)), "%s", w.name);
    bench_record_pair(what, tuned, "sweep", best);
    bench_record(what, "default", usual);
    printf("%-11s 2^%-2d %8.1f %8.1f %8.1f %7.3f %8.3f   block %u, unroll %u, grid %u\n", w.name,
           ilogb(what.size), tuned, best, usual, tuned / best, tuned / usual, all[0].options.block,
           all[0].options.unroll, all[0].options.grid);
}

int main(int argc, char **argv)
{
    const size_t most = (size_t)1 << (28 - bench_halvings(argc, argv));
    if (!bench_start_gpu("The tuner"))
        return 0;
    bench_cold_caches();
    setenv("REDUX_TUNE", "on", 1);
    pool_bytes = most * sizeof(float);
    pool = (char *)bench_device_floats(most);
    result = gpu_alloc(16);
    GPU_CALL("cuEventCreate", (void **, unsigned), &began, 0);
    GPU_CALL("cuEventCreate", (void **, unsigned), &ended, 0);
    printf("%-16s %8s %8s %8s %7s %8s   %s\n", "us", "tuned", "sweep", "default", "/sweep", "/default",
           "the sweep's choice");
    for (size_t n = most >> 12; n <= most; n <<= 4)
        compare((struct work){"sum f32", REDUX_SUM, REDUX_F32, n});
    compare((struct work){"sum f64", REDUX_SUM, REDUX_F64, most >> 2});
    compare((struct work){"argmax f32", REDUX_ARGMAX, REDUX_F32, most >> 2});
    bench_remove_caches();
    return 0;
}
