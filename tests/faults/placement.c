/* Where loops on host data run, against a scripted clock that only their terms advance. */
#include "config.h"

#include "child.h"
#include "redux/loop.h"
#include "run/ledger.h"
#include "standin.h"
#include "tap.h"

#include <time.h>

enum { NEVER = 100, MILLION = 1 << 20 };

static const struct story {
    const char *name;
    uint64_t terms;
    unsigned cost; /* as the rewriter guessed it: a 16th of a nanosecond in a light loop */
    unsigned term_ns;
    unsigned bytes, access;
    bool heavy, calls_libm;
    int moves_at; /* the first call on the GPU */
} stories[] = {
    {"a loop that only reads memory stays", 64 * MILLION, 3, 1, 512 * MILLION, REDUX_READS,
     .moves_at = NEVER},
    {"one that is far slower than it looks moves at once", 16 * MILLION, 4, 100, .moves_at = 1},
    {"one that is far quicker than it looks stays", 4 * MILLION, 4000, 1, .moves_at = NEVER},
    {"calls that are each too short move once they add up", 16 * MILLION, 4, 5, .moves_at = 7},
    {"a loop that stores is not sampled, and moves after one slow run", 16 * MILLION, 4, 100, 8, REDUX_WRITES,
     .moves_at = 2},
    {"a few slow iterations cannot fill a GPU", 16, 1000000, 1000000000, .heavy = true, .moves_at = NEVER},
    {"many can", 4096, 4000, 1000000, .heavy = true, .moves_at = 1},
    {"with libm, a slow run changes nothing", 16 * MILLION, 4, 100, .calls_libm = true, .moves_at = NEVER},
    {"and the size alone moves it", 128 * MILLION, 32, 0, .calls_libm = true, .moves_at = 1}};

static struct story story;
static uint64_t now_ns, terms_run;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){(time_t)(now_ns / 1000000000), (long)(now_ns % 1000000000)};
    return 0;
}

static void rows(const void *captures, redux_u64 first, unsigned count, union redux_word *state)
{
    (void)captures, (void)first;
    now_ns += (uint64_t)count * story.term_ns;
    terms_run += state->redux_u = count;
}

static void tile(const void *captures, redux_u64 row, redux_u64 first, unsigned count,
                 union redux_word *state)
{
    (void)row;
    rows(captures, first, count, state);
}

static void add(union redux_word *a, const union redux_word *b)
{
    a->redux_u += b->redux_u;
}

static int finish(const void *captures, union redux_word *state)
{
    (void)captures, (void)state;
    return 0;
}

static double kernel(const struct standin_launch *launch)
{
    standin_post(launch, story.terms);
    return 1;
}

/* Gives the number of the first call to reach the GPU, or 0 after a wrong answer or a repeated store. */
static int first_on_gpu(void)
{
    static const unsigned char block[] = "{}";
    static const struct redux_accumulator count = {"count", REDUX_FOLD_SUM, REDUX_WORD_U64, 1};
    static void *plan;
    void *array = calloc(1, story.bytes + 1);
    const struct redux_gpu_code gpu = {.redux_packed = block,
                                       .redux_lane = {1},
                                       .redux_row = 1,
                                       .redux_serial = 1,
                                       .redux_calls_libm = story.calls_libm};
    const struct redux_extent extent = {"x", 0, story.access, 0, story.bytes};
    const struct redux_loop loop = {.redux_version = REDUX_LOOP_VERSION,
                                    .redux_where = "story.c:1",
                                    .redux_form = story.heavy ? REDUX_FORM_HEAVY : REDUX_FORM_LIGHT,
                                    .redux_cost = story.cost,
                                    .redux_captures_size = sizeof array,
                                    .redux_accumulator_count = 1,
                                    .redux_accumulators = &count,
                                    .redux_cpu = {{tile, rows}},
                                    .redux_combine = add,
                                    .redux_finish = finish,
                                    .redux_gpu = &gpu,
                                    .redux_plan = &plan};
    const struct redux_call call = {.redux_captures = &array,
                                    .redux_rows = story.heavy ? story.terms : 1,
                                    .redux_length = story.heavy ? 1 : story.terms,
                                    .redux_extent_count = 1,
                                    .redux_extents = &extent};
    int number = 0;
    bool right = true;
    while (right && standin.launches == 0 && ++number < NEVER) {
        union redux_word state;
        terms_run = 0;
        redux_loop_run(&loop, &call, &state);
        right = state.redux_u == story.terms && (!(story.access & REDUX_WRITES) || terms_run <= story.terms);
    }
    free(array);
    return right ? number : 0;
}

static bool region_starts_afresh(void)
{
    rdx_ledger =
        (struct rdx_ledger){.saved_ns = 1, .last_unseen = "f", .has_given_up = true, .is_warm = true};
    rdx_ledger_open(true);
    return rdx_ledger.saved_ns == 0 && !rdx_ledger.last_unseen && !rdx_ledger.has_given_up &&
           rdx_ledger.is_timed && rdx_ledger.is_warm;
}

int main(void)
{
    setenv("REDUX_THREADS", "1", 1);
    setenv("REDUX_TUNE", "off", 1);
    setenv("REDUX_CACHE", "/dev/null", 1);
    unsetenv("REDUX_DEVICE");
    standin.kernel = kernel;
    for (size_t i = 0; i < sizeof stories / sizeof *stories; i++) {
        story = stories[i];
        const int got = in_child(first_on_gpu);
        if (got != story.moves_at)
            tap_note("moved at call %d, not %d", got, story.moves_at);
        tap_ok(got == story.moves_at, "%s", story.name);
    }
    tap_ok(region_starts_afresh(), "a region does not inherit the last one's ledger");
    return tap_done();
}
