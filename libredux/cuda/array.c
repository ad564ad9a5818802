#include "config.h"

#include "array.h"
#include "copy.h"
#include "cpu/tree.h"
#include "staging.h"
#include "variants/variants.h"

struct kernel_kind {
    const struct rdx_recipe *recipe;
    enum rdx_layout layout;
};

/* One launch, and the parameters of ptx/array.ptx. */
struct pass {
    struct rdx_grid grid;
    struct rdx_operand x, y;
    uint64_t n, position;
    CUdeviceptr result, status;
    struct rdx_empty_value empty;
};

enum { PACKED_BLOCK_BYTES = 16, PACKED_BLOCKS = 8 };

static bool is_narrow_and_dense(struct kernel_kind kind)
{
    return kind.layout == RDX_LAYOUT_DENSE && rdx_types[kind.recipe->element].size < 4;
}

/* Whether the leaves are those of ptx/packed.ptx, and not tiles. */
static bool is_packed(struct kernel_kind kind)
{
    const struct rdx_recipe *r = kind.recipe;
    const bool rounds =
        r->op == REDUX_SUM || r->op == REDUX_PROD || r->op == REDUX_NORM || r->op == REDUX_MEANVAR;
    return is_narrow_and_dense(kind) && !rdx_reads_y(r) && (rdx_is_integer(r->term) || !rounds);
}

static uint64_t count_leaves(struct kernel_kind kind, uint64_t n)
{
    const unsigned packed =
        RDX_LANES * PACKED_BLOCKS * PACKED_BLOCK_BYTES / rdx_types[kind.recipe->element].size;
    return rdx_divide_up(n, is_packed(kind) ? packed : RDX_TILE);
}

/* Shared memory for each warp to stage narrow elements in, or 0 if they are loaded directly. */
static unsigned shared_per_warp(struct kernel_kind kind)
{
    const unsigned size = rdx_types[kind.recipe->element].size;
    return is_narrow_and_dense(kind) && !is_packed(kind)
               ? (RDX_TILE * size + 16) * rdx_maps[kind.recipe->map].arrays
               : 0;
}

/* Long steps gain nothing from deep unrolling, and would take seconds to compile. */
static unsigned unrollings(struct kernel_kind kind)
{
    const struct rdx_recipe *r = kind.recipe;
    const bool long_product = r->op == REDUX_PROD && (rdx_parts(r->term) == 2 || r->flags & REDUX_SKIP_NAN);
    const bool modulus = rdx_parts(r->work) == 2 && (r->map == REDUX_MAP_ABS || r->map == REDUX_MAP_ABS_DIFF);
    if (is_packed(kind))
        return PACKED_BLOCKS;
    if (kind.layout == RDX_LAYOUT_UNALIGNED || long_product || modulus)
        return 2 + 4;
    return rdx_types[r->element].size * rdx_maps[r->map].arrays > 8 ? 4 + 8 + 16 : 8 + 16 + 32;
}

/* Which way of ptx/lane.ptx takes a full tile. */
static const char *way_of_tile(const struct rdx_recipe *r)
{
    if (r->flags & REDUX_SKIP_NAN)
        return "plain";
    if (r->op == REDUX_PROD && rdx_types[r->term].kind == RDX_REAL)
        return "prod";
    return r->op == REDUX_MEANVAR ? "moments" : "plain";
}

static const char *way_of_blocks(const struct rdx_recipe *r)
{
    if (!rdx_is_integer(r->element) || !rdx_is_integer(r->term))
        return "plain";
    if (r->op == REDUX_AND || r->op == REDUX_OR)
        return r->op == REDUX_AND ? "all" : "bitwise";
    if (r->map != REDUX_MAP_NONE)
        return "plain";
    switch (r->op) {
    case REDUX_SUM: return "sum";
    case REDUX_BITAND:
    case REDUX_BITOR:
    case REDUX_BITXOR: return "bitwise";
    default: return rdx_gives_position(r) ? "position" : "plain";
    }
}

static void bind_packed(struct rdx_variables *variables, const struct rdx_recipe *r)
{
    const struct rdx_type_info *element = &rdx_types[r->element];
    const bool greatest = r->op == REDUX_ARGMAX;
    rdx_set(variables, "packed.per_word=%u", 4U / element->size);
    rdx_set(variables, "packed.sign=%c", element->kind == RDX_SIGNED ? 's' : 'u');
    rdx_set(variables, "packed.dot=%s", element->size == 1 ? "dp4a" : "dp2a.lo");
    rdx_set(variables, "packed.bitwise=%s",
            r->op == REDUX_BITAND   ? "and"
            : r->op == REDUX_BITXOR ? "xor"
                                    : "or");
    rdx_set(variables, "packed.no_bits=%d", r->op == REDUX_BITAND || r->op == REDUX_AND ? -1 : 0);
    rdx_set(variables, "packed.top_bits=%s", element->size == 1 ? "0x80808080" : "0x80008000");
    rdx_set(variables, "packed.worst=%s", greatest ? "0x80000000" : "0x7fffffff");
    rdx_set(variables, "packed.first=%d", greatest ? 4095 : 0);
}

static void bind(struct rdx_variables *variables, const void *context)
{
    const struct kernel_kind *kind = context;
    const unsigned all = unrollings(*kind), least = all & -all;
    rdx_bind_recipe(variables, kind->recipe, kind->layout);
    if (is_packed(*kind))
        bind_packed(variables, kind->recipe);
    rdx_set(variables, "leaf_part=%s", is_packed(*kind) ? "packed" : "tile");
    rdx_set(variables, "way=%s", is_packed(*kind) ? way_of_blocks(kind->recipe) : way_of_tile(kind->recipe));
    rdx_set(variables, "name=%s", rdx_recipe_name(kind->recipe).text);
    rdx_set(variables, "unrollings=%u %.0u %.0u", least, all & 2 * least, all & 4 * least);
    rdx_set(variables, "least_unrolling=%u", least);
    rdx_set(variables, "staged=%d", shared_per_warp(*kind) != 0);
    rdx_set(variables, "shared_per_warp=%u", shared_per_warp(*kind));
    rdx_set(variables, "blocks_per_lane=%u", 2 * rdx_types[kind->recipe->element].size);
}

static struct rdx_module_source module_source(const struct kernel_kind *kind)
{
    static const char part[] = "array:module";
    return (struct rdx_module_source){part, (uint64_t)kind->layout << 32 | rdx_recipe_key(kind->recipe), bind,
                                      kind};
}

redux_status rdx_cuda_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    const struct kernel_kind kind = {recipe, layout};
    const struct rdx_module_source source = module_source(&kind);
    return rdx_module_text(&source, text);
}

/* The shortest run of tiles for each warp that needs no more blocks than the options ask for. */
static unsigned run_for_grid(const redux_options *options, uint64_t tiles)
{
    const uint64_t warps =
        (uint64_t)options->grid * rdx_divide_up(options->block ? options->block : 256, RDX_LANES);
    return options->grid ? 1U << RDX_MIN(rdx_log2_up(rdx_divide_up(tiles, warps)), 5) : 0;
}

/* `over_bus` says that the operands are in pinned host memory, which is tuned apart. */
static redux_status start(const struct rdx_queue *queue, const struct rdx_problem *problem, struct pass *pass,
                          bool over_bus, struct rdx_trace *trace)
{
    const redux_options *options = &problem->options;
    const struct kernel_kind kind = {&problem->recipe, rdx_layout_of(&problem->recipe, pass->x, pass->y)};
    const struct rdx_module_source source = module_source(&kind);
    const bool serial = problem->n <= RDX_LANES;
    const uint64_t leaves = count_leaves(kind, pass->n);
    if (rdx_variant_forced(options))
        return rdx_variant_start(
            queue, problem,
            (struct rdx_variant_pass){pass->x, pass->y, pass->n, pass->position, pass->result, pass->status},
            &pass->grid, trace);
    pass->grid =
        (struct rdx_grid){.kernel = serial ? "serial" : "tile",
                          .unrollings = serial ? 0 : unrollings(kind),
                          .default_unroll = 128 / (rdx_types[problem->recipe.element].size *
                                                   rdx_maps[problem->recipe.map].arrays),
                          .serial = serial,
                          .units = leaves,
                          .words = problem->recipe.fold->words,
                          .shared_per_warp = serial ? 0 : shared_per_warp(kind),
                          .class_offset = over_bus ? 64 : 0,
                          .repeatable = true,
                          .forced_block = options->block,
                          .forced_unroll = options->unroll,
                          .forced_run = run_for_grid(options, leaves),
                          .arguments = {&pass->x.at, &pass->x.step, &pass->y.at, &pass->y.step, &pass->n,
                                        &pass->position, &pass->result, &pass->status, &pass->empty.scalar[0],
                                        &pass->empty.scalar[1], &pass->empty.given}};
    const redux_status status = rdx_module_get(queue, &source, &pass->grid.module);
    return status != REDUX_OK ? status : rdx_grid_start(queue, &pass->grid, trace);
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
    struct rdx_trace *trace;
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
    struct rdx_trace later;
    if ((*p->status = start(p->queue, p->problem, &pass, p->over_bus, piece == 0 ? p->trace : &later)) !=
        REDUX_OK)
        return;
    rdx_staging_fill(p->staging, piece + 1);
    *p->status = rdx_grid_finish(p->queue, &pass.grid, state);
}

static void combine_pieces(const void *context, void *left, const void *right)
{
    ((const struct pieces *)context)->problem->recipe.fold->combine(left, right);
}

redux_status rdx_cuda_array(const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs,
                            struct rdx_state *state, struct rdx_trace *trace)
{
    struct rdx_queue queue;
    struct rdx_staging staging;
    redux_status status = rdx_queue_open(&queue, problem->options.stream, false, arrays, inputs);
    if (status != REDUX_OK)
        return status;
    if ((status = rdx_staging_open(&staging, &queue, problem, arrays, inputs)) == REDUX_OK) {
        const struct pieces pieces = {&queue, problem, &staging, crosses_bus(arrays, inputs), trace, &status};
        const struct rdx_tree tree = {sizeof *state, reduce_piece, combine_pieces, &pieces};
        rdx_staging_fill(&staging, 0);
        rdx_tree_serial(&tree, 0, rdx_divide_up(problem->n, staging.length), state);
        rdx_staging_close(&staging);
    }
    rdx_queue_close(&queue);
    return status;
}

redux_status rdx_cuda_array_async(const struct rdx_problem *problem, struct rdx_array *arrays,
                                  unsigned inputs, struct rdx_trace *trace)
{
    const struct rdx_array *result = &arrays[inputs], *word = &arrays[inputs + 1];
    const unsigned alignment = rdx_types[rdx_types[problem->recipe.result].part].size;
    struct rdx_queue queue;
    if (result->start % alignment != 0 || word->start % sizeof(uint32_t) != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT,
                        "the result and status of an asynchronous call must be aligned");
    redux_status status = rdx_queue_open(&queue, problem->options.stream, true, arrays, inputs + 2);
    if (status != REDUX_OK)
        return status;
    if ((status = rdx_map_pinned(arrays, inputs + 2)) == REDUX_OK) {
        struct pass pass = {.x = rdx_on_gpu(problem->x, &arrays[0]),
                            .y = rdx_on_gpu(problem->y, &arrays[inputs - 1]),
                            .n = problem->n,
                            .result = result->start + result->shift,
                            .status = word->start + word->shift,
                            .empty = rdx_empty_value(&problem->recipe, problem->options.empty)};
        if ((status = start(&queue, problem, &pass, crosses_bus(arrays, inputs), trace)) == REDUX_OK)
            rdx_grid_detach(&queue, &pass.grid);
    }
    rdx_queue_close(&queue);
    return status;
}
