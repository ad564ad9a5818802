/* An annotated loop on the GPU: its blocks of PTX, joined to the hand-written kernel of ptx/loop.ptx. */
#include "config.h"

#include "base/env.h"
#include "bins.h"
#include "cuda/bind.h"
#include "cuda/grid.h"
#include "guess.h"
#include "loop.h"
#include "run/copy.h"
#include "undo.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_UNROLL = 4, UNROLLINGS = 4 };

static const redux_type word_types[] = {
    [REDUX_WORD_I32] = REDUX_I32, [REDUX_WORD_U32] = REDUX_U32, [REDUX_WORD_I64] = REDUX_I64,
    [REDUX_WORD_U64] = REDUX_U64, [REDUX_WORD_F32] = REDUX_F32, [REDUX_WORD_F64] = REDUX_F64};

static const enum rdx_fold_kind fold_kinds[] = {
    [REDUX_FOLD_SUM] = RDX_FOLD_SUM,         [REDUX_FOLD_PROD] = RDX_FOLD_PROD,
    [REDUX_FOLD_MIN] = RDX_FOLD_MIN,         [REDUX_FOLD_MAX] = RDX_FOLD_MAX,
    [REDUX_FOLD_BITAND] = RDX_FOLD_BITAND,   [REDUX_FOLD_BITOR] = RDX_FOLD_BITOR,
    [REDUX_FOLD_BITXOR] = RDX_FOLD_BITXOR,   [REDUX_FOLD_ARGMIN] = RDX_FOLD_MIN,
    [REDUX_FOLD_ARGMAX] = RDX_FOLD_MAX,      [REDUX_FOLD_LAST] = RDX_FOLD_MAX,
    [REDUX_FOLD_ORDERED_MIN] = RDX_FOLD_MIN, [REDUX_FOLD_ORDERED_MAX] = RDX_FOLD_MAX};

/* The identity of an accumulator's first word; that of any other is 0. */
static uint64_t identity(enum rdx_fold_kind kind, redux_type type)
{
    struct rdx_state state = {0};
    if ((kind == RDX_FOLD_MIN || kind == RDX_FOLD_MAX) && !rdx_is_integer(type)) { /* values here, not keys */
        const float worst = kind == RDX_FOLD_MIN ? INFINITY : -INFINITY;
        state.word[0] = type == REDUX_F32 ? (union rdx_word){.f32 = worst} : (union rdx_word){.f64 = worst};
    } else {
        const bool widen = rdx_is_integer(type) && (kind == RDX_FOLD_SUM || kind == RDX_FOLD_PROD);
        rdx_fold_find(kind, widen ? REDUX_U64 : type)->identity(&state);
    }
    return state.word[0].u64;
}

static void bind_accumulator(struct rdx_variables *v, unsigned f, const struct redux_accumulator *a,
                             unsigned first_word)
{
    const redux_type type = a->redux_fold == REDUX_FOLD_LAST ? REDUX_U64 : word_types[a->redux_type];
    const enum rdx_fold_kind kind = fold_kinds[a->redux_fold];
    rdx_bind_fold(v, f, kind, type);
    rdx_bind_word(v, first_word, f, 0, rdx_types[type].size, identity(kind, type));
    for (unsigned w = 1; w < a->redux_words; w++)
        rdx_bind_word(v, first_word + w, f, w, sizeof(uint64_t), 0);
    if (kind == RDX_FOLD_MIN || kind == RDX_FOLD_MAX) {
        rdx_set(v, "fold[%u].file=fold/%s", f, a->redux_fold > REDUX_FOLD_LAST ? "ordered" : "pick");
        rdx_set(v, "fold[%u].words=%u", f, a->redux_words);
        rdx_set(v, "fold[%u].ranked=%d", f,
                a->redux_fold == REDUX_FOLD_ARGMIN || a->redux_fold == REDUX_FOLD_ARGMAX);
    }
}

/* Sets NAME.present and NAME.text. */
static void bind_text(struct rdx_variables *v, const char *name, redux_text pieces)
{
    size_t size = 1;
    for (redux_text piece = pieces; piece && *piece; piece++)
        size += strlen(*piece);
    char *text = calloc(size, 1), *end = text;
    for (redux_text piece = pieces; text && piece && *piece; piece++)
        end = stpcpy(end, *piece);
    v->failed |= !text;
    rdx_set(v, "%s.present=%d", name, pieces != NULL);
    rdx_set(v, "%s.text=%s", name, text ? text : "");
    free(text);
}

/* A module is for one loop, and one choice of the sections that are near. */
struct loop_module {
    const struct redux_loop *loop;
    unsigned near;
};

static void bind(struct rdx_variables *v, const void *context)
{
    static const char *const lanes[UNROLLINGS] = {"unroll[4]", "unroll[8]", "unroll[16]", "unroll[32]"};
    const struct loop_module *module = context;
    const struct redux_loop *loop = module->loop;
    const char *slash = strrchr(loop->redux_where, '/');
    unsigned words = 0;
    for (unsigned f = 0; f < loop->redux_accumulator_count; f++) {
        bind_accumulator(v, f, &loop->redux_accumulators[f], words);
        words += loop->redux_accumulators[f].redux_words;
    }
    rdx_set(v, "name=%s", slash ? slash + 1 : loop->redux_where);
    rdx_set(v, "folds=%u", loop->redux_accumulator_count);
    rdx_set(v, "words=%u", words);
    rdx_set(v, "captures_size=%u", loop->redux_captures_size);
    rdx_gpu_cells_bind(v, loop, module->near);
    bind_text(v, "shared", loop->redux_gpu->redux_shared);
    bind_text(v, "row_body", loop->redux_gpu->redux_row);
    bind_text(v, "serial_body", loop->redux_gpu->redux_serial);
    for (unsigned i = 0; i < UNROLLINGS; i++) {
        bind_text(v, lanes[i], loop->redux_gpu->redux_lane[i]);
        rdx_set(v, "%s.light=%d", lanes[i], i > 0); /* a costly body has only the least unrolling */
    }
}

static const char module_part[] = "loop:module";

static void shape_grid(const struct rdx_run *run, enum rdx_loop_walk walk, struct rdx_grid *grid)
{
    const uint64_t rows = run->call->redux_rows;
    grid->serial = walk == RDX_WALK_SERIAL;
    grid->kernel = grid->serial ? "serial" : walk == RDX_WALK_ROWS ? "rows" : "tile";
    grid->units = grid->serial            ? 1
                  : walk == RDX_WALK_ROWS ? rdx_divide_up(rows, RDX_LANES)
                                          : ((rows - 1) << run->row_shift) + run->row_tiles;
    grid->class_offset = walk == RDX_WALK_ROWS ? 64 : 0;
    for (unsigned i = 0; i < UNROLLINGS && walk == RDX_WALK_TILES; i++)
        grid->unrollings += run->loop->redux_gpu->redux_lane[i] ? (unsigned)LEAST_UNROLL << i : 0;
}

static void combine_states(const void *loop, void *left, const void *right)
{
    ((const struct redux_loop *)loop)->redux_combine(left, right);
}

static redux_status launch(const struct rdx_queue *queue, struct rdx_run *run, enum rdx_loop_walk walk,
                           void *captures, const struct rdx_gpu_cells *binned, union redux_word *state,
                           bool *launched)
{
    const struct loop_module module = {run->loop, binned->near};
    const struct rdx_module_source source = {
        module_part,
        (uintptr_t)__atomic_load_n(run->loop->redux_plan, __ATOMIC_RELAXED) << RDX_MAX_NEAR_SECTIONS |
            binned->near,
        bind, &module};
    uint64_t rows = run->call->redux_rows, length = run->call->redux_length;
    struct rdx_grid grid = {.default_unroll = 16,
                            .words = run->words,
                            .shared_per_warp = binned->near_bytes,
                            .combine = combine_states,
                            .context = run->loop,
                            .repeatable = !rdx_any_written(run->arrays, run->array_count),
                            .is_untypical = run->attempt && run->attempt->misses,
.forced_block = rdx_env()->block,
                            .forced_unroll = rdx_env()->unroll,
                            .arguments = {&rows, &length, &run->row_shift, captures}};
    shape_grid(run, walk, &grid);
    redux_status status = rdx_module_get(queue, &source, &grid.module);
    if (status == REDUX_OK && (status = rdx_grid_start(queue, &grid, &run->record)) == REDUX_OK)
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

/* One thread of a GPU is far slower than the CPU, so it runs a loop again only if the CPU cannot. */
static redux_status reduce(const struct rdx_queue *queue, struct rdx_run *run, void *captures, union redux_word *state)
{
    struct rdx_gpu_cells binned;
    bool launched = false;
    redux_status status = rdx_gpu_cells_open(queue, run, captures, &binned);
    if (status == REDUX_OK)
        status = launch(queue, run, run->walk, captures, &binned, state, &launched);
    const bool is_whole = status == REDUX_OK && !rdx_loop_stopped(run, state);
    const int reasons =
        is_whole && run->walk != RDX_WALK_SERIAL ? run->loop->redux_finish(run->call->redux_captures, state) : 0;
    const bool may_repeat = reasons & REDUX_AGAIN || (reasons && rdx_loop_can_repeat(run));
    const bool on_cpu = reasons && rdx_host_reaches_all(run) && (may_repeat || !writes_in_place(run));
    const bool again = may_repeat || on_cpu;
    if (is_whole && !again)
        status = rdx_gpu_cells_merge(queue, &binned);
    rdx_gpu_cells_close(queue, captures, &binned);
    if (again && !on_cpu)
        status = launch(queue, run, RDX_WALK_SERIAL, captures, &binned, state, &launched);
    run->record.needs_cpu = on_cpu;
    run->record.has_stored = status == REDUX_OK || (launched && writes_in_place(run));
    return status;
}

static redux_status attempt(const struct rdx_queue *queue, struct rdx_run *run, void *captures, union redux_word *state)
{
    struct rdx_gpu_undo undo;
    redux_status status = rdx_gpu_undo_keep(queue, run, &undo);
    if (status != REDUX_OK)
        return status;
    rdx_set_views(run, undo.misses, (uint64_t *)(void *)((char *)captures + run->loop->redux_tests));
    status = reduce(queue, run, captures, state);
    run->attempt->stopped = status == REDUX_OK ? rdx_loop_stopped(run, state) : 0;
    run->record.needs_cpu |= run->attempt->stopped != 0;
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
