#include "config.h"

#include "array.h"
#include "pool.h"
#include "tree.h"

struct range {
    const struct rdx_source *source;
    uint64_t first, n;
};

static void reduce_tile(const void *context, uint64_t tile, void *state)
{
    const struct range *range = context;
    const uint64_t position = tile * RDX_TILE;
    rdx_source_tile(range->source, range->first + position, (unsigned)RDX_MIN(range->n - position, RDX_TILE),
                    position, state);
}

static void combine(const void *context, void *left, const void *right)
{
    const struct range *range = context;
    range->source->recipe->fold->combine(left, right);
}

unsigned rdx_cpu_range(const struct rdx_source *source, uint64_t first, uint64_t n, unsigned threads,
                       struct rdx_state *state)
{
    if (n <= RDX_LANES) {
        rdx_source_in_order(source, first, (unsigned)n, 0, state);
        return 1;
    }
    const struct range range = {source, first, n};
    const struct rdx_tree tree = {sizeof *state, reduce_tile, combine, &range};
    return rdx_tree_parallel(&tree, rdx_divide_up(n, RDX_TILE), threads, state);
}

void rdx_cpu_array(const struct rdx_problem *problem, struct rdx_state *state, struct rdx_trace *trace)
{
    struct rdx_source source;
    rdx_source_init(&source, &problem->recipe, problem->x, problem->y);
    const unsigned threads = rdx_pool_threads(rdx_source_ns(&source, problem->n), problem->options.threads);
    *trace = (struct rdx_trace){.threads = rdx_cpu_range(&source, 0, problem->n, threads, state)};
}
