/* Three launches: clear a table in scratch, fill it, and turn it into results unless a key was bad. A
 * histogram of few bins does all that in one. */
#include "config.h"

#include "cuda/tuner.h"
#include "gpu.h"
#include "run/copy.h"

#include <inttypes.h>

enum {
    SHARED_BYTES = 48 << 10, /* what every GPU gives a block unasked */
    TAG_SIZE = 4,
    COUNTER_SIZE = 4,
    VECTOR_SIZE = 16,
    FAULT_BYTES = 256, /* before the table: room for the histogram's ticket, then the fault word */
    MOST_SHARDS = 32,
    SHARDED_SLOTS = 1 << 19, /* more than a GPU has threads */
    TABLE_BLOCK = 256,
    TABLE_BLOCKS_PER_MULTIPROCESSOR = 8
};

/* One call, and the parameters of ptx/keys/. */
struct call {
    const struct rdx_queue *queue;
    const struct rdx_keyed *keyed;
    struct rdx_module *module;
    struct rdx_lease *lease;
    bool counters; /* the kernel is `histogram` */
    CUdeviceptr fault, table, keys, results, status;
    struct rdx_operand x, y;
    uint64_t n;
    struct rdx_empty_value empty;
    uint32_t bins, limit, shards;
    uint32_t lines, copies, tagged; /* the shape of a block's table */
    unsigned shared_bytes;
};

/* A block's table has a line for every bin if they fit, with a copy for each lane if those do too. */
static void shape_shared_table(struct call *c)
{
    const struct rdx_binning *binning = &c->keyed->binning;
    c->counters = !binning->has_values && c->bins < SHARED_BYTES / COUNTER_SIZE;
    unsigned size = c->counters ? COUNTER_SIZE : rdx_keys_slot_size(binning);
    c->lines = c->counters ? c->limit + 1 : RDX_MAX(c->limit, 1);
    c->tagged = c->lines > SHARED_BYTES / size;
    if (c->tagged) {
        size += TAG_SIZE;
        c->lines = rdx_power_of_two_within(SHARED_BYTES / size);
    }
    c->copies = RDX_MIN(rdx_power_of_two_within(SHARED_BYTES / size / c->lines), RDX_LANES);
    c->shared_bytes = c->lines * c->copies * size;
}

static uint32_t shards_for(const struct call *c)
{
    const uint64_t wanted = RDX_MIN(c->n / 4, SHARDED_SLOTS) / RDX_MAX(c->bins, 1);
    return rdx_keys_locked(&c->keyed->binning) && wanted > 1
               ? rdx_power_of_two_within(RDX_MIN(wanted, MOST_SHARDS))
               : 1;
}

static redux_status launch_over_bins(const struct call *c, const char *entry, uint64_t bins, void **arguments)
{
    const struct rdx_kernel *kernel;
    const uint64_t most = (uint64_t)c->queue->gpu->device.multiprocessors * TABLE_BLOCKS_PER_MULTIPROCESSOR;
    const uint64_t blocks = RDX_MAX(RDX_MIN(rdx_divide_up(bins, TABLE_BLOCK), most), 1);
    const redux_status status = rdx_module_kernel(c->queue, c->module, entry, 0, &kernel);
    return status != REDUX_OK ? status : rdx_launch(c->queue, kernel, blocks, TABLE_BLOCK, 0, arguments);
}

/* No block takes 2^32 keys, which would overflow its counters. */
static uint64_t blocks_for(const struct call *c, const struct rdx_params *params)
{
    const unsigned per_thread = RDX_KEY_ROWS * (c->counters ? VECTOR_SIZE / c->keyed->binning.key_size : 1);
    const uint64_t useful = rdx_divide_up(c->n, (uint64_t)params->value[RDX_BLOCK] * per_thread);
    const uint64_t resident = (uint64_t)c->queue->gpu->device.multiprocessors * params->value[RDX_RUN];
    const unsigned forced = c->keyed->problem.options.grid;
    return RDX_MAX(RDX_MIN(useful, forced ? forced : resident), (c->n >> 31) + 1);
}

static redux_status launch_over_keys(const struct call *c, const char *entry, struct rdx_params *params,
                                     void **arguments)
{
    const struct rdx_kernel *kernel;
    const redux_status status = rdx_module_kernel(c->queue, c->module, entry, 0, &kernel);
    return status != REDUX_OK ? status
                              : rdx_launch(c->queue, kernel, blocks_for(c, params), params->value[RDX_BLOCK],
                                           c->shared_bytes, arguments);
}

static redux_status launch_histogram(void *context, struct rdx_params *params, bool trial)
{
    struct call *c = context;
    CUdeviceptr mailbox = trial ? 0 : c->lease->mailbox;
    void *arguments[] = {&c->fault,
                         &c->table,
                         &c->bins,
                         &c->keys,
                         &c->n,
                         &c->limit,
                         &c->copies,
                         &c->lines,
                         &c->results,
                         &c->status,
                         &c->lease->tickets,
                         &mailbox,
                         &c->lease->sequence,
                         &c->empty.scalar[0],
                         &c->empty.scalar[1],
                         &c->empty.given};
    return launch_over_keys(c, "histogram", params, arguments);
}

static redux_status launch_scatter(void *context, struct rdx_params *params, bool trial)
{
    struct call *c = context;
    void *clearing[] = {&c->fault, &c->table, &c->bins, &c->shards};
    void *filling[] = {&c->fault, &c->table,  &c->bins,   &c->keys, &c->n,      &c->limit, &c->copies,
                       &c->lines, &c->tagged, &c->shards, &c->x.at, &c->x.step, &c->y.at,  &c->y.step};
    void *finishing[] = {&c->fault,
                         &c->table,
                         &c->bins,
                         &c->shards,
                         &c->keys,
                         &c->n,
                         &c->limit,
                         &c->x.at,
                         &c->x.step,
                         &c->y.at,
                         &c->y.step,
                         &c->results,
                         &c->status,
                         &c->lease->tickets,
                         &c->lease->mailbox,
                         &c->lease->sequence,
                         &c->empty.scalar[0],
                         &c->empty.scalar[1],
                         &c->empty.given};
    redux_status status = launch_over_bins(c, "clear", (uint64_t)c->bins * c->shards, clearing);
    if (status != REDUX_OK || (status = launch_over_keys(c, "scatter", params, filling)) != REDUX_OK || trial)
        return status;
    return launch_over_bins(c, "finish", c->bins, finishing);
}

/* RDX_RUN is blocks for each multiprocessor. Size classes go by powers of four, of both keys and bins. */
static redux_status launch_tuned(struct call *c, struct rdx_record *record)
{
    const redux_options *options = &c->keyed->problem.options;
    const struct rdx_space space = {.values = {[RDX_VARIANT] = {1},
                                               [RDX_UNROLL] = {RDX_KEY_ROWS},
                                               [RDX_BLOCK] = {128, 256, 512, 1024},
                                               [RDX_RUN] = {1, 2, 3, 4, 8}},
                                    .variant_names = {c->counters ? "histogram" : "scatter"}};
    const struct rdx_tunable tunable = {
        .module = c->module,
        .size_class = 16 * (rdx_log2_up(c->bins) / 2) + RDX_MIN(rdx_log2_up(c->n / RDX_TILE) / 2, 15),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = 1, [RDX_UNROLL] = RDX_KEY_ROWS, [RDX_BLOCK] = 1024, [RDX_RUN] = 2}},
        .forced = {{[RDX_BLOCK] = options->block, [RDX_RUN] = options->grid != 0}},
        .repeatable = true,
        .launch = c->counters ? launch_histogram : launch_scatter,
        .context = c};
    return rdx_tuned_launch(c->queue, &tunable, record);
}

static redux_status run(struct call *c, struct rdx_record *record)
{
    uint64_t verdict = REDUX_OK;
    c->fault = (c->counters ? c->lease->tickets : c->lease->work) + FAULT_BYTES / 2;
    c->table = c->fault + FAULT_BYTES / 2;
    redux_status status = launch_tuned(c, record);
    if (status == REDUX_OK && !c->queue->async)
        status = rdx_lease_receive(c->queue, c->lease, 1, &verdict);
    rdx_lease_release(c->queue, c->lease, status == REDUX_OK ? RDX_LEASE_POSTING : RDX_LEASE_QUEUED);
    if (status == REDUX_OK && verdict != REDUX_OK)
        return rdx_fail(REDUX_ERROR_DATA, "a key is out of range for %" PRIu32 " bins", c->bins);
    return status;
}

static CUdeviceptr address_of(const struct rdx_array *array)
{
    return array->start + array->shift;
}

redux_status rdx_keys_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                          struct rdx_record *record)
{
    const struct rdx_keyed *keyed = work->context;
    const struct rdx_array *arrays = work->arrays;
    struct call call = {.queue = queue,
                        .keyed = keyed,
                        .keys = address_of(&arrays[RDX_KEYED_KEYS]),
                        .results = address_of(&arrays[RDX_KEYED_RESULTS]),
                        .status = address_of(&arrays[RDX_KEYED_STATUS]),
                        .x = rdx_gpu_operand(keyed->problem.x, &arrays[RDX_KEYED_X]),
                        .y = rdx_gpu_operand(keyed->problem.y, &arrays[RDX_KEYED_Y]),
                        .n = keyed->problem.n,
                        .empty = rdx_empty_value(&keyed->problem.recipe, keyed->problem.options.empty),
                        .bins = keyed->bins,
                        .limit = keyed->limit};
    const struct rdx_keys_kernels kernels = {&keyed->binning,
                                             rdx_layout_of(&keyed->problem.recipe, call.x, call.y)};
    const struct rdx_module_source source = rdx_keys_module(&kernels);
    shape_shared_table(&call);
    call.shards = shards_for(&call);
    /* The histogram kernel keeps its table in the lease's tickets, which are always zeros. */
    const size_t bytes =
        (FAULT_BYTES + (size_t)call.bins * call.shards * rdx_keys_slot_size(&keyed->binning)) *
        (call.counters ? RDX_WORK_PER_TICKET_BYTE : 1);
    redux_status status = rdx_module_get(queue, &source, &call.module);
    if (status != REDUX_OK || (status = rdx_lease_acquire(queue, bytes, &call.lease)) != REDUX_OK)
        return status;
    return run(&call, record);
}
