/* Loading and launching the kernels of ptx/variants/. */
#include "config.h"

#include "variants.h"

#include <stdio.h>

enum { SEGMENT_SIZE = 4, TOTAL_BLOCK = 256 };

struct kernel_kind {
    const struct rdx_recipe *recipe;
    enum rdx_layout layout;
    unsigned index; /* as for rdx_variant_text */
};

/* Bytes of shared memory for each thread. A lone 4-byte word is packed, so neighbours use other banks. */
static unsigned slot_size(const struct rdx_fold *fold)
{
    return fold->words == 1 ? fold->word_size[0] : 8 * fold->words;
}

/* The steps of one block size's tree, from distance `first` down to `last`. */
static void bind_distances(struct rdx_variables *variables, unsigned block, const char *name, unsigned first,
                           unsigned last)
{
    char list[32] = "", *end = list;
    for (unsigned distance = first; distance >= last; distance /= 2)
        end += sprintf(end, " %u", distance);
    rdx_set(variables, "block[%u].%s=%s", block, name, list);
}

static void bind(struct rdx_variables *variables, const void *context)
{
    const struct kernel_kind *kind = context;
    const struct rdx_variant *variant = kind->index < RDX_VARIANTS ? &rdx_variants[kind->index] : NULL;
    const char *name = variant ? variant->name : "total";
    rdx_bind_recipe(variables, kind->recipe, kind->layout);
    rdx_set(variables, "name=%s.%s", rdx_recipe_name(kind->recipe).text, name);
    rdx_set(variables, "variant=%s", name);
    rdx_set(variables, "per_thread=%u", variant ? variant->chunk : 0);
    rdx_set(variables, "slot_size=%u", slot_size(kind->recipe->fold));
    for (unsigned block = 1; block <= 1024; block *= 2) {
        bind_distances(variables, block, "across_warps", block / 2, RDX_LANES);
        bind_distances(variables, block, "within_warp", RDX_MIN(block, RDX_LANES) / 2, 1);
    }
}

static struct rdx_module_source module_source(const struct kernel_kind *kind)
{
    static const char part[] = "variants/frame:module";
    const uint64_t number = kind->index << 2 | kind->layout;
    return (struct rdx_module_source){part, number << 32 | rdx_recipe_key(kind->recipe), bind,
                                      .context = kind};
}

redux_status rdx_variant_text(const struct rdx_recipe *recipe, unsigned index, char **text)
{
    const struct kernel_kind kind = {recipe, RDX_LAYOUT_DENSE, index};
    const struct rdx_module_source source = module_source(&kind);
    return rdx_module_text(&source, text);
}

static redux_status get_module(const struct rdx_queue *queue, struct kernel_kind kind,
                               struct rdx_module **module)
{
    const struct rdx_module_source source = module_source(&kind);
    return rdx_module_get(queue, &source, module);
}

redux_status rdx_variant_launch(const struct rdx_queue *queue, const struct rdx_problem *problem,
                                struct rdx_variant_shape shape, struct rdx_variant_pass pass,
                                CUdeviceptr states, struct rdx_record *record)
{
    const struct rdx_recipe *recipe = &problem->recipe;
    const struct rdx_variant *variant = shape.variant;
    const struct kernel_kind kind = {recipe, rdx_layout_of(recipe, pass.x, pass.y),
                                     (unsigned)(variant - rdx_variants)};
    const struct rdx_kernel *kernel;
    struct rdx_module *module;
    struct rdx_empty_value empty = rdx_empty_value(recipe, problem->options.empty);
    void *arguments[] = {&pass.x.at,       &pass.x.step,     &pass.y.at,  &pass.y.step,
                         &pass.n,          &pass.position,   &states,     &pass.result,
                         &empty.scalar[0], &empty.scalar[1], &empty.given};
    redux_status status = get_module(queue, kind, &module);
    if (status != REDUX_OK ||
        (status = rdx_module_kernel(queue, module, "reduce", variant->by_block ? shape.block : 0, &kernel)) !=
            REDUX_OK)
        return status;
    *record = (struct rdx_record){.on_gpu = true,
                                  .variant = variant->name,
                                  .block = shape.block,
                                  .unroll = 1,
                                  .choice = RDX_CHOICE_FORCED};
    return rdx_launch(queue, kernel, shape.blocks, shape.block,
                      shape.block * (slot_size(recipe->fold) + SEGMENT_SIZE), arguments);
}

static redux_status start_total(const struct rdx_queue *queue, const struct rdx_problem *problem,
                                struct rdx_variant_pass pass, CUdeviceptr states,
                                struct rdx_variant_shape shape, struct rdx_grid *grid)
{
    enum { STATES_PER_LEAF = 8 * RDX_LANES };
    struct rdx_empty_value empty = rdx_empty_value(&problem->recipe, problem->options.empty);
    struct rdx_record unwanted;
    uint64_t blocks = shape.blocks, chunk = (uint64_t)shape.block * shape.variant->chunk;
    *grid = (struct rdx_grid){.kernel = "total",
                              .units = rdx_divide_up(blocks, STATES_PER_LEAF),
                              .words = problem->recipe.fold->words,
                              .forced_block = TOTAL_BLOCK,
                              .arguments = {&states, &blocks, &chunk, &pass.x.at, &pass.x.step, &pass.y.at,
                                            &pass.y.step, &pass.n, &pass.result, &pass.status,
                                            &empty.scalar[0], &empty.scalar[1], &empty.given}};
    redux_status status = get_module(
        queue,
        (struct kernel_kind){&problem->recipe, rdx_layout_of(&problem->recipe, pass.x, pass.y), RDX_VARIANTS},
        &grid->module);
    status = status != REDUX_OK ? status : rdx_grid_start(queue, grid, &unwanted);
    memset(grid->arguments, 0, sizeof grid->arguments);
    return status;
}

redux_status rdx_variant_start(const struct rdx_queue *queue, const struct rdx_problem *problem,
                               struct rdx_variant_pass pass, struct rdx_grid *grid, struct rdx_record *record)
{
    const size_t state_size = problem->recipe.fold->words * sizeof(uint64_t);
    struct rdx_variant_shape shape;
    struct rdx_lease *states;
    redux_status status = rdx_variant_shape(&problem->options, pass.n, &shape);
    if (status != REDUX_OK ||
        (status = rdx_lease_acquire(queue, shape.blocks * state_size, &states)) != REDUX_OK)
        return status;
    if ((status = rdx_variant_launch(queue, problem, shape, pass, states->work, record)) == REDUX_OK)
        status = start_total(queue, problem, pass, states->work, shape, grid);
    rdx_lease_release(queue, states, RDX_LEASE_QUEUED);
    return status;
}
