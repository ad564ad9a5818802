/* A loop's arrays that overlap share one copy on the GPU, also where only one lies within a data region. */
#include "config.h"

#include "redux/loop.h"
#include "standin.h"
#include "tap.h"

#include <stdlib.h>

enum { N = 5000 };

struct captures {
    int32_t *even, *odd;
};

static int32_t storage[2 * N + 2], *const pairs = storage + 2;

/* for (i = 0; i < N; i++) { even[2 * i] += 1; if (i > 0) odd[2 * i - 2] += 2; } */
static double kernel(const struct standin_launch *launch)
{
    enum { CAPTURES = 9 };
    const struct captures *c = launch->arguments[CAPTURES];
    int32_t *even = standin_bytes(c->even), *odd = standin_bytes(c->odd);
    for (ptrdiff_t i = 0; i < N; i++) {
        even[2 * i] += 1;
        if (i > 0)
            odd[2 * i - 2] += 2;
    }
    standin_post(launch, 0);
    return 1000;
}

static void add(union redux_word *a, const union redux_word *b)
{
    a->redux_i += b->redux_i;
}

static int finish(const void *captures, union redux_word *state)
{
    (void)captures, (void)state;
    return 0;
}

static void run_loop(void)
{
    enum { BOTH = REDUX_READS | REDUX_WRITES, BYTES = (2 * N - 1) * sizeof *pairs };
    static const unsigned char block[] = "{}";
    static const struct redux_gpu_code gpu = {.redux_packed = block, .redux_lane = {1}, .redux_serial = 1};
    static const struct redux_accumulator s = {"s", REDUX_FOLD_SUM, REDUX_WORD_I64, 1};
    static const struct redux_extent extents[] = {
        {"even", offsetof(struct captures, even), BOTH, 0, BYTES},
        {"odd", offsetof(struct captures, odd), BOTH | REDUX_GUARDED, -8, BYTES - 8}};
    static void *plan;
    static const struct redux_loop loop = {.redux_version = REDUX_LOOP_VERSION,
                                           .redux_where = "loop.c:1",
                                           .redux_prefer = REDUX_PREFER_GPU,
                                           .redux_captures_size = sizeof(struct captures),
                                           .redux_accumulator_count = 1,
                                           .redux_accumulators = &s,
                                           .redux_combine = add,
                                           .redux_finish = finish,
                                           .redux_gpu = &gpu,
                                           .redux_plan = &plan};
    const struct captures captures = {pairs, pairs + 1};
    const struct redux_call call = {.redux_captures = &captures,
                                    .redux_rows = 1,
                                    .redux_length = N,
                                    .redux_extent_count = 2,
                                    .redux_extents = extents};
    union redux_word state;
    redux_loop_run(&loop, &call, &state);
}

int main(void)
{
    const struct redux_region_array section = {"pairs", pairs, sizeof storage - 8,
                                               REDUX_READS | REDUX_WRITES};
    setenv("REDUX_CACHE", "/dev/null", 1);
    standin.kernel = kernel;
    struct redux_region *region = redux_region_open("loop.c:1", &section, 1);
    run_loop();
    run_loop();
    redux_region_close(&region);
    bool right = standin.launches == 2;
    for (ptrdiff_t i = 0; i < N; i++)
        right &= pairs[2 * i] == 2 && pairs[2 * i + 1] == (i + 1 < N ? 4 : 0);
    tap_ok(right, "interleaved stores all arrive when one extent begins before the region");
    return tap_done();
}
