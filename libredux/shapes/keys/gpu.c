/* Three steps: clear a table in scratch, fill it, and turn it into results unless a key was bad. A histogram
 * of few bins does all that in one launch. */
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
    FAULT_BYTES = 256, /* before the table: room for the histogram's ticket, then the fault words */
    PRODUCT_BLOCK = 256,
    PRODUCT_WARPS_PER_MULTIPROCESSOR = 32,
    RAN_OUT = 1 /* the high half of a verdict, if the sums need more ledgers */
};

/* One call, and the parameters of ptx/keys/. */
struct call {
    const struct rdx_queue *queue;
    const struct rdx_keyed *keyed;
    struct rdx_module *module;
    struct rdx_lease *lease;
    bool counters; /* the kernel is `histogram` */
    CUdeviceptr fault, table, keys, results, status, mailbox;
    struct rdx_operand x, y;
    uint64_t n, slice_length;
    struct rdx_empty_value empty;
    uint32_t bins, limit, slices, ranges;
    uint32_t first_bin, again;      /* of a batch of the sums, which has `bins` */
    uint32_t lines, copies, tagged; /* the shape of a block's table */
    unsigned shared_bytes;
    struct rdx_gpu_columns columns;
    struct rdx_params params; /* as last launched */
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

static void plan_columns(struct call *c, bool unfailing)
{
    c->columns.count = rdx_keys_columns(&c->keyed->binning, c->columns.kind);
    c->columns.shared_room = RDX_MOST_SHARED - sizeof(struct rdx_gpu_column[RDX_KEY_COLUMNS]);
    c->columns.unfailing = unfailing;
    for (unsigned i = 0; i < c->columns.count; i++)
        c->columns.bins[i] = c->bins;
    rdx_gpu_columns_plan(&c->columns);
    c->shared_bytes = c->columns.shared_bytes;
}

/* Each warp goes through a whole slice, so there are only as many ranges as keep the GPU busy. */
static void plan_product(struct call *c)
{
    const uint64_t warps = (uint64_t)c->queue->gpu->device.multiprocessors * PRODUCT_WARPS_PER_MULTIPROCESSOR;
    c->slices = rdx_product_slices(c->keyed);
    c->slice_length = rdx_slice_length(c->n, c->slices);
    c->ranges = rdx_power_of_two_within(RDX_MAX(RDX_MIN(warps / c->slices, c->limit), 1));
}

/* No block takes 2^31 keys, which would overflow its counters. */
static uint64_t blocks_for(const struct call *c, const struct rdx_params *params)
{
    const unsigned per_thread =
        rdx_key_rows(&c->keyed->binning) * (c->counters ? VECTOR_SIZE / c->keyed->binning.key_size : 1);
    const uint64_t useful = rdx_divide_up(c->n, (uint64_t)params->value[RDX_BLOCK] * per_thread);
    const uint64_t resident = (uint64_t)c->queue->gpu->device.multiprocessors * params->value[RDX_RUN];
    const unsigned forced = c->keyed->problem.options.grid;
    return RDX_MAX(RDX_MIN(useful, forced ? forced : resident), (c->n >> 30) + 1);
}

static redux_status launch(const struct call *c, const char *entry, uint64_t blocks, unsigned block,
                           unsigned shared_bytes, void **arguments)
{
    const struct rdx_kernel *kernel;
    redux_status status = rdx_module_kernel(c->queue, c->module, entry, 0, &kernel);
    if (status == REDUX_OK && c->columns.count > 0)
        status = rdx_allow_shared(kernel, c->columns.shared_room);
    return status != REDUX_OK ? status : rdx_launch(c->queue, kernel, blocks, block, shared_bytes, arguments);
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
    return launch(c, "histogram", blocks_for(c, params), params->value[RDX_BLOCK], c->shared_bytes,
                  arguments);
}

static redux_status launch_over_keys(struct call *c, const char *entry, uint64_t blocks, unsigned block,
                                     unsigned shared_bytes)
{
    void *arguments[] = {&c->fault,        &c->table,  &c->bins,          &c->keys,   &c->n,
                         &c->limit,        &c->copies, &c->lines,         &c->tagged, &c->slices,
                         &c->slice_length, &c->x.at,   &c->x.step,        &c->y.at,   &c->y.step,
                         &c->first_bin,    &c->again,  c->columns.column, &c->ranges};
    return launch(c, entry, blocks, block, shared_bytes, arguments);
}

/* A batch keeps the fault words of the first attempt. */
static redux_status clear(struct call *c)
{
    void *arguments[] = {&c->fault, &c->table, &c->bins, &c->slices};
    if (c->columns.count == 0)
        return rdx_launch_over(c->queue, c->module, "clear", (uint64_t)c->bins * c->slices, arguments);
    const CUdeviceptr from = c->again ? c->table : c->fault;
    return rdx_queue_zero(c->queue, from, c->table + c->columns.zeroed_bytes - from);
}

static redux_status finish(struct call *c)
{
    void *arguments[] = {&c->fault,           &c->table,           &c->bins,          &c->slices,
                         &c->first_bin,       &c->again,           c->columns.column, &c->results,
                         &c->status,          &c->lease->tickets,  &c->mailbox,       &c->lease->sequence,
                         &c->empty.scalar[0], &c->empty.scalar[1], &c->empty.given};
    return rdx_launch_over(c->queue, c->module, "finish", c->bins, arguments);
}

static redux_status launch_scatter(void *context, struct rdx_params *params, bool trial)
{
    struct call *c = context;
    const uint64_t blocks = blocks_for(c, params);
    const unsigned block = params->value[RDX_BLOCK];
    c->params = *params;
    redux_status status = clear(c);
    status = status ? status : launch_over_keys(c, "scatter", blocks, block, c->shared_bytes);
    if (status == REDUX_OK && rdx_gives_position(&c->keyed->binning.recipe))
        status = launch_over_keys(c, "locate", blocks, block, 0);
    return status != REDUX_OK || trial ? status : finish(c);
}

static redux_status launch_product(struct call *c, struct rdx_record *record)
{
    const uint64_t blocks = rdx_divide_up((uint64_t)c->slices * c->ranges * RDX_LANES, PRODUCT_BLOCK);
    *record = (struct rdx_record){.on_gpu = true,
                                  .variant = "multiply",
                                  .block = PRODUCT_BLOCK,
                                  .unroll = rdx_key_rows(&c->keyed->binning)};
    redux_status status = clear(c);
    status = status ? status : launch_over_keys(c, "multiply", blocks, PRODUCT_BLOCK, 0);
    return status ? status : finish(c);
}

/* Sums that have run out of ledgers are made again in the same scratch, as many at a time as can all have
 * one. */
static redux_status launch_batches(struct call *c)
{
    const size_t room = c->columns.bytes;
    do {
        c->bins -= c->bins / 8;
        plan_columns(c, true);
    } while (c->columns.bytes > room);
    rdx_gpu_columns_place(&c->columns, c->table, c->fault + sizeof(uint32_t));
    c->again = true;
    c->status = c->mailbox = 0;
    redux_status status = REDUX_OK;
    for (; c->first_bin < c->keyed->bins && status == REDUX_OK; c->first_bin += c->bins) {
        c->bins = RDX_MIN(c->bins, c->keyed->bins - c->first_bin);
        status = launch_scatter(c, &c->params, false);
    }
    return status;
}

/* RDX_RUN is blocks for each multiprocessor. Size classes go by powers of four, of both keys and bins. */
static redux_status launch_tuned(struct call *c, struct rdx_record *record)
{
    const redux_options *options = &c->keyed->problem.options;
    const struct rdx_space space = {.values = {[RDX_VARIANT] = {1},
                                               [RDX_UNROLL] = {rdx_key_rows(&c->keyed->binning)},
                                               [RDX_BLOCK] = {128, 256, 512, 1024},
                                               [RDX_RUN] = {1, 2, 3, 4, 8}},
                                    .variant_names = {c->counters ? "histogram" : "scatter"}};
    const struct rdx_tunable tunable = {
        .module = c->module,
        .size_class = 16 * (rdx_log2_up(c->bins) / 2) + RDX_MIN(rdx_log2_up(c->n / RDX_TILE) / 2, 15),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = 1,
                      [RDX_UNROLL] = rdx_key_rows(&c->keyed->binning),
                      [RDX_BLOCK] = 1024,
                      [RDX_RUN] = 2}},
        .forced = {{[RDX_BLOCK] = options->block, [RDX_RUN] = options->grid != 0}},
        .repeatable = true,
        .launch = c->counters ? launch_histogram : launch_scatter,
        .context = c};
    return rdx_tuned_launch(c->queue, &tunable, record);
}

/* A queued call cannot wait to learn whether it needs the batches, so it has them whenever it might. */
static redux_status run(struct call *c, struct rdx_record *record)
{
    const bool async = c->queue->async, posts = !async || !c->columns.may_fill;
    uint32_t verdict[2] = {REDUX_OK, !posts ? RAN_OUT : 0};
    c->fault = (c->counters ? c->lease->tickets : c->lease->work) + FAULT_BYTES / 2;
    c->table = c->fault + FAULT_BYTES / 2;
    c->mailbox = posts ? c->lease->mailbox : 0;
    rdx_gpu_columns_place(&c->columns, c->table, c->fault + sizeof(uint32_t));
    redux_status status =
        rdx_is_float_product(&c->keyed->binning.recipe) ? launch_product(c, record) : launch_tuned(c, record);
    if (status == REDUX_OK && !async)
        status = rdx_lease_receive(c->queue, c->lease, 1, verdict);
    const bool again = status == REDUX_OK && *verdict == REDUX_OK && verdict[1] == RAN_OUT;
    if (again && (status = launch_batches(c)) == REDUX_OK && !async)
        status = rdx_queue_wait(c->queue);
    rdx_lease_release(c->queue, c->lease, status == REDUX_OK && posts ? RDX_LEASE_POSTING : RDX_LEASE_QUEUED);
    if (status == REDUX_OK && *verdict != REDUX_OK)
        return rdx_fail(REDUX_ERROR_DATA, "a key is out of range for %" PRIu32 " bins", c->keyed->bins);
    return status;
}

redux_status rdx_keys_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                          struct rdx_record *record)
{
    const struct rdx_keyed *keyed = work->context;
    const struct rdx_array *arrays = work->arrays;
    struct call call = {.queue = queue,
                        .keyed = keyed,
                        .keys = rdx_gpu_address(&arrays[RDX_KEYED_KEYS]),
                        .results = rdx_gpu_address(&arrays[RDX_KEYED_RESULTS]),
                        .status = rdx_gpu_address(&arrays[RDX_KEYED_STATUS]),
                        .x = rdx_gpu_operand(keyed->problem.x, &arrays[RDX_KEYED_X]),
                        .y = rdx_gpu_operand(keyed->problem.y, &arrays[RDX_KEYED_Y]),
                        .n = keyed->problem.n,
                        .empty = rdx_empty_value(&keyed->problem.recipe, keyed->problem.options.empty),
                        .bins = keyed->bins,
                        .limit = keyed->limit,
                        .slices = 1};
    const struct rdx_keys_kernels kernels = {&keyed->binning,
                                             rdx_layout_of(&keyed->problem.recipe, call.x, call.y)};
    const struct rdx_module_source source = rdx_keys_module(&kernels);
    if (keyed->binning.totals)
        plan_columns(&call, false);
    else if (rdx_is_float_product(&keyed->binning.recipe))
        plan_product(&call);
    else
        shape_shared_table(&call);
    const size_t table = keyed->binning.totals
                             ? call.columns.bytes
                             : (size_t)call.bins * call.slices * rdx_keys_slot_size(&keyed->binning);
    /* The histogram kernel keeps its table in the lease's tickets, which are always zeros. */
    const size_t bytes = (FAULT_BYTES + table) * (call.counters ? RDX_WORK_PER_TICKET_BYTE : 1);
    redux_status status = rdx_module_get(queue, &source, &call.module);
    if (status != REDUX_OK || (status = rdx_lease_acquire(queue, bytes, &call.lease)) != REDUX_OK)
        return status;
    return run(&call, record);
}
