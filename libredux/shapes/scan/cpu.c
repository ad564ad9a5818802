/* The scan of an array on the CPU. */
#include "config.h"

#include "base/scratch.h"
#include "base/status.h"
#include "cpu/scan.h"
#include "cpu/source.h"
#include "model/scalar.h"
#include "prefixes.h"

struct job {
    const struct rdx_prefixes *prefixes;
    struct rdx_source source;
};

static bool has_keys(const struct rdx_recipe *r)
{
    return (r->op == REDUX_MIN || r->op == REDUX_MAX) && !rdx_is_integer(r->term);
}

static bool is_own_state(const struct rdx_recipe *r)
{
    return r->fold->words == 1 && r->op != REDUX_NORM && !has_keys(r);
}

static const void *terms(const struct rdx_scan *scan, uint64_t first, unsigned count, void *const *states)
{
    const struct rdx_source *source = &((const struct job *)scan->context)->source;
    struct rdx_term_buffers buffers;
    const void *made = rdx_source_terms(source, first, count, &buffers);
    if (source->x_ready && !source->map && is_own_state(source->recipe))
        return made;
    scan->scanners[0]->lift(made, count, source->recipe->flags & REDUX_SKIP_NAN, states[0]);
    return NULL;
}

static void finish(const struct rdx_recipe *r, const struct rdx_scanner *scanner, const void *states,
                   size_t count, void *restrict out)
{
    if (is_own_state(r) && rdx_result_size(r) == scanner->size) {
        memcpy(out, states, count * scanner->size);
    } else if (has_keys(r)) {
        rdx_from_keys(r->term == REDUX_F32, states, count, out);
    } else {
        for (size_t i = 0; i < count; i++) {
            struct rdx_state state;
            scanner->unpack((const char *)states + i * scanner->size, &state);
            rdx_finish(r, &state, 1, (char *)out + i * rdx_result_size(r));
        }
    }
}

static void results(const struct rdx_scan *scan, uint64_t first, unsigned count, void *const *prefixes)
{
    const struct job *job = scan->context;
    const struct rdx_prefixes *p = job->prefixes;
    const size_t size = rdx_result_size(&p->problem.recipe);
    char *out = p->results + first * size;
    finish(&p->problem.recipe, scan->scanners[0],
           (const char *)prefixes[0] - (p->is_exclusive ? scan->scanners[0]->size : 0), count, out);
    if (p->is_exclusive && first == 0)
        memcpy(out, p->nothing, size);
    for (unsigned row = 0; p->is_exclusive && scan->heads && row < count; row += RDX_LANES)
        for (uint32_t rest = scan->heads[(first + row) / RDX_LANES]; rest; rest &= rest - 1)
            memcpy(out + (row + (unsigned)__builtin_ctz(rest)) * size, p->nothing, size);
}

/* Returns false if the offsets are bad. */
static bool mark_heads(const struct rdx_prefixes *p, uint32_t *heads)
{
    const struct rdx_indices *offsets = &p->offsets;
    for (uint64_t i = 0, earlier = 0; i < offsets->total; i++) {
        const uint64_t offset = offsets->width ? rdx_index_at(offsets, i) : i * p->length;
        if (offset < earlier || offset >= offsets->bound)
            return false;
        if (offset < p->problem.n)
            heads[offset / RDX_LANES] |= UINT32_C(1) << offset % RDX_LANES;
        earlier = offset;
    }
    return true;
}

redux_status rdx_prefixes_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    const struct rdx_prefixes *p = work->context;
    const struct rdx_problem *problem = &p->problem;
    const struct rdx_recipe *recipe = &problem->recipe;
    struct job job = {.prefixes = p};
    rdx_source_init(&job.source, recipe, problem->x, problem->y);
    uint32_t *heads =
        p->is_segmented ? rdx_scratch_take_zeroed(problem->n / RDX_LANES + 1, sizeof *heads) : NULL;
    if (p->is_segmented && !heads)
        return rdx_out_of_memory();
    struct rdx_scan scan = {problem->n,
                            1,
                            {RDX_ISA_PICK(rdx_scanners)->of_folds[recipe->fold->kind][recipe->fold->term]},
                            .heads = heads,
                            .watches = rdx_prefixes_may_overflow(recipe),
                            .terms = terms,
                            .results = results,
                            .context = &job};
    scan.scanners[0]->identity(scan.carries);
    record->threads =
        rdx_scan_threads(problem->n, 2 * rdx_source_ns(&job.source, problem->n), problem->options.threads);
    const redux_status status =
        heads && !mark_heads(p, heads) ? rdx_prefixes_bad_data(p) : rdx_scan_on_cpu(&scan, &record->threads);
    rdx_scratch_give(heads);
    return status;
}
