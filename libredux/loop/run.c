/* redux_loop_run: checks an execution, chooses its order and its device, and runs it. */
#include "config.h"

#include "account.h"
#include "base/clock.h"
#include "base/env.h"
#include "base/program.h"
#include "base/status.h"
#include "bins.h"
#include "care.h"
#include "check.h"
#include "cuda/queue.h"
#include "guess.h"
#include "loop.h"
#include "pace.h"
#include "run/region.h"
#include "scans.h"
#include "warm_up.h"
#include "windows.h"
#include "worth.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

static uint64_t iterations(const struct rdx_run *run)
{
    if (run->loop->redux_form == REDUX_FORM_HEAVY && run->call->redux_length > 1 && run->call->redux_rows)
        return *(const uint64_t *)run->call->redux_captures;
    return run->loop->redux_form == REDUX_FORM_LIGHT ? run->call->redux_length : run->call->redux_rows;
}

static enum rdx_loop_walk choose_walk(const struct rdx_run *run)
{
    const bool short_rows = run->call->redux_length <= RDX_LANES;
    if (run->call->redux_flags & (REDUX_CALL_IN_ORDER | REDUX_CALL_IF_FALSE | REDUX_CALL_SHORT) ||
        iterations(run) == 0)
        return RDX_WALK_SERIAL;
    if (run->loop->redux_scans)
        return run->call->redux_length <= REDUX_SHORT_SCAN && !rdx_loop_surveys(run) ? RDX_WALK_SERIAL
                                                                                     : RDX_WALK_TILES;
    if (run->loop->redux_form == REDUX_FORM_LIGHT)
        return short_rows ? RDX_WALK_SERIAL : RDX_WALK_TILES;
    return short_rows ? RDX_WALK_ROWS : RDX_WALK_TILES;
}

static double estimate_ns(const struct rdx_run *run)
{
    enum { TILE_NS = 20 }; /* to start and fold its lanes, which shows in a nest of short rows */
    const bool tiles = run->walk == RDX_WALK_TILES;
    const double operations_per_ns = tiles ? 16 : 4; /* tiles vectorise */
    const double cost =
        (double)(run->call->redux_cost ? run->call->redux_cost : RDX_MAX(run->loop->redux_cost, 1));
    const double row_ns =
        (double)RDX_MAX(run->call->redux_length, 1) * cost / operations_per_ns + (tiles ? TILE_NS : 0);
    return ceil(fmin((double)run->call->redux_rows * row_ns, 0x1p62));
}

bool rdx_loop_can_repeat(const struct rdx_run *run)
{
    const struct rdx_array *end = run->arrays + run->array_count;
    for (const struct rdx_array *written = run->arrays; written < end; written++)
        for (const struct rdx_array *read = run->arrays; read < end && written->access & REDUX_WRITES; read++)
            if (read != written && read->access & REDUX_READS && rdx_overlap(read, written))
                return false;
    return run->loop->redux_traits & REDUX_REPEATABLE;
}

/* A NULL pointer has no extent: the loop must be guarding it. */
static struct rdx_array describe(const struct rdx_run *run, const struct redux_extent *extent)
{
    uintptr_t pointer;
    memcpy(&pointer, (const char *)run->call->redux_captures + extent->redux_capture, sizeof pointer);
    struct rdx_array array = {.name = extent->redux_name};
    const bool unbounded = extent->redux_access & REDUX_UNBOUNDED;
    if (!pointer || iterations(run) == 0 || (!unbounded && extent->redux_high <= extent->redux_low))
        return array;
    if (rdx_loop_surveys(run) && !(extent->redux_access & (REDUX_READS | REDUX_GUESSED)))
        return array;
    array.access = extent->redux_access & ~(rdx_loop_surveys(run) ? REDUX_WRITES | REDUX_WRITES_ALL : 0U);
    array.anchor = pointer;
    array.start = pointer + (unbounded ? 0 : (uintptr_t)extent->redux_low);
    array.bytes = unbounded ? 0 : (size_t)extent->redux_high - (size_t)extent->redux_low;
    return array;
}

static redux_status choose_place(struct rdx_run *run, bool needs_cpu, enum rdx_place *place)
{
    const struct redux_loop *loop = run->loop;
    struct rdx_wish wish = {.prefer_gpu = loop->redux_prefer == REDUX_PREFER_GPU,
                            .avoid_gpu =
                                needs_cpu || !loop->redux_gpu || loop->redux_prefer == REDUX_PREFER_CPU ||
                                run->call->redux_flags & ~(unsigned)(REDUX_CALL_SURVEY | REDUX_CALL_SHORT) ||
                                iterations(run) == 0,
                            .cpu_ns = rdx_loop_typical_ns(run),
                            .repays_copy = rdx_loop_repays_gpu,
                            .context = run};
    redux_status status = wish.avoid_gpu ? REDUX_OK : rdx_warm_up(run, &wish.cpu_ns);
    wish.measured_ns = run->measured_ns;
    if (status == REDUX_OK)
        status = rdx_place(&wish, run->arrays, run->array_count, place);
    if (status == REDUX_OK && *place != RDX_ON_CPU && !loop->redux_gpu)
        return rdx_fail(
            REDUX_ERROR_UNSUPPORTED,
            "the data is in device memory, but the loop has no GPU code; redux-annotate --explain says why");
    return status;
}

static redux_status yield_to_caller(struct rdx_run *run)
{
    run->is_declined = true;
    run->record = (struct rdx_record){0};
    if (run->call->redux_rows == 0 || run->call->redux_length == 0)
        return REDUX_OK;
    for (unsigned i = 0; i < run->array_count; i++)
        if (run->arrays[i].access & REDUX_DEVICE_PTR)
            return rdx_fail(REDUX_ERROR_UNSUPPORTED,
                            "the loop must run on the host, because its index wraps around or it changes a "
                            "variable through a pointer, but %s is a device pointer",
                            run->arrays[i].name);
    return rdx_region_yield();
}

static redux_status on_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    struct rdx_run *run = work->context;
    const bool is_timed = run->history || run->tally_sign;
    const uint64_t began = is_timed ? rdx_now_ns() : 0;
    const uint64_t paced = rdx_pace_begin(run);
    const redux_status status = rdx_loop_as_caller(run, run->state);
    rdx_pace_end(run, paced);
    const uint64_t ns = is_timed ? rdx_now_ns() - began : 0;
    (void)record;
    if (run->history)
        rdx_loop_took(run, ns);
    if (run->tally_sign)
        rdx_warm_up_tally(run, ns);
    return status;
}

static redux_status on_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                           struct rdx_record *record)
{
    struct rdx_run *run = work->context;
    (void)record;
    const uint64_t began = run->is_charged ? rdx_now_ns() : 0;
    const redux_status status = rdx_loop_gpu(queue, run, run->state);
    const bool seeks_extents = run->attempt && (run->attempt->misses || run->attempt->stopped);
    if (began && !seeks_extents)
        rdx_warm_up_charge(run, rdx_now_ns() - began);
    return status == REDUX_OK && rdx_env()->profile ? rdx_queue_wait(queue)
                                                    : status; /* so that its time is its own */
}

/* The back ends find the record in the run. */
static redux_status dispatch(struct rdx_run *run, enum rdx_place place)
{
    const struct rdx_work work = {
        .arrays = run->arrays, .count = run->array_count, .cpu = on_cpu, .gpu = on_gpu, .context = run};
    redux_status status;
    if (place != RDX_ON_CPU && run->loop->redux_traits & REDUX_MAY_STOP) {
        if ((status = rdx_guess_on_gpu(run, &work, place)) != REDUX_OK || !run->record.needs_cpu)
            return status;
        place = RDX_ON_CPU;
    }
    status = rdx_dispatch_placed(&work, place, &run->record);
    return status == REDUX_OK && run->is_declined ? yield_to_caller(run) : status;
}

/* Plain code reads a scalar variable without notice, and a store that the loop may skip can be to one,
 * however long its extent is. */
static redux_status fetch_scalars(const struct rdx_run *run)
{
    redux_status status = REDUX_OK;
    for (const struct rdx_array *a = run->arrays; a < run->arrays + run->array_count && !status; a++)
        if (a->access & REDUX_WRITES && a->access & (REDUX_GUARDED | REDUX_GUESSED) &&
            !(a->access & REDUX_ANYWHERE) &&
            rdx_meets_program((struct rdx_interval){a->anchor - 1, a->anchor + 1}))
            status = rdx_resident_fetch(
                (struct rdx_interval){a->anchor - RDX_LARGEST_SCALAR, a->anchor + RDX_LARGEST_SCALAR});
    return status;
}

static redux_status run_placed(struct rdx_run *run, enum rdx_place place)
{
    const redux_status status = dispatch(run, place);
    return status == REDUX_OK && run->record.on_gpu && rdx_any_resident() ? fetch_scalars(run) : status;
}

static redux_status execute(struct rdx_run *run)
{
    if (run->call->redux_flags & REDUX_CALL_IN_PLACE)
        return yield_to_caller(run);
    enum rdx_place place;
    const enum rdx_care care = rdx_care_for(run);
    const redux_status status = choose_place(run, care != RDX_NO_CARE, &place);
    if (status != REDUX_OK)
        return status;
    if (care == RDX_AS_WRITTEN && place == RDX_ON_CPU)
        return yield_to_caller(run);
    run->is_watched = care == RDX_WATCHED;
    return rdx_env()->check && !run->is_watched && !rdx_loop_surveys(run)
               ? rdx_loop_checked(run, place, run_placed)
               : run_placed(run, place);
}

static redux_status check_limits(const struct rdx_run *run)
{
    if (run->words > RDX_LOOP_MAX_WORDS)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the accumulators take more than %d words",
                        RDX_LOOP_MAX_WORDS);
    if (run->loop->redux_binned_count > RDX_LOOP_MAX_BINNED)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the loop has more than %d sections and exact sums",
                        RDX_LOOP_MAX_BINNED);
    if (run->walk == RDX_WALK_TILES && rdx_log2_up(run->call->redux_rows) + run->row_shift > 62)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the loop has more iterations than could ever be run");
    return REDUX_OK;
}

void redux_loop_join(unsigned threads, void (*on_failure)(int, const char *))
{
    rdx_membership = (struct rdx_membership){threads, on_failure};
}

/* A descriptor's address could be reused after dlclose, so each loop draws a number on its first run. It may
 * have come with a new library. */
void rdx_loop_enrol(const struct redux_loop *loop)
{
    static atomic_uintptr_t last;
    void *none = NULL;
    if (__atomic_load_n(loop->redux_plan, __ATOMIC_RELAXED))
        return;
    rdx_program_survey();
    rdx_update_direct();
    __atomic_compare_exchange_n(loop->redux_plan, &none, rdx_pointer(atomic_fetch_add(&last, 1) + 1), false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

struct execution {
    struct rdx_run *run;
    redux_status status;
};

static void check_and_execute(void *context)
{
    struct execution *execution = context;
    struct rdx_run *run = execution->run;
    run->walk = choose_walk(run);
    run->row_tiles = rdx_divide_up(run->call->redux_length, RDX_TILE);
    run->row_shift = rdx_log2_up(run->row_tiles);
    run->core_ns = run->ns = estimate_ns(run);
    for (unsigned i = 0; i < run->array_count; i++)
        run->arrays[i] = describe(run, &run->call->redux_extents[i]);
    const redux_status status = check_limits(run);
    const bool is_profiled = rdx_env()->profile;
    const struct rdx_profile_mark began = is_profiled ? rdx_profile_begin() : (struct rdx_profile_mark){0};
    execution->status = status != REDUX_OK ? status : execute(run);
    if (is_profiled)
        rdx_account_for(began, run);
    if (execution->status == REDUX_OK && rdx_env()->log && !rdx_loop_surveys(run))
        rdx_log(run->loop->redux_where, iterations(run), &run->record);
}

int redux_loop_run(const struct redux_loop *loop, const struct redux_call *call, union redux_word *state)
{
    if (loop->redux_version != REDUX_LOOP_VERSION)
        redux_require(rdx_fail(REDUX_ERROR_UNSUPPORTED,
                               "this file was built by another release than " PACKAGE_VERSION "; rebuild it"),
                      loop->redux_where);
    struct rdx_array arrays[call->redux_extent_count + 1];
    struct rdx_run run = {.loop = loop,
                          .call = call,
                          .arrays = arrays,
                          .array_count = call->redux_extent_count,
                          .state = state,
                          .words = rdx_loop_words(loop),
                          .threads = rdx_membership.threads,
                          .caller = rdx_caller_save()};
    rdx_loop_enrol(loop);
    struct execution execution = {&run, REDUX_OK};
    rdx_with_loop_resources(&run, check_and_execute, &execution);
    rdx_caller_restore(run.caller);
    redux_require(execution.status, loop->redux_where);
    return !run.is_declined;
}

int redux_loop_as_written(const char *where)
{
    const struct rdx_caller caller = rdx_caller_save();
    redux_require(rdx_region_yield(), where);
    if (rdx_env()->profile)
        rdx_account_for_unrewritten(where);
    if (rdx_env()->log)
        rdx_log(where, 0, &(struct rdx_record){0});
    rdx_caller_restore(caller);
    return 0;
}
