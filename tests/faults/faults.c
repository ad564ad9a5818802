/* Fails every driver call, allocation and thread creation in turn. Each time the caller must get the right
 * answer or a status with its cause, nothing may be left held, and no store may be applied twice. */
#include "config.h"

#include "child.h"
#include "redux.h"
#include "redux/loop.h"
#include "standin.h"
#include "sums.h"
#include "tap.h"

#include <setjmp.h>
#include <string.h>

enum { MOST_KEPT = 3 }; /* a lease's scratch and mailbox, and the staging memory */

static enum outcome sum_on_threads(void)
{
    return sum(data, REDUX_DEVICE_CPU) == RIGHT ? RIGHT : WRONG;
}

static enum outcome sum_of_host_memory(void)
{
    return sum(data, REDUX_DEVICE_GPU);
}

static enum outcome sum_of_device_memory(void)
{
    static void *x;
    x = x ? x : standin_allocate(0, data, sizeof data);
    return sum(x, REDUX_DEVICE_AUTO);
}

/* for (i = 0; i < N; i++) s += ++x[i]; as redux-annotate would hand it over, with device(gpu). */

static void increment(const void *captures, redux_u64 row, redux_u64 first, unsigned count,
                      union redux_word *state)
{
    int32_t *x = *(int32_t *const *)captures + first;
    (void)row;
    for (state->redux_i = 0; count-- > 0;)
        state->redux_i += ++*x++;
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

static double loop_kernel(const struct standin_launch *launch)
{
    enum { CAPTURES = 9 };
    union redux_word state;
    const int32_t *x = standin_bytes(*(void **)launch->arguments[CAPTURES]);
    increment(&x, 0, 0, N, &state);
    standin_post(launch, state.redux_u);
    return 1000;
}

static jmp_buf escape;

static void handler(const char *where, redux_status status, const char *cause)
{
    (void)where, (void)cause;
    longjmp(escape, (int)status);
}

static bool run_loop(void)
{
    static const unsigned char block[] = "{}";
    static const struct redux_gpu_code gpu = {.redux_packed = block, .redux_lane = {1}, .redux_serial = 1};
    static const struct redux_accumulator s = {"s", REDUX_FOLD_SUM, REDUX_WORD_I64, 1};
    static const struct redux_extent x = {"x", 0, REDUX_READS | REDUX_WRITES, 0, sizeof data};
    static void *plan;
    static const struct redux_loop loop = {.redux_version = REDUX_LOOP_VERSION,
                                           .redux_where = "loop.c:1",
                                           .redux_prefer = REDUX_PREFER_GPU,
                                           .redux_captures_size = sizeof(void *),
                                           .redux_accumulator_count = 1,
                                           .redux_accumulators = &s,
                                           .redux_cpu = {{.redux_tile = increment}},
                                           .redux_combine = add,
                                           .redux_finish = finish,
                                           .redux_gpu = &gpu,
                                           .redux_plan = &plan};
    const int32_t *captures = data;
    const struct redux_call call = {.redux_captures = &captures,
                                    .redux_rows = 1,
                                    .redux_length = N,
                                    .redux_extent_count = 1,
                                    .redux_extents = &x};
    union redux_word state;
    redux_loop_run(&loop, &call, &state);
    return state.redux_i == 4 * (int64_t)N;
}

static enum outcome loop_in(bool region)
{
    const struct redux_region_array section = {"x", data, sizeof data, REDUX_READS | REDUX_WRITES};
    static struct redux_region *open;
    standin.kernel = loop_kernel;
    redux_set_handler(handler);
    if (setjmp(escape) != 0) {
        const volatile enum outcome outcome = data[0] <= 4 ? explained() : WRONG;
        if (setjmp(escape) == 0)
            redux_region_close(&open);
        return outcome;
    }
    open = region ? redux_region_open("loop.c:1", &section, 1) : NULL;
    const bool right = run_loop();
    redux_region_close(&open);
    return right && data[0] == 4 && data[N - 1] == 4 ? RIGHT : WRONG;
}

static enum outcome loop_that_stores(void)
{
    return loop_in(false);
}

static enum outcome loop_in_region(void)
{
    return loop_in(true);
}

static enum outcome (*scenario)(void);

static enum outcome attempt(void)
{
    prepare_sums();
    return scenario();
}

/* Unless the driver is lost for good, the same call must then work. */
static int try_fault(void)
{
    const enum outcome outcome = attempt();
    const char *failed = standin.failed;
    const bool lost = failed && (standin.sticky || !strcmp(failed, "cuInit") || !strcmp(failed, "dlsym") ||
                                 !strcmp(failed, "cuDeviceGetCount"));
    standin.countdown = 0;
    const bool clean =
        standin.pushed_contexts == 0 && standin.events == 0 && (lost || standin.allocations <= 2 * MOST_KEPT);
    if (outcome == WRONG || !clean || (!failed && outcome != RIGHT) || (!lost && attempt() != RIGHT)) {
        tap_note("after %s failed: outcome %d, %d allocations: %s", failed ? failed : "nothing", outcome,
                 standin.allocations, redux_last_error());
        return WRONG;
    }
    return failed ? (int)outcome : NO_FAULT_LEFT;
}

/* The tuner's trials repeat the same few calls, so beyond the first of them only some are failed. */
static void sweep(enum outcome (*run)(void), const char *name)
{
    enum { DENSE = 80, SPARSE_STEP = 11 };
    for (int sticky = 0; sticky < 2; sticky++) {
        int outcome, faults = -1;
        scenario = run;
        standin.sticky = sticky;
        standin.countdown = 0;
        do {
            standin.countdown += standin.countdown < DENSE ? 1 : SPARSE_STEP;
            faults++;
        } while ((outcome = in_child(try_fault)) == RIGHT || outcome == REFUSED);
        tap_ok(outcome == NO_FAULT_LEFT && faults > 0, "%s survives each of %d %s faults", name, faults,
               sticky ? "sticky" : "passing");
    }
}

static int refused_text(void)
{
    sum(data, REDUX_DEVICE_GPU);
    if (!standin.failed || strcmp(standin.failed, "cuModuleLoadData") != 0)
        return NO_FAULT_LEFT;
    return strstr(redux_last_error(), "sum.i32") && strstr(redux_last_error(), "the assembler's log")
               ? REFUSED
               : WRONG;
}

static int no_device(void)
{
    standin.devices = 0;
    standin.countdown = 0;
    scenario = loop_in_region;
    const bool named = sum(data, REDUX_DEVICE_GPU) != RIGHT && strstr(redux_last_error(), "no GPU");
    return named && attempt() == RIGHT && standin.launches == 0;
}

int main(void)
{
    setenv("REDUX_THREADS", "4", 1);
    setenv("REDUX_CACHE", "/dev/null", 1);
    prepare_sums();
    sweep(sum_on_threads, "a sum on threads");
    sweep(sum_of_device_memory, "a sum of device memory");
    sweep(sum_of_host_memory, "a sum forced onto the GPU");
    sweep(loop_that_stores, "a loop that stores");
    sweep(loop_in_region, "a loop in a data region");

    int outcome;
    standin.sticky = false;
    standin.countdown = 0;
    do
        standin.countdown++;
    while ((outcome = in_child(refused_text)) == NO_FAULT_LEFT && standin.countdown < 1000);
    tap_ok(outcome == REFUSED, "refused PTX is reported with the kernel's name and the assembler's log");
    tap_ok(in_child(no_device) == 1,
           "without a device a forced call says so, and a region's loop runs on the CPU");
    return tap_done();
}
