#include "config.h"

#include "base/env.h"
#include "base/scratch.h"
#include "base/tree.h"
#include "cpu/scan.h"
#include "cuda/scan.h"
#include "frames.h"
#include "guess.h"
#include "run/region.h"
#include "scans.h"

#include <string.h>

enum { SPAN_TILES = RDX_SPAN / RDX_TILE };

struct job {
    const struct rdx_run *run;
    struct redux_cpu_code code;
    struct rdx_tree tree;
    char *states; /* one for each tile */
};

static const struct rdx_scanner *scanner_for(const struct redux_accumulator *a)
{
    const struct rdx_scanners *all = RDX_ISA_PICK(rdx_scanners);
    const enum rdx_fold_kind kind = rdx_loop_fold_kind(a);
    const redux_type type = rdx_loop_word_type(a);
    return all->of_loops[kind][type] ? all->of_loops[kind][type] : all->of_folds[kind][type];
}

static void combine(const void *loop, void *left, const void *right)
{
    ((const struct redux_loop *)loop)->redux_combine(left, right);
}

static const void *find_shares(const struct rdx_scan *scan, uint64_t first, unsigned count,
                               void *const *shares)
{
    const struct rdx_run *run = ((const struct job *)scan->context)->run;
    run->loop->redux_scans->redux_shares[run->is_watched ? REDUX_CODE_GENERIC : rdx_loop_code_level()](
        run->call->redux_captures, first, count, shares);
    return NULL;
}

/* A span's tiles are a subtree, which is joined while its states are at hand. */
static void take_prefixes(const struct rdx_scan *scan, uint64_t first, unsigned count, void *const *prefixes)
{
    const struct job *job = scan->context;
    const struct redux_loop *loop = job->run->loop;
    const uint64_t tile = first / RDX_TILE;
    const size_t size = job->tree.state_size;
    _Alignas(16) char captures[loop->redux_captures_size];
    memcpy(captures, job->run->call->redux_captures, sizeof captures);
    for (unsigned k = 0; k < scan->count; k++) {
        const uintptr_t origin = (uintptr_t)prefixes[k] - (first + 1) * scan->scanners[k]->size;
        memcpy(captures + loop->redux_scans->redux_prefixes + k * sizeof origin, &origin, sizeof origin);
    }
    job->code.redux_tile(captures, 0, first, count, (void *)(job->states + tile * size));
    if (tile % SPAN_TILES == SPAN_TILES - 1 || first + count == scan->n)
        rdx_tree_join(&job->tree, job->states + (tile - tile % SPAN_TILES) * size, size,
                      tile % SPAN_TILES + 1);
}

redux_status rdx_loop_scan_on_cpu(struct rdx_run *run, union redux_word *state)
{
    const struct redux_loop *loop = run->loop;
    const struct redux_scans *scans = loop->redux_scans;
    const uint64_t n = run->call->redux_length;
    struct job job = {run, rdx_loop_best_code(run), {run->words * sizeof *state, NULL, combine, loop}, NULL};
    struct rdx_scan scan = {n, scans->redux_count, .terms = find_shares, .context = &job};
    run->record.threads = rdx_scan_threads(n, run->ns, run->threads);
    if (!rdx_loop_surveys(run) && run->record.threads == 1 && scans->redux_is_exact) {
        loop->redux_serial(run->call->redux_captures, state);
        return REDUX_OK;
    }
    scans->redux_starts(run->call->redux_captures, state);
    for (unsigned k = 0; k < scan.count; k++) {
        scan.scanners[k] = scanner_for(&loop->redux_accumulators[k]);
        scan.carries[k].word[0].u64 = state[k].redux_u;
    }
    if (!rdx_loop_surveys(run)) {
        if (!(job.states = rdx_scratch_take(run->row_tiles * job.tree.state_size)))
            return rdx_out_of_memory();
        scan.results = take_prefixes;
    }
    const redux_status status = rdx_scan_on_cpu(&scan, &run->record.threads);
    if (status == REDUX_OK && job.states) {
        rdx_tree_join(&job.tree, job.states, SPAN_TILES * job.tree.state_size, rdx_divide_up(n, RDX_SPAN));
        memcpy(state, job.states, job.tree.state_size);
    }
    rdx_scratch_give(job.states);
    for (unsigned k = 0; k < scan.count; k++)
        state[k].redux_u = scan.carries[k].word[0].u64;
    if (status == REDUX_OK && scan.results &&
        rdx_loop_needs_rerun(loop->redux_finish(run->call->redux_captures, state))) {
        run->record.threads = 0;
        loop->redux_serial(run->call->redux_captures, state);
    }
    return status;
}

redux_status rdx_loop_scan_on_gpu(const struct rdx_queue *queue, struct rdx_run *run, void *captures,
                                  union redux_word *state, bool *launched)
{
    const struct redux_scans *scans = run->loop->redux_scans;
    const uint64_t n = run->call->redux_length;
    uint32_t surveys = rdx_loop_surveys(run);
    union redux_word starts[RDX_LOOP_MAX_WORDS];
    scans->redux_starts(run->call->redux_captures, starts);
    struct rdx_gpu_scan scan = {.n = n,
                                .words = scans->redux_count,
                                .start = starts,
                                .work_bytes = (n / RDX_SPAN * 2 + 16) * run->words * sizeof *state,
                                .early = true,
                                .is_untypical = surveys || (run->attempt && run->attempt->misses),
                                .forced_unroll = rdx_env()->unroll,
                                .arguments = {&surveys, captures}};
    redux_status status = rdx_loop_module(queue, run->loop, RDX_WALK_TILES, 0, &scan.module);
    if (status != REDUX_OK || (status = rdx_scan_on_gpu(queue, &scan, &run->record)) != REDUX_OK)
        return status;
    *launched = true;
    status = rdx_lease_receive(queue, scan.lease, run->words, state);
    rdx_lease_release(queue, scan.lease, status == REDUX_OK ? RDX_LEASE_FINISHED : RDX_LEASE_POSTING);
    return status;
}
