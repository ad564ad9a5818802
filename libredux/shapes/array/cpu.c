#include "config.h"

#include "base/pool.h"
#include "base/tree.h"
#include "cpu.h"

struct range {
    const struct rdx_source *source;
    uint64_t n;
    uint64_t run_tiles; /* a power of two, so that each run is a subtree */
};

static void reduce_tile(const void *context, uint64_t tile, void *state)
{
    const struct range *range = context;
    const uint64_t position = tile * RDX_TILE;
    rdx_source_tile(range->source, position, (unsigned)RDX_MIN(range->n - position, RDX_TILE), position,
                    state);
}

static void combine(const void *context, void *left, const void *right)
{
    const struct range *range = context;
    range->source->recipe->fold->combine(left, right);
}

static void reduce_run(const void *context, uint64_t run, void *state)
{
    const struct range *range = context;
    const struct rdx_source *source = range->source;
    const uint64_t tile = run * range->run_tiles, position = tile * RDX_TILE;
    const unsigned count = (unsigned)RDX_MIN(range->n - position, range->run_tiles * RDX_TILE);
    if (!rdx_source_direct(source, source->direct->run, position, count, position, state)) {
        const struct rdx_tree tiles = {sizeof(struct rdx_state), reduce_tile, combine, range};
        rdx_tree_serial(&tiles, tile, rdx_divide_up(count, RDX_TILE), state);
    }
}

/* The longest run that a fused kernel takes, but short enough to give each thread several. */
static uint64_t tiles_per_run(uint64_t n, unsigned threads)
{
    enum { RUNS_PER_THREAD = 4 };
    const uint64_t share = threads > 1 ? n / RDX_TILE / threads / RUNS_PER_THREAD : RDX_FUSED_MOST;
    return RDX_MIN(UINT64_C(1) << rdx_log2_up(share), RDX_FUSED_MOST / RDX_TILE);
}

unsigned rdx_cpu_range(const struct rdx_source *source, uint64_t n, unsigned limit, struct rdx_state *state)
{
    if (n <= RDX_LANES) {
        rdx_source_in_order(source, 0, (unsigned)n, 0, state);
        return 1;
    }
    const double ns = rdx_source_ns(source, n);
    const unsigned threads = rdx_pool_threads(ns, limit);
    const struct range range = {source, n, source->direct ? tiles_per_run(n, threads) : 1};
    const struct rdx_tree tree = {sizeof *state, source->direct ? reduce_run : reduce_tile, combine, &range};
    return rdx_tree_parallel(&tree, ((n - 1) / RDX_TILE >> rdx_log2_up(range.run_tiles)) + 1, threads, ns,
                             state);
}

void rdx_cpu_array(const struct rdx_problem *problem, struct rdx_state *state, struct rdx_record *record)
{
    struct rdx_source source;
    rdx_source_init(&source, &problem->recipe, problem->x, problem->y);
    *record =
        (struct rdx_record){.threads = rdx_cpu_range(&source, problem->n, problem->options.threads, state)};
}
