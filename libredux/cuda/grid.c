#include "config.h"

#include "base/tree.h"
#include "grid.h"
#include "model/tables.h"
#include "thin.h"

#include <string.h>

enum { MAX_RUN = 32, MAX_BLOCKS = 1 << 18, USUAL_BLOCK = 512, USUAL_BLOCKS = 16384, MAX_POSTS = 128 };
enum { FINER = 2 }; /* a variant */
enum { USUAL_SHARED = 48 << 10, LARGE_BLOCK = 1024, LARGE_BLOCKS = 256, BUSY_WARPS = 2048 };

struct launch {
    const struct rdx_queue *queue;
    struct rdx_grid *grid;
};

static uint64_t blocks_for(uint64_t units, unsigned block, unsigned run)
{
    return RDX_MAX(rdx_divide_up(units, rdx_divide_up(block, RDX_LANES) * run), 1);
}

static uint64_t units_for(const struct rdx_grid *grid, unsigned variant)
{
    return variant == FINER        ? grid->finer_units
           : rdx_thinning(variant) ? rdx_divide_up(grid->rows, RDX_LANES >> rdx_thinning(variant))
                                   : grid->units;
}

static redux_status launch(void *context, struct rdx_params *params, bool trial)
{
    const struct rdx_queue *queue = ((struct launch *)context)->queue;
    struct rdx_grid *grid = ((struct launch *)context)->grid;
    const struct rdx_kernel *kernel;
    struct rdx_lease *lease;
    unsigned *block = &params->value[RDX_BLOCK], *run = &params->value[RDX_RUN];
    const bool is_finer = params->value[RDX_VARIANT] == FINER;
    uint64_t units = units_for(grid, params->value[RDX_VARIANT]);
    if (grid->rows)
        *grid->thinning = rdx_thinning(params->value[RDX_VARIANT]);
    redux_status status = rdx_module_kernel(queue, grid->module, is_finer ? grid->finer_kernel : grid->kernel,
                                            grid->unrollings ? params->value[RDX_UNROLL] : 0, &kernel);
    if (status == REDUX_OK && grid->most_shared)
        status = rdx_allow_shared(kernel, grid->most_shared);
    if (status != REDUX_OK)
        return status;
    *block = RDX_MIN(*block, kernel->max_block);
    while (*block > RDX_LANES &&
           *block / RDX_LANES * grid->shared_per_warp + 32 * 8 * grid->words > USUAL_SHARED)
        *block /= 2;
    while (*run < MAX_RUN && blocks_for(units, *block, *run) > MAX_BLOCKS) /* keeps scratch small */
        *run *= 2;
    const uint64_t blocks = blocks_for(units, *block, *run);

    /* Each level of the tree has at most a 32nd of the states of the one below, rounded up. */
    const uint64_t states = blocks + blocks / (RDX_LANES - 1) + 16;
    if ((status = rdx_lease_acquire(queue, states * grid->words * sizeof(uint64_t), &lease)) != REDUX_OK)
        return status;
    /* The host combines a few blocks' states sooner than the last block could. Trials still use tickets: the
     * winning parameters also serve asynchronous calls, and a trial's lease is freed by a single post. */
    const bool each_posts = grid->combine && !trial && blocks <= RDX_MIN(*block, MAX_POSTS) &&
                            2 * blocks * grid->words <= RDX_MAIL_SLOTS;
    CUdeviceptr tickets = each_posts ? 0 : lease->tickets;
    grid->posts = each_posts ? (unsigned)blocks : 1;
    void *arguments[6 + RDX_GRID_OWN_ARGUMENTS] = {&units,          &lease->work, &tickets,
                                                   &lease->mailbox, run,          &lease->sequence};
    memcpy(arguments + 6, grid->arguments, sizeof grid->arguments);
    status = (grid->early ? rdx_launch_early : rdx_launch)(
        queue, kernel, blocks, *block, *block / RDX_LANES * grid->shared_per_warp + grid->shared_per_block,
        arguments);

    if (status != REDUX_OK || trial) {
        rdx_lease_release(queue, lease, status == REDUX_OK ? RDX_LEASE_POSTING : RDX_LEASE_QUEUED);
        return status;
    }
    grid->lease = lease;
    grid->launched = true;
    return REDUX_OK;
}

/* A few leaves share one block, which then needs no ticket. More get enough blocks to reach every
 * multiprocessor, and to even out the tail; but one group is quicker than two, which need more tickets. */
static struct rdx_params default_params(const struct rdx_grid *grid, unsigned variant)
{
    const uint64_t units = units_for(grid, variant);
    if (grid->shared_per_block && blocks_for(units, LARGE_BLOCK, 1) >= LARGE_BLOCKS / 2)
        return (struct rdx_params){
            {[RDX_VARIANT] = variant,
             [RDX_UNROLL] = RDX_MAX(grid->default_unroll, 1),
             [RDX_BLOCK] = LARGE_BLOCK,
             [RDX_RUN] = 1U << rdx_log2_up(RDX_MIN(blocks_for(units, LARGE_BLOCK, LARGE_BLOCKS), MAX_RUN))}};
    const bool two_groups = blocks_for(units, USUAL_BLOCK, USUAL_BLOCK) == 2;
    const uint64_t per_warp = two_groups ? 2 : blocks_for(units, USUAL_BLOCK, USUAL_BLOCKS);
    return (struct rdx_params){{[RDX_VARIANT] = variant,
                                [RDX_UNROLL] = RDX_MAX(grid->default_unroll, 1),
                                [RDX_BLOCK] = units <= 16    ? (unsigned)RDX_LANES << rdx_log2_up(units)
                                              : units <= 512 ? USUAL_BLOCK / 2
                                                             : USUAL_BLOCK,
                                [RDX_RUN] = 1U << rdx_log2_up(RDX_MIN(per_warp, MAX_RUN))}};
}

redux_status rdx_grid_start(const struct rdx_queue *queue, struct rdx_grid *grid, struct rdx_record *record)
{
    struct launch context = {queue, grid};
    if (grid->serial) {
        *record = (struct rdx_record){.on_gpu = true, .variant = grid->kernel, .block = 1, .unroll = 1};
        return launch(&context, &(struct rdx_params){{1, 1, 1, MAX_RUN}}, false);
    }
    struct rdx_space space = {.values = {[RDX_VARIANT] = {1, grid->finer_kernel ? FINER : 0},
                                         [RDX_UNROLL] = {1},
                                         [RDX_BLOCK] = {32, 64, 128, 256, 512, 1024},
                                         [RDX_RUN] = {1, 2, 4, 8, 16, 32}},
                              .variant_names = {grid->kernel, grid->finer_kernel}};
    for (unsigned rest = grid->unrollings, i = 0; rest != 0; rest &= rest - 1)
        space.values[RDX_UNROLL][i++] = rest & -rest;
    /* A row may take long, and so would the trial of a run that leaves most of the GPU idle. */
    for (unsigned *run = space.values[RDX_RUN] + 1; grid->rows && *run; run++)
        *run = RDX_MAX(grid->units, grid->finer_units) / *run < BUSY_WARPS ? 0 : *run;
    const unsigned thin = grid->rows ? rdx_add_thin_variants(&space, grid->rows) : 1;
    const struct rdx_tunable tunable = {.module = grid->module,
                                        .size_class =
                                            grid->class_offset + RDX_MIN(rdx_log2_up(grid->units), 63),
                                        .space = &space,
                                        .defaults = default_params(grid, grid->prefers_finer ? FINER : thin),
                                        .forced = {{[RDX_UNROLL] = grid->forced_unroll,
                                                    [RDX_BLOCK] = grid->forced_block,
                                                    [RDX_RUN] = grid->forced_run}},
                                        .repeatable = grid->repeatable,
                                        .is_untypical = grid->is_untypical,
                                        .launch = launch,
                                        .context = &context};
    return rdx_tuned_launch(queue, &tunable, record);
}

redux_status rdx_grid_finish(const struct rdx_queue *queue, struct rdx_grid *grid, void *state)
{
    uint64_t posted[RDX_MAIL_SLOTS / 2];
    const struct rdx_tree tree = {grid->words * sizeof *posted, NULL, grid->combine, grid->context};
    const redux_status status = rdx_lease_receive(queue, grid->lease, grid->posts * grid->words, posted);
    rdx_lease_release(queue, grid->lease, status == REDUX_OK ? RDX_LEASE_FINISHED : RDX_LEASE_POSTING);
    if (status != REDUX_OK)
        return status;
    rdx_tree_join(&tree, posted, tree.state_size, grid->posts);
    memcpy(state, posted, tree.state_size);
    return REDUX_OK;
}

void rdx_grid_detach(const struct rdx_queue *queue, struct rdx_grid *grid)
{
    rdx_lease_release(queue, grid->lease, RDX_LEASE_POSTING);
}
