/* The tuner's search, against scripted timings. Each step of a story is a new process with the same cache. */
#include "config.h"

#include "child.h"
#include "cuda/tuner.h"
#include "standin.h"
#include "tap.h"

#include <stdio.h>
#include <string.h>

static const struct rdx_space space = {{{1}, {8, 16, 32}, {64, 128, 256, 512}, {1, 2, 4}}, {"tile"}};
static const struct rdx_params usual = {{1, 16, 256, 1}};

static struct rdx_params quickest = {{1, 32, 128, 4}}, launched;
static double base_us = 100;
static unsigned trials, real_calls;
static bool repeatable = true, async;
static char cache[] = "/tmp/redux-tuner-XXXXXX";

/* Each parameter that is off costs a tenth. */
static double scripted(const struct standin_launch *launch)
{
    double us = base_us;
    (void)launch;
    for (unsigned axis = 0; axis < RDX_AXES; axis++)
        us *= launched.value[axis] == quickest.value[axis] ? 1 : 1.1;
    return us;
}

static redux_status launch(void *queue, struct rdx_params *params, bool trial)
{
    launched = *params;
    trials += trial;
    real_calls += !trial;
    return rdx_launch(queue, &(struct rdx_kernel){0}, 1, 1, 0, NULL);
}

static enum rdx_choice call(void)
{
    static struct rdx_module module = {.name = "scripted", .tuning_lock = PTHREAD_MUTEX_INITIALIZER};
    struct rdx_queue queue;
    struct rdx_record record;
    const struct rdx_tunable tunable = {.module = &module,
                                        .space = &space,
                                        .defaults = usual,
                                        .repeatable = repeatable,
                                        .launch = launch,
                                        .context = &queue};
    standin.kernel = scripted;
    if (rdx_cuda_start() != REDUX_OK || rdx_queue_open(&queue, NULL, async, NULL, 0) != REDUX_OK ||
        rdx_tuned_launch(&queue, &tunable, &record) != REDUX_OK)
        abort();
    rdx_queue_close(&queue);
    return record.choice;
}

static bool used(struct rdx_params params)
{
    return memcmp(&launched, &params, sizeof params) == 0;
}

static int tunes(void)
{
    return call() == RDX_CHOICE_TUNED && used(quickest) && trials > 0 && real_calls == 1;
}

static int recalls(void)
{
    return call() == RDX_CHOICE_CACHED && used(quickest) && trials == 0 && real_calls == 1;
}

static int takes_default(void)
{
    return call() == RDX_CHOICE_DEFAULT && used(usual) && trials == 0;
}

static int keeps_default(void)
{
    return call() == RDX_CHOICE_TUNED && used(usual) && call() == RDX_CHOICE_CACHED;
}

static int takes_one_step(void)
{
    return call() == RDX_CHOICE_TUNED && trials <= (repeatable ? 1 : 0) && real_calls == 1;
}

/* Whether a search that takes one step in each process ends, and with the winner. */
static bool converges(void)
{
    unsigned steps = 0;
    unlink(cache);
    while (steps < 50 && in_child(takes_one_step) == 1)
        steps++;
    return steps > 5 && steps < 50 && in_child(recalls) == 1;
}

static void plant_entry_outside_space(void)
{
    struct rdx_cache_entry entry = {.gpu = "Simulated_H100",
                                    .kernel = "scripted",
                                    .driver = (unsigned)standin.driver_version,
                                    .best = {{1, 16, 4096, 1}},
                                    .step = RDX_SEARCH_DONE};
    if (!rdx_cache_save(cache, &entry, 1))
        abort();
}

int main(void)
{
    if (close(mkstemp(cache)) != 0)
        return EXIT_FAILURE;
    setenv("REDUX_CACHE", cache, 1);
    setenv("SIMULATE_GPU", "h100", 1);
    async = true;
    tap_ok(in_child(takes_default) == 1, "an asynchronous call never tunes");
    async = false;
    tap_ok(in_child(tunes) == 1, "the first call finds the quickest parameters, and does its real work once");
    tap_ok(in_child(recalls) == 1, "a second process runs no trials");
    async = true;
    tap_ok(in_child(recalls) == 1, "an asynchronous call takes the cached choice");
    async = false;
    standin.driver_version += 10;
    quickest = usual;
    tap_ok(in_child(tunes) == 1, "a new driver is tuned afresh, and a default that is quickest is kept");
    plant_entry_outside_space();
    tap_ok(in_child(tunes) == 1, "a cached value outside the allowed ones is a miss");

    quickest = (struct rdx_params){{1, 8, 512, 2}};
    repeatable = false;
    tap_ok(converges(), "work that cannot be repeated is tuned on its real calls, across processes");
    repeatable = true;
    base_us = 1e6;
    tap_ok(converges(), "so is slow work");
    unlink(cache);
    base_us = 3;
    tap_ok(in_child(keeps_default) == 1, "work as quick as its launch keeps the default");
    unlink(cache);
    return tap_done();
}
