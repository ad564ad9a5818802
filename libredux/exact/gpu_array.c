/* Launches of ptx/exact/array.ptx. */
#include "config.h"

#include "array.h"
#include "base/env.h"
#include "cuda/grid.h"
#include "cuda/tuner.h"
#include "gpu.h"
#include "run/copy.h"
#include "run/staging.h"

#include <string.h>

enum {
    USUAL_BLOCK = 256,
    USUAL_BLOCKS_EACH = 16, /* for each multiprocessor */
    MAX_BLOCKS = 1 << 24,   /* which keeps the running totals within 64 bits */
    OVER_BUS_CLASSES = 64
};

/* One launch, and the kernel's parameters. */
struct pass {
    const struct rdx_queue *queue;
    const struct rdx_problem *problem;
    struct rdx_operand x, y;
    uint64_t n;
    CUdeviceptr result, status;
    struct rdx_module *module;
    struct rdx_lease *lease; /* of the real launch */
};

/* The module has this unrolling and half of it: 128 bytes in flight for each thread, and never more addends
 * than a bin can take. */
static unsigned deepest_unrolling(struct rdx_exact_kernel kind)
{
    const struct rdx_recipe *r = kind.recipe;
    if (kind.layout == RDX_LAYOUT_UNALIGNED || rdx_takes_modulus(r))
        return 4;
    return 128 / (RDX_MAX(rdx_types[r->element].size, 4) * rdx_maps[r->map].arrays);
}

static void bind(struct rdx_variables *variables, const void *context)
{
    const struct rdx_exact_kernel *kind = context;
    const unsigned deepest = deepest_unrolling(*kind);
    const bool many_bins = rdx_exact_layout_of(kind->recipe).format > RDX_EXACT_DOUBLE;
    const unsigned registers = 64 + 32 * (many_bins + rdx_parts(kind->recipe->term) - 1);
    rdx_exact_bind_recipe(variables, kind->recipe, kind->layout);
    rdx_set(variables, "name=%s", rdx_recipe_name(kind->recipe).text);
    rdx_set(variables, "unrollings=%u %u", deepest / 2, deepest);
    rdx_set(variables, "unroll[%u].registers=%u", deepest / 2, registers);
    rdx_set(variables, "unroll[%u].registers=%u", deepest, registers + 16);
}

static const struct rdx_exact_family family = {"exact/array:module", bind};

redux_status rdx_exact_array_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    return rdx_exact_text(&family, recipe, layout, text);
}

/* The tuner's last axis is the number of blocks for each multiprocessor. */
static uint64_t blocks_for(const struct pass *pass, const struct rdx_params *params)
{
    const unsigned forced = pass->problem->options.grid;
    const uint64_t useful =
        rdx_divide_up(pass->n, (uint64_t)params->value[RDX_BLOCK] * params->value[RDX_UNROLL]);
    const uint64_t wanted = (uint64_t)pass->queue->gpu->device.multiprocessors * params->value[RDX_RUN];
    return RDX_MIN(useful, forced ? RDX_MIN(forced, MAX_BLOCKS) : wanted);
}

static redux_status launch(void *context, struct rdx_params *params, bool trial)
{
    struct pass *pass = context;
    const struct rdx_queue *queue = pass->queue;
    const size_t bytes = rdx_exact_lease_bytes(rdx_exact_layout_of(&pass->problem->recipe));
    const struct rdx_kernel *kernel;
    struct rdx_lease *lease;
    redux_status status = rdx_module_kernel(queue, pass->module, "tile", params->value[RDX_UNROLL], &kernel);
    if (status != REDUX_OK || (status = rdx_lease_acquire(queue, bytes, &lease)) != REDUX_OK)
        return status;
    params->value[RDX_BLOCK] = RDX_MIN(params->value[RDX_BLOCK], kernel->max_block);
    CUdeviceptr result = trial ? 0 : pass->result;
    void *arguments[] = {&lease->work, &lease->tickets, &lease->mailbox, &lease->sequence,
                         &pass->x.at,  &pass->x.step,   &pass->y.at,     &pass->y.step,
                         &pass->n,     &result,         &pass->status};
    status = rdx_launch(queue, kernel, blocks_for(pass, params), params->value[RDX_BLOCK], 0, arguments);
    if (status != REDUX_OK || trial)
        rdx_lease_release(queue, lease, status == REDUX_OK ? RDX_LEASE_POSTING : RDX_LEASE_QUEUED);
    else
        pass->lease = lease;
    return status;
}

/* Operands in host memory are tuned separately. */
static redux_status start(struct pass *pass, const struct rdx_array *arrays, unsigned inputs,
                          struct rdx_record *record)
{
    const struct rdx_recipe *recipe = &pass->problem->recipe;
    const redux_options *options = &pass->problem->options;
    const struct rdx_exact_kernel kind = {recipe, rdx_layout_of(recipe, pass->x, pass->y)};
    const bool over_bus = RDX_MIN(arrays[0].memory, arrays[inputs - 1].memory) <= RDX_MEMORY_PINNED;
    const unsigned deepest = deepest_unrolling(kind);
    /* It is a mistake only if the call itself has asked for both. */
    if (options->variant && options->variant != rdx_env()->variant && !rdx_env()->exact &&
        strcmp(options->variant, "tile") != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "exact sums have no variant '%s'", options->variant);
    const redux_status status = rdx_exact_module(pass->queue, &family, &kind, &pass->module);
    const struct rdx_space space = {.values = {[RDX_VARIANT] = {1},
                                               [RDX_UNROLL] = {deepest / 2, deepest},
                                               [RDX_BLOCK] = {32, 64, 128, 256, 512, 1024},
                                               [RDX_RUN] = {1, 2, 4, 8, 16, 32, 64}},
                                    .variant_names = {"tile"}};
    const struct rdx_tunable tunable = {
        .module = pass->module,
        .size_class = (over_bus ? OVER_BUS_CLASSES : 0) + rdx_log2_up(rdx_divide_up(pass->n, RDX_TILE)),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = 1,
                      [RDX_UNROLL] = deepest,
                      [RDX_BLOCK] = USUAL_BLOCK,
                      [RDX_RUN] = USUAL_BLOCKS_EACH}},
        .forced =
            {{[RDX_UNROLL] = options->unroll, [RDX_BLOCK] = options->block, [RDX_RUN] = !!options->grid}},
        .repeatable = true,
        .launch = launch,
        .context = pass};
    return status != REDUX_OK ? status : rdx_tuned_launch(pass->queue, &tunable, record);
}

static redux_status add_pieces(const struct rdx_staging *staging, const struct rdx_array *arrays,
                               unsigned inputs, struct rdx_exact_total *total, struct rdx_record *record)
{
    const struct rdx_exact_layout layout = rdx_exact_layout_of(&staging->problem->recipe);
    struct pass pass = {.queue = staging->queue, .problem = staging->problem};
    struct rdx_record later;
    redux_status status = REDUX_OK;
    rdx_staging_fill(staging, 0);
    for (uint64_t piece = 0;
         status == REDUX_OK && (pass.n = rdx_staging_piece(staging, piece, &pass.x, &pass.y)) > 0; piece++) {
        if ((status = start(&pass, arrays, inputs, piece == 0 ? record : &later)) != REDUX_OK)
            break;
        rdx_staging_fill(staging, piece + 1);
        status = rdx_exact_receive(pass.queue, pass.lease, layout, total->part, &total->terms);
    }
    return status;
}

redux_status rdx_exact_array_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                                 struct rdx_record *record)
{
    struct rdx_exact_total *total = work->context;
    struct rdx_staging staging;
    redux_status status = rdx_staging_open(&staging, queue, work->problem, work->arrays, work->count);
    if (status != REDUX_OK)
        return status;
    memset(total, 0, sizeof *total);
    status = add_pieces(&staging, work->arrays, work->count, total, record);
    rdx_staging_close(&staging);
    return status;
}

redux_status rdx_exact_array_gpu_async(const struct rdx_work *work, const struct rdx_queue *queue,
                                       struct rdx_record *record)
{
    const struct rdx_problem *problem = work->problem;
    const unsigned inputs = work->count - 2;
    const struct rdx_array *arrays = work->arrays, *result = &arrays[inputs], *word = &arrays[inputs + 1];
    struct pass pass = {.queue = queue,
                        .problem = problem,
                        .x = rdx_gpu_operand(problem->x, &arrays[0]),
                        .y = rdx_gpu_operand(problem->y, &arrays[inputs - 1]),
                        .n = problem->n,
                        .result = rdx_gpu_address(result),
                        .status = rdx_gpu_address(word)};
    const redux_status status = start(&pass, arrays, inputs, record);
    if (status == REDUX_OK)
        rdx_lease_release(queue, pass.lease, RDX_LEASE_POSTING);
    return status;
}
