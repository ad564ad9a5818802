/* Unsorted keys on the CPU: elements are copied into the order of their keys, and then summed as runs. With
 * few bins each thread sorts a piece at a time, and keeps a total for each bin. With many, those totals would
 * outweigh the input, so all of it is sorted at once. */
#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "base/status.h"
#include "cpu.h"
#include "groups.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LEAST_PIECE = 1 << 15,
    PIECE_PER_BIN = 64, /* a run much shorter than this costs more to start than to sum */
    LEAST_BUDGET = 8 << 20,
    INPUT_PER_BUDGET = 128,
    SORT_NS = 3,
    LINE = 128
};

/* Room for `capacity` elements in order, and for where each bin's begin. */
struct sorted {
    uint64_t *offsets;
    char *x, *y;
};

static size_t element_bytes(const struct rdx_groups *g)
{
    const struct rdx_recipe *recipe = &g->problem->recipe;
    return (size_t)rdx_types[recipe->element].size * rdx_maps[recipe->map].arrays;
}

static size_t sorted_bytes(const struct rdx_groups *g, uint64_t capacity)
{
    return rdx_round_up((g->outputs + 1) * sizeof(uint64_t), LINE) +
           rdx_round_up(capacity * element_bytes(g), LINE);
}

static struct sorted sorted_in(const struct rdx_groups *g, uint64_t capacity, char *memory)
{
    char *x = memory + sorted_bytes(g, 0);
    return (struct sorted){(uint64_t *)memory, x,
                           rdx_reads_y(&g->problem->recipe) ? x + capacity * element_bytes(g) / 2 : NULL};
}

/* With a constant size, the copies are single moves. */
static inline __attribute__((always_inline)) void scatter(const struct rdx_groups *g, ptrdiff_t first,
                                                          ptrdiff_t end, struct sorted to, size_t size)
{
    const struct rdx_operand x = g->problem->x, y = g->problem->y;
    const struct rdx_indices keys = rdx_groups_indices(g);
    for (ptrdiff_t i = first; i < end; i++) {
        const size_t spot = --to.offsets[rdx_index_at(keys, (uint64_t)i)] * size;
        memcpy(to.x + spot, x.at + i * x.step, size);
        if (to.y)
            memcpy(to.y + spot, y.at + i * y.step, size);
    }
}

/* A counting sort of the elements from `first` up to `end`. Returns false if a key is out of range. */
static bool sort(const struct rdx_groups *g, ptrdiff_t first, ptrdiff_t end, struct sorted to)
{
    const struct rdx_indices keys = rdx_groups_indices(g);

    memset(to.offsets, 0, (g->outputs + 1) * sizeof *to.offsets);
    for (ptrdiff_t i = first; i < end; i++) {
        const uint64_t key = rdx_index_at(keys, (uint64_t)i);
        if (key >= keys.bound)
            return false;
        to.offsets[key]++;
    }
    for (uint64_t j = 0; j < g->outputs; j++)
        to.offsets[j + 1] += to.offsets[j];
    switch (rdx_types[g->problem->recipe.element].size) {
    case 2: scatter(g, first, end, to, 2); break;
    case 4: scatter(g, first, end, to, 4); break;
    case 8: scatter(g, first, end, to, 8); break;
    default: scatter(g, first, end, to, rdx_types[g->problem->recipe.element].size); break;
    }
    return true;
}

static redux_status sum_at_once(const struct rdx_groups *g, unsigned *threads)
{
    const int64_t size = rdx_types[g->problem->recipe.element].size;
    char *memory = rdx_scratch_take(sorted_bytes(g, g->elements));
    if (!memory)
        return rdx_out_of_memory();
    const struct sorted all = sorted_in(g, g->elements, memory);
    const bool valid = sort(g, 0, (ptrdiff_t)g->elements, all);
    struct rdx_groups runs = *g;
    runs.grouping = RDX_GROUP_BY_OFFSETS;
    runs.element_walk.loop[0] = (struct rdx_walk_loop){g->elements, {size, size}};
    if (valid && g->outputs > 0)
        *threads = rdx_exact_sum_groups(
            &runs, (struct rdx_indices){.at = all.offsets, .width = sizeof *all.offsets}, all.x, all.y);
    rdx_scratch_give(memory);
    return valid ? REDUX_OK : rdx_groups_bad_indices(g);
}

struct bin {
    struct rdx_exact_total total;
    bool filled; /* by any element, even one that was skipped */
};

/* Each worker has `stride` bytes of `memory`: a sorted piece, and then its bins. */
struct pieces {
    const struct rdx_groups *groups;
    uint64_t length;
    size_t stride;
    char *memory;
    atomic_bool bad_key;
};

static struct bin *bins_of(const struct pieces *p, unsigned worker)
{
    return (struct bin *)(p->memory + worker * p->stride + sorted_bytes(p->groups, p->length));
}

static void sum_piece(void *context, uint64_t piece, unsigned worker)
{
    struct pieces *p = context;
    const struct rdx_groups *g = p->groups;
    const struct rdx_recipe *recipe = &g->problem->recipe;
    const struct sorted own = sorted_in(g, p->length, p->memory + worker * p->stride);
    const ptrdiff_t size = rdx_types[recipe->element].size;
    struct bin *bins = bins_of(p, worker);
    struct rdx_source source;
    if (!sort(g, (ptrdiff_t)(piece * p->length), (ptrdiff_t)RDX_MIN((piece + 1) * p->length, g->elements),
              own)) {
        atomic_store(&p->bad_key, true);
        return;
    }
    rdx_source_init(&source, recipe, (struct rdx_operand){own.x, size}, (struct rdx_operand){own.y, size});
    for (uint64_t j = 0; j < g->outputs; j++) {
        const uint64_t count = own.offsets[j + 1] - own.offsets[j];
        bins[j].filled |= count > 0;
        rdx_exact_cpu_range(&source, own.offsets[j], count, &bins[j].total);
    }
}

static void store_bins(const struct pieces *p, unsigned workers)
{
    for (uint64_t j = 0; j < p->groups->outputs; j++) {
        struct bin *bin = &bins_of(p, 0)[j];
        for (unsigned worker = 1; worker < workers; worker++) {
            bin->filled |= bins_of(p, worker)[j].filled;
            rdx_exact_merge_totals(&bin->total, &bins_of(p, worker)[j].total);
        }
        rdx_exact_store_group(p->groups, j, &bin->total, !bin->filled);
    }
}

static redux_status sum_in_pieces(struct pieces *p, size_t most_workers, unsigned *threads)
{
    const struct rdx_groups *g = p->groups;
    const unsigned wanted = rdx_pool_threads((double)g->elements * SORT_NS, g->problem->options.threads);
    const unsigned workers = (unsigned)RDX_MIN(wanted, most_workers);
    if (!(p->memory = rdx_scratch_take_zeroed(workers, p->stride)))
        return rdx_out_of_memory();
    *threads = rdx_pool_run(workers, rdx_divide_up(g->elements, p->length), sum_piece, p);
    if (!p->bad_key)
        store_bins(p, workers);
    rdx_scratch_give(p->memory);
    return p->bad_key ? rdx_groups_bad_indices(g) : REDUX_OK;
}

redux_status rdx_exact_keys_cpu(const struct rdx_groups *g, unsigned *threads)
{
    const size_t input = g->elements * element_bytes(g);
    if (g->outputs >= input / sizeof(struct bin))
        return sum_at_once(g, threads);
    struct pieces pieces = {.groups = g, .length = RDX_MAX(g->outputs * PIECE_PER_BIN, LEAST_PIECE)};
    pieces.stride = sorted_bytes(g, pieces.length) + rdx_round_up(g->outputs * sizeof(struct bin), LINE);
    const size_t budget = RDX_MAX(input / INPUT_PER_BUDGET, RDX_MIN(input, LEAST_BUDGET));
    return pieces.stride < input ? sum_in_pieces(&pieces, RDX_MAX(budget / pieces.stride, 1), threads)
                                 : sum_at_once(g, threads);
}
