/* An annotated loop on the CPU: the tree over the tiles or rows that its own code reduces. */
#include "config.h"

#include "base/clock.h"
#include "base/pool.h"
#include "base/status.h"
#include "base/tree.h"
#include "bins.h"
#include "loop.h"
#include "run/region.h"
#include "scans.h"

_Static_assert(RDX_LOOP_MAX_WORDS * sizeof(union redux_word) <= RDX_MAX_STATE_SIZE,
               "a loop's state must fit the tree");

struct walk {
    struct rdx_run *run;
    struct redux_cpu_code code;
    unsigned threads;
    uint64_t group; /* rows that one call takes; a power of two */
    bool reads_ahead;
    struct rdx_tree tree;
    uint64_t tile, row_tiles; /* the terms that one call takes, and the calls for a row */
};

struct row {
    const struct walk *walk;
    uint64_t index;
};

/* The wider vectors' last row may compute with lanes that have no term. */
struct redux_cpu_code rdx_loop_best_code(const struct rdx_run *run)
{
    const struct redux_loop *loop = run->loop;
    int level = run->is_watched ? REDUX_CODE_GENERIC : rdx_loop_code_level();
    while (level > REDUX_CODE_GENERIC && !loop->redux_cpu[level].redux_tile &&
           !loop->redux_cpu[level].redux_rows)
        level--;
    return loop->redux_cpu[level];
}

static void combine(const void *context, void *left, const void *right)
{
    ((const struct walk *)context)->run->loop->redux_combine(left, right);
}

static void combine_in_row(const void *context, void *left, const void *right)
{
    combine(((const struct row *)context)->walk, left, right);
}

/* In cache, reading ahead costs a tenth. */
static bool streams_from_memory(const struct rdx_run *run)
{
    enum { BEYOND_CACHES = 128 << 20 };
    size_t bytes = 0;
    for (unsigned i = 0; i < run->array_count; i++)
        bytes += run->arrays[i].access & REDUX_STREAMED ? run->arrays[i].bytes : 0;
    return bytes >= BEYOND_CACHES;
}

/* The hardware's prefetching stops at the end of each page. A few lines start it on the pages to come; asking
 * for all of them is slower. */
static void read_ahead(const struct rdx_run *run, uint64_t first, unsigned count)
{
    enum { PAGE = 4096, LINE = 64, LINES = 8, LEAD = 2 * PAGE };
    const uint64_t terms = run->call->redux_rows * run->call->redux_length;
    for (const struct rdx_array *a = run->arrays; a < run->arrays + run->array_count; a++) {
        const uint64_t stride = a->access & REDUX_STREAMED ? (a->bytes + terms / 2) / terms : 0;
        const uintptr_t from = a->start + first * stride + LEAD;
        for (uintptr_t page = rdx_round_up(from, PAGE); page < from + count * stride; page += PAGE)
            for (uintptr_t line = 0; line < LINES; line++)
                __builtin_prefetch(rdx_pointer(page + line * LINE), 0, 2);
    }
}

static void reduce_tile(const void *context, uint64_t tile, void *state)
{
    const struct row *row = context;
    const struct redux_call *call = row->walk->run->call;
    const uint64_t first = tile * row->walk->tile;
    const unsigned count = (unsigned)RDX_MIN(call->redux_length - first, row->walk->tile);
    if (row->walk->reads_ahead)
        read_ahead(row->walk->run, row->index * call->redux_length + first, count);
    row->walk->code.redux_tile(call->redux_captures, row->index, first, count, state);
}

static struct rdx_tree tree_of_row(const struct row *row)
{
    return (struct rdx_tree){row->walk->tree.state_size, reduce_tile, combine_in_row, row};
}

static void reduce_row(const void *context, uint64_t index, void *state)
{
    const struct row row = {context, index};
    const struct rdx_tree tiles = tree_of_row(&row);
    if (row.walk->row_tiles == 1)
        reduce_tile(&row, 0, state);
    else
        rdx_tree_serial(&tiles, 0, row.walk->row_tiles, state);
}

/* For a few long rows: each in turn gets all the threads. */
static void share_row(const void *context, uint64_t index, void *state)
{
    const struct row row = {context, index};
    const struct rdx_tree tiles = tree_of_row(&row);
    struct rdx_run *run = row.walk->run;
    run->record.threads = rdx_tree_parallel(&tiles, row.walk->row_tiles, row.walk->threads,
                                            run->ns / (double)run->call->redux_rows, state);
}

static void reduce_group(const void *context, uint64_t group, void *state)
{
    const struct walk *walk = context;
    const struct redux_call *call = walk->run->call;
    const uint64_t first = group * walk->group;
    walk->code.redux_rows(call->redux_captures, first,
                          (unsigned)RDX_MIN(call->redux_rows - first, walk->group), state);
}

static void reduce_tiled_rows(const void *context, uint64_t group, void *state)
{
    const struct walk *walk = context;
    const struct redux_call *call = walk->run->call;
    const uint64_t first = group * walk->group, rows = RDX_MIN(call->redux_rows - first, walk->group);
    walk->code.redux_tile(call->redux_captures, first, 0, (unsigned)(rows * call->redux_length), state);
}

static bool has_tiled_rows(const struct walk *walk)
{
    enum { SHORTEST = 8 }; /* that fill a vector */
    const uint64_t length = walk->run->call->redux_length;
    return walk->run->loop->redux_traits & REDUX_ROWS_IN_TILES && !walk->reads_ahead && length >= SHORTEST &&
           length <= RDX_TILE;
}

/* A tile of cheap terms takes hardly longer than calling for it. */
static void lengthen_tiles(struct walk *walk)
{
    enum { LEAST_FOR_THREAD = 4 };
    while (walk->run->loop->redux_traits & REDUX_LONG_TILES && !walk->reads_ahead && walk->row_tiles > 1 &&
           walk->tile < REDUX_LONGEST_TILE &&
           (walk->threads == 1 || walk->row_tiles / 2 >= (uint64_t)walk->threads * LEAST_FOR_THREAD)) {
        walk->tile *= 2;
        walk->row_tiles = rdx_divide_up(walk->row_tiles, 2);
    }
}

static void reduce(struct rdx_run *run, union redux_word *state)
{
    enum { LEAVES_PER_THREAD = 8 };
    const uint64_t rows = run->call->redux_rows;
    struct walk walk = {run,
                        rdx_loop_best_code(run),
                        rdx_loop_threads(run),
                        RDX_LANES,
                        streams_from_memory(run),
                        {run->words * sizeof *state, reduce_row, combine, &walk},
                        RDX_TILE,
                        run->row_tiles};
    lengthen_tiles(&walk);
    const uint64_t enough = (uint64_t)walk.threads * LEAVES_PER_THREAD;
    if (run->walk == RDX_WALK_ROWS || has_tiled_rows(&walk)) {
        const bool fills_vectors = run->loop->redux_traits & REDUX_ROWS_SIDE_BY_SIDE &&
                                   rows / REDUX_SIDE_BY_SIDE * 2 >= walk.threads;
        while (run->loop->redux_traits & REDUX_LONG_TILES && walk.group < RDX_TILE &&
               rows / walk.group >= (walk.threads > 1 ? 8 * enough : 1))
            walk.group *= 2;
        while (walk.threads > 1 && walk.group > (fills_vectors ? REDUX_SIDE_BY_SIDE : 1) &&
               rows / walk.group < enough)
            walk.group /= 2;
        walk.tree.leaf = has_tiled_rows(&walk) ? reduce_tiled_rows : reduce_group;
        run->record.threads =
            rdx_tree_parallel(&walk.tree, rdx_divide_up(rows, walk.group), walk.threads, run->ns, state);
    } else if (rows < enough && run->row_tiles >= rows) {
        walk.tree.leaf = share_row;
        rdx_tree_serial(&walk.tree, 0, rows, state);
    } else {
        run->record.threads = rdx_tree_parallel(&walk.tree, rows, walk.threads, run->ns, state);
    }
}

/* The quicker of two tries, since the first may be cold and either may be interrupted. */
static uint64_t leaf_ns(const struct rdx_run *run, uint64_t row, uint64_t first, unsigned count)
{
    const struct redux_cpu_code code = rdx_loop_best_code(run);
    union redux_word state[RDX_LOOP_MAX_WORDS];
    uint64_t ns = UINT64_MAX;
    for (int attempt = 0; attempt < 2; attempt++) {
        const uint64_t began = rdx_now_ns();
        if (run->walk == RDX_WALK_ROWS)
            code.redux_rows(run->call->redux_captures, row, 1, state);
        else
            code.redux_tile(run->call->redux_captures, row, first, count, state);
        const uint64_t took = rdx_now_ns() - began;
        ns = RDX_MIN(ns, took);
    }
    return ns;
}

/* The samples are spread out, for loops whose work grows or shrinks as they go. */
double rdx_loop_sample_ns(const struct rdx_run *run)
{
    const uint64_t rows = run->call->redux_rows, length = run->call->redux_length,
                   parts = 2 * RDX_LOOP_SAMPLES;
    double row_ns = 0;
    for (uint64_t part = 1; part < parts; part += 2) {
        const uint64_t first = length / parts * part / RDX_TILE * RDX_TILE;
        const unsigned count = (unsigned)RDX_MIN(length - first, RDX_TILE);
        const double ns = (double)leaf_ns(run, rows / parts * part, first, count);
        row_ns += run->walk == RDX_WALK_ROWS ? ns : ns / count * (double)length;
    }
    return row_ns / RDX_LOOP_SAMPLES * (double)rows;
}

/* The caller's own overflow flag has been put aside. */
bool rdx_loop_needs_rerun(int reasons)
{
    return reasons & REDUX_AGAIN || (reasons && rdx_fpenv_get().flags & FE_OVERFLOW);
}

redux_status rdx_loop_cpu(struct rdx_run *run, union redux_word *state)
{
    const void *captures = run->call->redux_captures;
    run->record = (struct rdx_record){0};
    if (run->walk != RDX_WALK_SERIAL && run->loop->redux_scans)
        return rdx_loop_scan_on_cpu(run, state);
    if (run->walk != RDX_WALK_SERIAL && rdx_is_dense(run->loop))
        return rdx_dense_on_cpu(run, state);
    if (rdx_has_bins(run))
        return rdx_bins_on_cpu(run, rdx_pointer((uintptr_t)captures), run->threads, state);
    if (run->walk != RDX_WALK_SERIAL) {
        reduce(run, state);
        rdx_loop_note_threads(run);
        if (!rdx_loop_needs_rerun(run->loop->redux_finish(captures, state)))
            return REDUX_OK;
    }
    run->record.threads = 0;
    run->loop->redux_serial(captures, state);
    return REDUX_OK;
}
