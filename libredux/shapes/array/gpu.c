#include "config.h"

#include "array_kernel.h"
#include "base/tree.h"
#include "gpu.h"
#include "model/range.h"
#include "run/copy.h"
#include "run/staging.h"
#include "shapes/variants/variants.h"

/* One launch, and the parameters of ptx/array.ptx. */
struct pass {
    struct rdx_grid grid;
    struct rdx_operand x, y;
    uint64_t n, position;
    CUdeviceptr result, status;
    struct rdx_empty_value empty;
};

/* The shortest run of tiles for each warp that needs no more blocks than the options ask for. */
static unsigned run_for_grid(const redux_options *options, uint64_t tiles)
{
    const uint64_t warps =
        (uint64_t)options->grid * rdx_divide_up(options->block ? options->block : 256, RDX_LANES);
    return options->grid ? 1U << RDX_MIN(rdx_log2_up(rdx_divide_up(tiles, warps)), 5) : 0;
}

static void combine_states(const void *fold, void *left, const void *right)
{
    ((const struct rdx_fold *)fold)->combine(left, right);
}

/* Only blocking calls tune, so an asynchronous call's module uses the blocking one's parameters. */
static redux_status get_module(const struct rdx_queue *queue, const struct rdx_array_kernel *kind,
                               struct rdx_module **module)
{
    const struct rdx_array_kernel blocking = {kind->recipe, kind->layout, false};
    const struct rdx_module_source source = rdx_array_module(kind), tuned_as = rdx_array_module(&blocking);
    return rdx_module_get_tuned_as(queue, &source, kind->revises ? &tuned_as : NULL, module);
}

/* `over_bus` says that the operands are in pinned host memory, which is tuned apart. */
static redux_status start(const struct rdx_queue *queue, const struct rdx_problem *problem, struct pass *pass,
                          bool over_bus, struct rdx_record *record)
{
    const redux_options *options = &problem->options;
    const struct rdx_array_kernel kind = {&problem->recipe, rdx_layout_of(&problem->recipe, pass->x, pass->y),
                                          queue->async && rdx_range_needs(&problem->recipe, RDX_PASS_HUGE)};
    const bool serial = problem->n <= RDX_LANES;
    const uint64_t leaves = rdx_array_leaves(kind, pass->n);
    if (rdx_variant_forced(options))
        return rdx_variant_start(
            queue, problem,
            (struct rdx_variant_pass){pass->x, pass->y, pass->n, pass->position, pass->result, pass->status},
            &pass->grid, record);
    pass->grid =
        (struct rdx_grid){.kernel = serial ? "serial" : "tile",
                          .unrollings = serial ? 0 : rdx_array_unrollings(kind),
                          .default_unroll = 128 / (rdx_types[problem->recipe.element].size *
                                                   rdx_maps[problem->recipe.map].arrays),
                          .serial = serial,
                          .units = leaves,
                          .words = problem->recipe.fold->words,
                          .shared_per_warp = serial ? 0 : rdx_array_shared_per_warp(kind),
                          .class_offset = over_bus ? 64 : 0,
                          .repeatable = true,
                          .early = !serial,
                          .combine = pass->result ? NULL : combine_states,
                          .context = problem->recipe.fold,
                          .forced_block = options->block,
                          .forced_unroll = options->unroll,
                          .forced_run = run_for_grid(options, leaves),
                          .arguments = {&pass->x.at, &pass->x.step, &pass->y.at, &pass->y.step, &pass->n,
                                        &pass->position, &pass->result, &pass->status, &pass->empty.scalar[0],
                                        &pass->empty.scalar[1], &pass->empty.given}};
    const redux_status status = get_module(queue, &kind, &pass->grid.module);
    return status != REDUX_OK ? status : rdx_grid_start(queue, &pass->grid, record);
}

static bool crosses_bus(const struct rdx_array *arrays, unsigned inputs)
{
    return arrays[0].memory <= RDX_MEMORY_PINNED || arrays[inputs - 1].memory <= RDX_MEMORY_PINNED;
}

/* A piece is a power of two of tiles, so its state is a node of the whole tree. */
struct pieces {
    const struct rdx_queue *queue;
    const struct rdx_problem *problem;
    struct rdx_staging *staging;
    bool over_bus;
    struct rdx_record *record;
    redux_status *status;
};

static void reduce_piece(const void *context, uint64_t piece, void *state)
{
    const struct pieces *p = context;
    struct pass pass = {.position = piece * p->staging->length};
    p->problem->recipe.fold->identity(state);
    if (*p->status != REDUX_OK)
        return;
    pass.n = rdx_staging_piece(p->staging, piece, &pass.x, &pass.y);
    struct rdx_record later;
    if ((*p->status = start(p->queue, p->problem, &pass, p->over_bus, piece == 0 ? p->record : &later)) !=
        REDUX_OK)
        return;
    rdx_staging_fill(p->staging, piece + 1);
    *p->status = rdx_grid_finish(p->queue, &pass.grid, state);
}

static void combine_pieces(const void *context, void *left, const void *right)
{
    ((const struct pieces *)context)->problem->recipe.fold->combine(left, right);
}

redux_status rdx_array_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                           struct rdx_record *record)
{
    const struct rdx_problem *problem = work->problem;
    struct rdx_staging staging;
    redux_status status = rdx_staging_open(&staging, queue, problem, work->arrays, work->count);
    if (status != REDUX_OK)
        return status;
    const struct pieces pieces = {queue,  problem, &staging, crosses_bus(work->arrays, work->count),
                                  record, &status};
    const struct rdx_tree tree = {sizeof(struct rdx_state), reduce_piece, combine_pieces, &pieces};
    rdx_staging_fill(&staging, 0);
    rdx_tree_serial(&tree, 0, rdx_divide_up(problem->n, staging.length), work->context);
    rdx_staging_close(&staging);
    return status;
}

redux_status rdx_array_gpu_async(const struct rdx_work *work, const struct rdx_queue *queue,
                                 struct rdx_record *record)
{
    const struct rdx_problem *problem = work->problem;
    const unsigned inputs = work->count - 2;
    const struct rdx_array *arrays = work->arrays, *result = &arrays[inputs], *word = &arrays[inputs + 1];
    struct pass pass = {.x = rdx_gpu_operand(problem->x, &arrays[0]),
                        .y = rdx_gpu_operand(problem->y, &arrays[inputs - 1]),
                        .n = problem->n,
                        .result = rdx_gpu_address(result),
                        .status = rdx_gpu_address(word),
                        .empty = rdx_empty_value(&problem->recipe, problem->options.empty)};
    const redux_status status = start(queue, problem, &pass, crosses_bus(arrays, inputs), record);
    if (status == REDUX_OK)
        rdx_grid_detach(queue, &pass.grid);
    return status;
}
