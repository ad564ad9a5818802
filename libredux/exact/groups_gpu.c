/* Launches of ptx/exact/groups.ptx. The outputs go through in batches, as many at a time as have room for a
 * ledger in a fixed amount of scratch. */
#include "config.h"

#include "array.h"
#include "cuda/module.h"
#include "gpu.h"
#include "groups.h"
#include "run/copy.h"

enum {
    FAULT_BYTES = 256, /* the scratch starts with a word that bad indices set, and one for `survey` */
    LEDGER_BYTES = (32 << 20) - FAULT_BYTES,
    BLOCK = 128,
    BLOCKS_EACH = 16, /* for each multiprocessor */
    LEAST_RUN = 16,
    MENDING_WARPS = 4096 /* with fewer outputs than this, one warp for each would be too slow */
};

/* The parameters that all the kernels share. */
struct call {
    const struct rdx_queue *queue;
    struct rdx_groups groups;
    struct rdx_module *module;
    struct rdx_lease *lease;
    struct rdx_operand x, y;
    CUdeviceptr indices, results, status;
    uint64_t first_output, end_output;
    uint32_t grouping, least_run, mends;
    struct rdx_empty_value empty;
};

static void bind(struct rdx_variables *variables, const void *context)
{
    const struct rdx_exact_kernel *kind = context;
    rdx_exact_bind_recipe(variables, kind->recipe, kind->layout);
    rdx_set(variables, "name=%s.groups", rdx_recipe_name(kind->recipe).text);
    rdx_set(variables, "ledger.space=global");
    rdx_set(variables, "ledger.copies=1");
    rdx_set(variables, "ledger.bytes=%zu", rdx_exact_ledger_bytes(rdx_exact_layout_of(kind->recipe)));
    rdx_set(variables, "ledger.start=%d", FAULT_BYTES);
    rdx_set(variables, "walk_bytes=%zu", sizeof(struct rdx_walk));
}

static const struct rdx_exact_family family = {"exact/groups:module", bind};

redux_status rdx_exact_groups_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    return rdx_exact_text(&family, recipe, layout, text);
}

/* Every kernel copes with any number of threads. */
static redux_status launch(struct call *c, const char *entry, uint64_t useful_threads)
{
    struct rdx_groups *g = &c->groups;
    const uint64_t most = (uint64_t)c->queue->gpu->device.multiprocessors * BLOCKS_EACH;
    void *arguments[] = {
        &c->lease->work, &c->lease->mailbox,  &c->lease->sequence, &c->grouping,   &c->x.at,
        &c->y.at,        &c->results,         &c->status,          &c->indices,    &g->index_count,
        &g->index_bound, &g->index_width,     &c->least_run,       &c->mends,      &g->elements,
        &g->length,      &g->outputs,         &c->first_output,    &c->end_output, &g->element_walk,
        &g->output_walk, &c->empty.scalar[0], &c->empty.scalar[1], &c->empty.given};
    const struct rdx_kernel *kernel;
    const redux_status status = rdx_module_kernel(c->queue, c->module, entry, 0, &kernel);
    if (status != REDUX_OK || useful_threads == 0)
        return status;
    return rdx_launch(c->queue, kernel, RDX_MIN(rdx_divide_up(useful_threads, BLOCK), most), BLOCK, 0,
                      arguments);
}

static redux_status queue_all(struct call *c, size_t ledger_bytes)
{
    const struct rdx_groups *g = &c->groups;
    redux_status status = rdx_queue_zero(c->queue, c->lease->work, FAULT_BYTES);
    status = status ? status : launch(c, "survey", c->mends ? g->outputs : 0);
    status = status ? status : launch(c, "validate", g->index_count);
    if (c->mends && g->outputs >= MENDING_WARPS) {
        c->end_output = g->outputs;
        status = status ? status : launch(c, "mend", MENDING_WARPS * RDX_LANES);
    }
    while (status == REDUX_OK && c->end_output < g->outputs) {
        const uint64_t batch = RDX_MIN(g->outputs - c->end_output, LEDGER_BYTES / ledger_bytes);
        c->first_output = c->end_output;
        c->end_output += batch;
        status = rdx_queue_zero(c->queue, c->lease->work + FAULT_BYTES, batch * ledger_bytes);
        status = status ? status : launch(c, "scatter", rdx_divide_up(g->elements, LEAST_RUN));
        status = status ? status : launch(c, "finish", batch);
    }
    return status ? status : launch(c, "report", 1);
}

redux_status rdx_exact_groups_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                                  struct rdx_record *record)
{
    const struct rdx_groups *g = work->context;
    const struct rdx_problem *problem = g->problem;
    const size_t ledger_bytes = rdx_exact_ledger_bytes(rdx_exact_layout_of(&problem->recipe));
    struct call c = {.queue = queue,
                     .groups = *g,
                     .x = rdx_gpu_operand(problem->x, g->x),
                     .y = rdx_gpu_operand(problem->y, g->y),
                     .indices = rdx_gpu_address(g->indices),
                     .results = rdx_gpu_address(g->results),
                     .status = queue->async && !g->shape ? rdx_gpu_address(g->status) : 0,
                     .grouping = g->grouping,
                     .least_run = LEAST_RUN,
                     .mends = g->shape != NULL,
                     .empty = rdx_empty_value(&problem->recipe, problem->options.empty)};
    const struct rdx_exact_kernel kind = {
        &problem->recipe, RDX_MAX(rdx_layout_of(&problem->recipe, c.x, c.y), RDX_LAYOUT_STRIDED)};
    const size_t bytes =
        FAULT_BYTES +
        RDX_MIN(g->outputs, g->shape ? MENDING_WARPS : LEDGER_BYTES / ledger_bytes) * ledger_bytes;
    uint64_t fault = 0;
    *record = (struct rdx_record){.on_gpu = true, .variant = "ledger", .block = BLOCK, .unroll = 1};
    redux_status status = g->shape ? g->shape->gpu(g->shape, queue, record) : REDUX_OK;
    status = status ? status : rdx_exact_module(queue, &family, &kind, &c.module);
    if (status != REDUX_OK || (status = rdx_lease_acquire(queue, bytes, &c.lease)) != REDUX_OK)
        return status;
    if ((status = queue_all(&c, ledger_bytes)) == REDUX_OK && !queue->async)
        status = rdx_lease_receive(queue, c.lease, 1, &fault);
    rdx_lease_release(queue, c.lease, status == REDUX_OK ? RDX_LEASE_POSTING : RDX_LEASE_QUEUED);
    return status == REDUX_OK && fault ? rdx_groups_bad_indices(g) : status;
}
