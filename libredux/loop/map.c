/* Launches of ptx/loop-map.ptx. */
#include "config.h"

#include "base/env.h"
#include "cuda/lease.h"
#include "cuda/thin.h"
#include "frames.h"
#include "guess.h"

enum {
    BY_THREAD = 1,
    BY_GROUP,
    USUAL_BLOCK = 256,
    BUSY_THREADS = 1 << 17,
    STACKED_ROWS = 64,
    STACK_BITS = 3,
    STOP_SLOT = 1
};

struct launch {
    const struct rdx_queue *queue;
    struct rdx_run *run;
    struct rdx_module *module;
    void *captures;
    CUdeviceptr mailbox;
    uint32_t sequence;
};

static bool is_heavy(const struct rdx_run *run)
{
    return run->loop->redux_form == REDUX_FORM_HEAVY;
}

static bool goes_across(const struct rdx_run *run)
{
    return run->loop->redux_traits & REDUX_GOES_ACROSS && run->call->redux_rows >= RDX_LANES &&
           run->call->redux_length >= RDX_LANES;
}

static const char *entry_for(const struct rdx_run *run, unsigned variant)
{
    return !is_heavy(run) ? "terms" : variant == BY_GROUP ? "groups" : "rows";
}

static redux_status launch(void *context, struct rdx_params *params, bool trial)
{
    struct launch *l = context;
    const struct rdx_kernel *kernel;
    unsigned *const block = &params->value[RDX_BLOCK], *const run = &params->value[RDX_RUN];
    const redux_status status =
        rdx_module_kernel(l->queue, l->module, entry_for(l->run, params->value[RDX_VARIANT]), 0, &kernel);
    (void)trial;
    if (status != REDUX_OK)
        return status;
    *block = RDX_MIN(*block, kernel->max_block);
    uint64_t rows = l->run->call->redux_rows, length = l->run->call->redux_length,
             lanes = params->value[RDX_VARIANT] == BY_GROUP ? rdx_group_size(l->run->loop)
                     : is_heavy(l->run)                     ? 1U << rdx_thinning(params->value[RDX_VARIANT])
                                                            : RDX_MIN(length, RDX_LANES),
             pieces = rdx_divide_up(length, (uint64_t)RDX_LANES * *run);
    unsigned stack = rows >= STACKED_ROWS && length > RDX_LANES ? STACK_BITS : 0;
    if (goes_across(l->run)) { /* then each thread is a piece of its own */
        lanes = 1;
        pieces *= RDX_LANES;
        stack = rdx_log2_up(RDX_LANES);
    }
    void *arguments[] = {&l->mailbox, &l->sequence, run,     &lanes,     &pieces,
                         &stack,      &rows,        &length, l->captures};
    return rdx_launch_early(l->queue, kernel,
                            rdx_divide_up(rdx_round_up(rows, 1U << stack) * pieces * lanes, *block), *block,
                            0, arguments);
}

static unsigned unroll_of(const struct rdx_run *run)
{
    for (unsigned i = 0; i < RDX_UNROLLINGS; i++)
        if (run->loop->redux_gpu->redux_lane[i])
            return (unsigned)RDX_LEAST_UNROLL << i;
    return 1;
}

/* A small loop is spread thinly, so as to reach every multiprocessor. */
static redux_status tune_and_launch(struct launch *l)
{
    struct rdx_run *run = l->run;
    const uint64_t terms = run->call->redux_rows * run->call->redux_length;
    const unsigned unroll = unroll_of(run);
    struct rdx_space space = {.values = {[RDX_VARIANT] = {BY_THREAD, rdx_can_use_groups(run) ? BY_GROUP : 0},
                                         [RDX_UNROLL] = {unroll},
                                         [RDX_BLOCK] = {64, 128, 256, 512},
                                         [RDX_RUN] = {1}},
                              .variant_names = {entry_for(run, BY_THREAD), entry_for(run, BY_GROUP)}};
    for (unsigned i = 1; i < 4 && run->walk == RDX_WALK_TILES; i++)
        space.values[RDX_RUN][i] = unroll << (i - 1);
    const unsigned thin = is_heavy(run) ? rdx_add_thin_variants(&space, terms) : BY_THREAD,
                   variant = rdx_prefers_groups(run) ? BY_GROUP : thin;
    const uint64_t threads =
        variant == BY_GROUP ? terms * rdx_group_size(run->loop) : terms << rdx_thinning(variant);
    const struct rdx_tunable tunable = {
        .module = l->module,
        .size_class = rdx_row_class(run) + rdx_log2_up(terms),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = variant,
                      [RDX_UNROLL] = unroll,
                      [RDX_BLOCK] = is_heavy(run) && threads < BUSY_THREADS ? 64 : USUAL_BLOCK,
                      [RDX_RUN] = run->walk == RDX_WALK_TILES && terms > BUSY_THREADS ? unroll : 1}},
        .forced = {{[RDX_BLOCK] = rdx_env()->block}},
        .is_untypical = run->attempt && run->attempt->misses,
        .launch = launch,
        .context = l};
    return rdx_tuned_launch(l->queue, &tunable, &run->record);
}

redux_status rdx_map_on_gpu(const struct rdx_queue *queue, struct rdx_run *run, void *captures, bool may_stop,
                            union redux_word *state)
{
    struct launch l = {queue, run, .captures = captures};
    struct rdx_lease *lease = NULL;
    redux_status status = rdx_loop_module(queue, run->loop, RDX_WALK_TILES, 0, &l.module);
    if (status != REDUX_OK || (may_stop && (status = rdx_lease_acquire(queue, 0, &lease)) != REDUX_OK))
        return status;
    l.mailbox = lease ? lease->mailbox : 0;
    l.sequence = lease ? lease->sequence : 0;
    const bool has_launched = (status = tune_and_launch(&l)) == REDUX_OK;
    if (has_launched && lease)
        status = rdx_queue_wait(queue);
    state->redux_u = 0;
    state->redux_u32 = lease && status == REDUX_OK ? rdx_lease_peek(lease, STOP_SLOT) : 0;
    run->record.has_stored = has_launched;
    rdx_lease_release(queue, lease, status == REDUX_OK ? RDX_LEASE_FINISHED : RDX_LEASE_QUEUED);
    return status;
}
