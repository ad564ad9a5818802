#include "config.h"

#include "base/status.h"
#include "scan.h"

#include <string.h>

enum { BLOCK = RDX_SPAN / RDX_LANES, ROWS = RDX_TILE / RDX_LANES, MOST_WINDOWS = 4, LINE = 128 };

void rdx_bind_scan(struct rdx_variables *v, const unsigned *word_sizes, unsigned words, unsigned batch,
                   bool segmented)
{
    unsigned bytes = 0;
    for (unsigned w = 0; w < words; bytes += word_sizes[w++])
        rdx_set(v, "word[%u].note=%u", w, 2 * bytes);
    rdx_set(v, "note_size=%u", 2 * bytes);
    rdx_set(v, "windows=%s", bytes <= 8 ? "3 2 1 0" : "0"); /* more would crowd out the rows' registers */
    rdx_set(v, "registers=%u", bytes <= 4 ? 64 : bytes <= 8 ? 128 : 255);
    rdx_set(v, "start_size=%u", 8 * words);
    rdx_set(v, "chain=%u", RDX_MIN(batch, 16));
    rdx_set(v, "segmented=%d", segmented);
    rdx_set(v, "batch=%u", batch);
    rdx_set(v, "rotates=%d", batch < ROWS);
    for (unsigned row = 0; row < ROWS; row++)
        rdx_set(v, "row[%u].next=%u", row, (row + batch) % ROWS);
}

struct launch {
    const struct rdx_queue *queue;
    struct rdx_gpu_scan *scan;
};

/* The lease's zeros hold the tickets of ptx/grid.ptx, and then the board. */
static redux_status launch(void *context, struct rdx_params *params, bool trial)
{
    const struct rdx_queue *queue = ((struct launch *)context)->queue;
    struct rdx_gpu_scan *scan = ((struct launch *)context)->scan;
    const uint64_t spans = RDX_MAX(rdx_divide_up(scan->n, RDX_SPAN), 1),
                   tree = rdx_round_up(spans / 16 + LINE, LINE),
                   zeros = tree + LINE + spans * scan->words * 16;
    const struct rdx_kernel *kernel;
    (void)trial;
    redux_status status = rdx_module_kernel(queue, scan->module, "scan", 0, &kernel);
    if (status != REDUX_OK ||
        (status = rdx_lease_acquire(queue, RDX_MAX(scan->work_bytes, zeros * RDX_WORK_PER_TICKET_BYTE),
                                    &scan->lease)) != REDUX_OK)
        return status;
    struct rdx_lease *lease = scan->lease;
    CUdeviceptr board = lease->tickets + tree;
    void *arguments[9 + RDX_SCAN_OWN_ARGUMENTS] = {&scan->n,
                                                   &board,
                                                   &lease->work,
                                                   &lease->tickets,
                                                   &lease->mailbox,
                                                   &params->value[RDX_UNROLL],
                                                   &params->value[RDX_RUN],
                                                   &lease->sequence,
                                                   scan->start};
    memcpy(arguments + 9, scan->arguments, sizeof scan->arguments);
    if (!scan->prepare || (status = scan->prepare(queue, scan)) == REDUX_OK)
        status = (scan->early ? rdx_launch_early : rdx_launch)(queue, kernel, spans, BLOCK, 0, arguments);
    if (status != REDUX_OK) {
        rdx_lease_release(queue, lease, RDX_LEASE_QUEUED);
        scan->lease = NULL;
    }
    return status;
}

/* The order fixes the block. What is left to tune is how many windows it looks back through, and for how many
 * nanoseconds it pauses before it looks again. */
redux_status rdx_scan_on_gpu(const struct rdx_queue *queue, struct rdx_gpu_scan *scan,
                             struct rdx_record *record)
{
    static const struct rdx_space space = {.values = {[RDX_VARIANT] = {1},
                                                      [RDX_UNROLL] = {1, 2, MOST_WINDOWS},
                                                      [RDX_BLOCK] = {BLOCK},
                                                      [RDX_RUN] = {1, 200, 800}},
                                           .variant_names = {"scan"}};
    struct launch context = {queue, scan};
    const struct rdx_tunable tunable = {
        .module = scan->module,
        .size_class = rdx_log2_up(rdx_divide_up(scan->n, RDX_SPAN)),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = 1, [RDX_UNROLL] = MOST_WINDOWS, [RDX_BLOCK] = BLOCK, [RDX_RUN] = 200}},
        .forced = {{[RDX_UNROLL] = scan->forced_unroll}},
        .is_untypical = scan->is_untypical,
        .launch = launch,
        .context = &context};
    return rdx_tuned_launch(queue, &tunable, record);
}
