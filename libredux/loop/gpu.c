/* An annotated loop on the GPU. */
#include "config.h"

#include "base/env.h"
#include "base/hash.h"
#include "bins.h"
#include "cuda/grid.h"
#include "frames.h"
#include "guess.h"
#include "run/copy.h"
#include "scans.h"
#include "undo.h"

#include <stdatomic.h>
#include <string.h>

static void shape_grid(const struct rdx_run *run, enum rdx_loop_walk walk, uint64_t rows,
                       struct rdx_grid *grid)
{
    grid->serial = walk == RDX_WALK_SERIAL;
    grid->early = !grid->serial;
    grid->kernel = grid->serial ? "serial" : walk == RDX_WALK_ROWS ? "rows" : "tile";
    grid->units = grid->serial            ? 1
                  : walk == RDX_WALK_ROWS ? rdx_divide_up(rows, RDX_LANES)
                                          : ((rows - 1) << run->row_shift) + run->row_tiles;
    grid->rows = walk == RDX_WALK_ROWS && !rdx_has_bins(run) ? rows : 0;
    if (walk == RDX_WALK_ROWS && rdx_can_use_groups(run)) {
        grid->finer_kernel = "groups";
        grid->finer_units = rdx_divide_up(rows, RDX_LANES / rdx_group_size(run->loop));
        grid->prefers_finer = rdx_prefers_groups(run);
        grid->class_offset = rdx_row_class(run);
    }
    for (unsigned i = 0; i < RDX_UNROLLINGS && walk == RDX_WALK_TILES; i++)
        grid->unrollings += run->loop->redux_gpu->redux_lane[i] ? (unsigned)RDX_LEAST_UNROLL << i : 0;
}

static void combine_states(const void *loop, void *left, const void *right)
{
    ((const struct redux_loop *)loop)->redux_combine(left, right);
}

static redux_status launch(const struct rdx_queue *queue, struct rdx_run *run, void *captures,
                           const struct rdx_gpu_cells *binned, union redux_word *state, bool *launched)
{
    if (run->loop->redux_scans && binned->walk != RDX_WALK_SERIAL)
        return rdx_loop_scan_on_gpu(queue, run, captures, state, launched);
    uint64_t rows = binned->dense.runs ? binned->dense.runs * binned->dense.width : run->call->redux_rows,
             length = run->call->redux_length;
    uint32_t row_shift = binned->walk == RDX_WALK_TILES ? run->row_shift : 0;
    struct rdx_grid grid = {.default_unroll = 16,
                            .thinning = &row_shift,
                            .words = run->words,
                            .module = binned->module,
                            .shared_per_block = binned->shared_bytes,
                            .most_shared = binned->shared_bytes ? binned->shared_room : 0,
                            .combine = combine_states,
                            .context = run->loop,
                            .repeatable = !rdx_any_written(run->arrays, run->array_count),
                            .is_untypical = run->attempt && run->attempt->misses,
                            .forced_block = rdx_env()->block,
                            .forced_unroll = rdx_env()->unroll,
                            .arguments = {&rows, &length, &row_shift, captures}};
    shape_grid(run, binned->walk, rows, &grid);
    redux_status status = rdx_grid_start(queue, &grid, &run->record);
    if (status == REDUX_OK)
        status = rdx_grid_finish(queue, &grid, state);
    *launched |= grid.launched;
    return status;
}

/* The captures as the GPU needs them, with each pointer moved to its array's copy. */
static void move_pointers(const struct rdx_run *run, char *captures)
{
    memcpy(captures, run->call->redux_captures, run->loop->redux_captures_size);
    for (unsigned i = 0; i < run->call->redux_extent_count; i++) {
        const uintptr_t moved = run->arrays[i].anchor + run->arrays[i].shift;
        if (run->arrays[i].shift != 0)
            memcpy(captures + run->call->redux_extents[i].redux_capture, &moved, sizeof moved);
    }
}

static bool writes_in_place(const struct rdx_run *run)
{
    for (unsigned i = 0; i < run->array_count; i++)
        if (run->arrays[i].access & REDUX_WRITES && run->arrays[i].memory >= RDX_MEMORY_REGION)
            return true;
    return false;
}

bool rdx_host_reaches_all(const struct rdx_run *run)
{
    for (unsigned i = 0; i < run->array_count; i++)
        if (run->arrays[i].memory == RDX_MEMORY_DEVICE)
            return false;
    return true;
}

enum outcome { DONE, NEEDS_CPU, NEEDS_ORDER, NEEDS_LEDGERS };

/* One thread of a GPU is far slower than the CPU, so it runs a loop again only if the CPU cannot. */
static enum outcome judge(const struct rdx_run *run, int reasons, bool ran_out)
{
    const bool may_repeat = reasons & REDUX_AGAIN || (reasons && rdx_loop_can_repeat(run));
    if (reasons && rdx_host_reaches_all(run) && (may_repeat || !writes_in_place(run)))
        return NEEDS_CPU;
    if (may_repeat)
        return NEEDS_ORDER;
    return !ran_out ? DONE : rdx_loop_can_repeat(run) ? NEEDS_LEDGERS : NEEDS_CPU;
}

static redux_status try_walk(const struct rdx_queue *queue, struct rdx_run *run, enum rdx_loop_walk walk,
                             bool unfailing, void *captures, union redux_word *state, enum outcome *outcome,
                             bool *launched)
{
    struct rdx_gpu_cells binned;
    bool ran_out = false;
    redux_status status =
        rdx_gpu_cells_open(queue, run, walk, unfailing || walk == RDX_WALK_SERIAL, captures, &binned);
    status = status ? status : launch(queue, run, captures, &binned, state, launched);
    status = status ? status : rdx_gpu_cells_ran_out(queue, &binned, &ran_out);
    const bool is_whole = status == REDUX_OK && !rdx_loop_stopped(run, state);
    const int reasons = is_whole && walk != RDX_WALK_SERIAL && !rdx_loop_surveys(run)
                            ? run->loop->redux_finish(run->call->redux_captures, state)
                            : 0;
    *outcome = is_whole ? judge(run, reasons, ran_out) : DONE;
    if (is_whole && *outcome == DONE)
        status = rdx_gpu_cells_merge(queue, &binned);
    rdx_gpu_cells_close(queue, captures, &binned);
    return status;
}

/* Terms that only store have no order to keep, however few they are. */
static bool is_map(const struct rdx_run *run)
{
    const struct redux_call *call = run->call;
    return run->loop->redux_traits & REDUX_ONLY_STORES &&
           (run->walk != RDX_WALK_SERIAL ||
            (!(call->redux_flags & ~(unsigned)REDUX_CALL_SHORT) && call->redux_rows && call->redux_length));
}

/* A loop that could not be run again, here or on the CPU, starts with a ledger in reserve for every bin. */
static redux_status reduce(const struct rdx_queue *queue, struct rdx_run *run, void *captures,
                           union redux_word *state)
{
    if (is_map(run))
        return rdx_map_on_gpu(queue, run, captures, run->attempt && run->attempt->may_stop, state);
    const enum rdx_loop_walk walk = rdx_bins_need_order(run) ? RDX_WALK_SERIAL
                                    : rdx_is_dense(run->loop) && run->walk != RDX_WALK_SERIAL ? RDX_WALK_ROWS
                                                                                              : run->walk;
    const bool has_one_try = rdx_has_bins(run) && writes_in_place(run) && !rdx_loop_can_repeat(run);
    enum outcome outcome;
    bool launched = false;
    redux_status status = try_walk(queue, run, walk, has_one_try, captures, state, &outcome, &launched);
    if (outcome == NEEDS_LEDGERS)
        status = try_walk(queue, run, walk, true, captures, state, &outcome, &launched);
    if (outcome == NEEDS_ORDER)
        status = try_walk(queue, run, RDX_WALK_SERIAL, true, captures, state, &outcome, &launched);
    run->record.needs_cpu = outcome == NEEDS_CPU;
    run->record.has_stored = status == REDUX_OK || (launched && writes_in_place(run));
    return status;
}

/* A run whose terms take the same paths as those of one that has passed needs no undoing, and no waiting for.
 */
static _Atomic uint64_t passed_paths[2039];

/* Each thread counts its own changes. */
static uint64_t thread_number(void)
{
    static _Atomic uint64_t last;
    static _Thread_local uint64_t own;
    return own ? own : (own = atomic_fetch_add(&last, 1) + 1);
}

/* Of all that decides the paths; 0 if that is not known. */
static uint64_t fingerprint(const struct rdx_run *run, const void *captures)
{
    for (const struct rdx_array *array = run->arrays; array < run->arrays + run->array_count; array++)
        if (array->access && array->memory != RDX_MEMORY_REGION)
            return 0;
    if (!(run->loop->redux_traits & REDUX_FIXED_PATHS) || run->call->redux_flags & REDUX_CALL_SURVEY)
        return 0;
    const uintptr_t number = (uintptr_t)__atomic_load_n(run->loop->redux_plan, __ATOMIC_RELAXED);
    const uint64_t parts[] = {number, thread_number(), rdx_integer_changes};
    uint64_t mixed = rdx_hash(captures, run->loop->redux_captures_size);
    for (size_t i = 0; i < RDX_COUNT(parts); i++)
        mixed = (mixed ^ mixed >> 32 ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed;
}

static redux_status attempt(const struct rdx_queue *queue, struct rdx_run *run, void *captures,
                            union redux_word *state)
{
    struct rdx_gpu_undo undo;
    uint64_t *const tests = (uint64_t *)(void *)((char *)captures + run->loop->redux_tests);
    rdx_set_views(run, tests);
    const uint64_t paths = fingerprint(run, captures);
    _Atomic uint64_t *const passed = &passed_paths[paths % RDX_COUNT(passed_paths)];
    run->attempt->may_stop &= !paths || *passed != paths;
    redux_status status = rdx_gpu_undo_keep(queue, run, &undo);
    if (status != REDUX_OK)
        return status;
    tests[0] = run->attempt->may_stop ? undo.misses : REDUX_NO_MISSES;
    status = reduce(queue, run, captures, state);
    run->attempt->stopped = status == REDUX_OK ? rdx_loop_stopped(run, state) : 0;
    run->record.needs_cpu |= run->attempt->stopped != 0;
    if (paths && status == REDUX_OK && !run->attempt->stopped)
        *passed = paths;
    const redux_status ended = rdx_gpu_undo_end(queue, run, &undo);
    return status != REDUX_OK ? status : ended;
}

redux_status rdx_loop_gpu(const struct rdx_queue *queue, struct rdx_run *run, union redux_word *state)
{
    if (run->loop->redux_captures_size > RDX_LOOP_MAX_CAPTURES)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the loop uses more than %d bytes of variables",
                        RDX_LOOP_MAX_CAPTURES);
    _Alignas(16) char captures[RDX_LOOP_MAX_CAPTURES];
    move_pointers(run, captures);
    return (run->attempt ? attempt : reduce)(queue, run, captures, state);
}
