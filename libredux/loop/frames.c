#include "config.h"

#include "bins.h"
#include "cuda/bind.h"
#include "cuda/scan.h"
#include "frames.h"
#include "unpack.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const redux_type word_types[] = {
    [REDUX_WORD_I32] = REDUX_I32, [REDUX_WORD_U32] = REDUX_U32, [REDUX_WORD_I64] = REDUX_I64,
    [REDUX_WORD_U64] = REDUX_U64, [REDUX_WORD_F32] = REDUX_F32, [REDUX_WORD_F64] = REDUX_F64};

static const enum rdx_fold_kind fold_kinds[] = {
    [REDUX_FOLD_SUM] = RDX_FOLD_SUM,         [REDUX_FOLD_PROD] = RDX_FOLD_PROD,
    [REDUX_FOLD_MIN] = RDX_FOLD_MIN,         [REDUX_FOLD_MAX] = RDX_FOLD_MAX,
    [REDUX_FOLD_BITAND] = RDX_FOLD_BITAND,   [REDUX_FOLD_BITOR] = RDX_FOLD_BITOR,
    [REDUX_FOLD_BITXOR] = RDX_FOLD_BITXOR,   [REDUX_FOLD_ARGMIN] = RDX_FOLD_MIN,
    [REDUX_FOLD_ARGMAX] = RDX_FOLD_MAX,      [REDUX_FOLD_LAST] = RDX_FOLD_MAX,
    [REDUX_FOLD_ORDERED_MIN] = RDX_FOLD_MIN, [REDUX_FOLD_ORDERED_MAX] = RDX_FOLD_MAX,
    [REDUX_FOLD_MERGED] = RDX_FOLD_BITOR};

enum rdx_fold_kind rdx_loop_fold_kind(const struct redux_accumulator *a)
{
    return fold_kinds[a->redux_fold];
}

redux_type rdx_loop_word_type(const struct redux_accumulator *a)
{
    return a->redux_fold == REDUX_FOLD_LAST ? REDUX_U64 : word_types[a->redux_type];
}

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
    const redux_type type = rdx_loop_word_type(a);
    const enum rdx_fold_kind kind = rdx_loop_fold_kind(a);
    rdx_bind_fold(v, f, kind, type);
    rdx_bind_word(v, first_word, f, 0, rdx_types[type].size, identity(kind, type));
    for (unsigned w = 1; w < a->redux_words; w++)
        rdx_bind_word(v, first_word + w, f, w, sizeof(uint64_t), 0);
    rdx_set(v, "fold[%u].words=%u", f, a->redux_words);
    if (a->redux_fold == REDUX_FOLD_MERGED) {
        rdx_set(v, "fold[%u].file=fold/merged", f);
        rdx_set(v, "fold[%u].first_word=%u", f, first_word);
    } else if (kind == RDX_FOLD_MIN || kind == RDX_FOLD_MAX) {
        rdx_set(v, "fold[%u].file=fold/%s", f, a->redux_fold > REDUX_FOLD_LAST ? "ordered" : "pick");
        rdx_set(v, "fold[%u].ranked=%d", f,
                a->redux_fold == REDUX_FOLD_ARGMIN || a->redux_fold == REDUX_FOLD_ARGMAX);
    }
}

/* Sets NAME.present and NAME.text. */
static void bind_text(struct rdx_variables *v, const struct redux_loop *loop, const char *name,
                      redux_text place)
{
    char *text = place ? rdx_unpack_text(loop->redux_gpu->redux_packed, place) : NULL;
    v->failed |= place && !text;
    rdx_set(v, "%s.present=%d", name, place != 0);
    rdx_set(v, "%s.text=%s", name, text ? text : "");
    free(text);
}

static void bind_scans(struct rdx_variables *v, const struct redux_loop *loop, unsigned words)
{
    static const char *const blocks[] = {"shares_whole", "shares_partial", "results_whole",
                                         "results_partial"};
    const unsigned count = loop->redux_scans->redux_count;
    unsigned sizes[RDX_MAX_SCANS];
    for (unsigned k = 0; k < count; k++)
        sizes[k] = rdx_types[rdx_loop_word_type(&loop->redux_accumulators[k])].size;
    rdx_bind_scan(v, sizes, count, loop->redux_scans->redux_batch, false);
    for (unsigned i = 0; i < RDX_COUNT(blocks); i++)
        bind_text(v, loop, blocks[i], loop->redux_gpu->redux_scanning[i]);
    rdx_set(v, "scans=%u", count);
    rdx_set(v, "has_others=%d", words > count);
    rdx_set(v, "last_word=%u", words - 1);
    v->scope = RDX_SCAN_SCOPE;
    rdx_set(v, "words=%u", count);
    rdx_set(v, "folds=%u", count);
    v->scope = NULL;
}

/* A module is for one walk of one loop, since compiling takes time; and for one choice of the sections that
 * are near. */
struct loop_module {
    const struct redux_loop *loop;
    enum rdx_loop_walk walk;
    unsigned near;
};

static void bind(struct rdx_variables *v, const void *context)
{
    static const char *const lanes[RDX_UNROLLINGS] = {"unroll[4]", "unroll[8]", "unroll[16]", "unroll[32]"};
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
    rdx_set(v, "group_bits=%u", rdx_log2_up(rdx_group_size(loop)));
    rdx_set(v, "groups_in_warp=%u", RDX_LANES / rdx_group_size(loop));
    rdx_set(v, "group_registers=%d",
            !(loop->redux_traits & REDUX_GROUPS_LOAD_AHEAD) ? 0
            : loop->redux_traits & REDUX_SMALL_GROUPS       ? 168
                                                            : 128);
    rdx_gpu_cells_bind(v, loop, module->walk, module->near);
    bind_text(v, loop, "shared", loop->redux_gpu->redux_shared);
    bind_text(v, loop, "merge_body", loop->redux_gpu->redux_merge);
    if (loop->redux_scans)
        bind_scans(v, loop, words);
    bind_text(v, loop, "row_body", module->walk == RDX_WALK_ROWS ? loop->redux_gpu->redux_row : 0);
    bind_text(v, loop, "group_body", module->walk == RDX_WALK_ROWS ? loop->redux_gpu->redux_group : 0);
    bind_text(v, loop, "serial_body", module->walk == RDX_WALK_SERIAL ? loop->redux_gpu->redux_serial : 0);
    for (unsigned i = 0; i < RDX_UNROLLINGS; i++) {
        bind_text(v, loop, lanes[i], module->walk == RDX_WALK_TILES ? loop->redux_gpu->redux_lane[i] : 0);
        rdx_set(v, "%s.light=%d", lanes[i], i > 0); /* a costly body has only the least unrolling */
    }
}

redux_status rdx_loop_module(const struct rdx_queue *queue, const struct redux_loop *loop,
                             enum rdx_loop_walk walk, unsigned near, struct rdx_module **module)
{
    static const char reducing[] = "loop:module", storing[] = "loop-map:module",
                      scanning[] = "scan/loop:module";
    const uintptr_t number = (uintptr_t)__atomic_load_n(loop->redux_plan, __ATOMIC_RELAXED);
    if (walk != RDX_WALK_SERIAL && loop->redux_traits & REDUX_ONLY_STORES) /* one module serves either walk */
        walk = loop->redux_form == REDUX_FORM_HEAVY ? RDX_WALK_ROWS : RDX_WALK_TILES;
    const struct rdx_module_source source = {walk == RDX_WALK_SERIAL                  ? reducing
                                             : loop->redux_scans                      ? scanning
                                             : loop->redux_traits & REDUX_ONLY_STORES ? storing
                                                                                      : reducing,
                                             (number << 2 | walk) << RDX_MAX_NEAR_SECTIONS | near, bind,
                                             &(struct loop_module){loop, walk, near},
                                             .has_company = loop->redux_binned_count == 0};
    return rdx_module_get(queue, &source, module);
}

/* A group's trips do not see each other's stores, which they could make through different pointers. */
bool rdx_can_use_groups(const struct rdx_run *run)
{
    const struct rdx_array *const end = run->arrays + run->array_count;
    if (!run->loop->redux_gpu->redux_group)
        return false;
    for (const struct rdx_array *a = run->arrays; a < end && run->loop->redux_traits & REDUX_GROUPS_STORE;
         a++)
        for (const struct rdx_array *b = a + 1; b < end; b++)
            if ((a->access | b->access) & REDUX_WRITES &&
                ((a->access | b->access) & REDUX_UNBOUNDED || rdx_overlap(a, b)))
                return false;
    return true;
}

static uint64_t bytes_per_row(const struct rdx_run *run)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < run->array_count; i++)
        bytes += run->arrays[i].bytes;
    return bytes / run->call->redux_rows;
}

bool rdx_prefers_groups(const struct rdx_run *run)
{
    enum { ENOUGH_ROWS = 1 << 15, LONG_ROW_BYTES = 256 };
    return rdx_can_use_groups(run) &&
           (run->call->redux_rows < ENOUGH_ROWS || bytes_per_row(run) >= LONG_ROW_BYTES);
}

unsigned rdx_row_class(const struct rdx_run *run)
{
    enum { SHORTEST_BITS = 7 };
    const unsigned bits = rdx_log2_up(bytes_per_row(run) + 1);
    return !rdx_can_use_groups(run) ? 0 : bits <= SHORTEST_BITS ? 64 : bits <= SHORTEST_BITS + 3 ? 128 : 192;
}
