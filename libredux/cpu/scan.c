/* The threads take the spans in rounds, each of which fits their caches. A task gives out the results of its
 * span from the round before, and then scans a new one in the same buffer. Between rounds, one thread carries
 * the totals along. So memory is read once, and no task waits for another. */
#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "base/status.h"
#include "scan.h"

#include <string.h>

enum { MARGIN = 64, BYTES_PER_THREAD = 256 << 10 };

struct rounds {
    const struct rdx_scan *scan;
    uint64_t spans, slots, first_span; /* the last is that of the round whose terms are being taken */
    size_t slot_size, offsets[RDX_MAX_SCANS];
    char *buffer;
};

static char *state_at(const struct rounds *r, uint64_t slot, unsigned k, ptrdiff_t index)
{
    return r->buffer + slot * r->slot_size + r->offsets[k] + index * (ptrdiff_t)r->scan->scanners[k]->size;
}

/* Whether a slot's span has a large term, and so is left for `carry_along` to scan. It is in the margin. */
static bool *is_left(const struct rounds *r, uint64_t slot)
{
    return (bool *)(r->buffer + slot * r->slot_size);
}

static unsigned span_length(const struct rdx_scan *scan, uint64_t span)
{
    return (unsigned)RDX_MIN(scan->n - span * RDX_SPAN, RDX_SPAN);
}

/* How many of these positions come before the first that starts a segment. */
static unsigned before_head(const struct rdx_scan *scan, uint64_t first, unsigned count)
{
    for (unsigned done = 0; scan->heads && done < count; done += RDX_LANES) {
        const uint32_t row = scan->heads[(first + done) / RDX_LANES];
        if (row)
            return RDX_MIN(done + (unsigned)__builtin_ctz(row), count);
    }
    return count;
}

static void fetch_span(const struct rounds *r, uint64_t slot, uint64_t span)
{
    const struct rdx_scan *scan = r->scan;
    const unsigned length = span_length(scan, span);
    for (unsigned done = 0; done < length; done += RDX_TILE) {
        const unsigned count = RDX_MIN(length - done, RDX_TILE);
        void *states = state_at(r, slot, 0, done);
        const void *elsewhere = scan->terms(scan, span * RDX_SPAN + done, count, &states);
        if (elsewhere)
            memcpy(states, elsewhere, (size_t)count * scan->scanners[0]->size);
    }
}

/* Returns false if it meets a large term. */
static bool scan_span(const struct rounds *r, uint64_t slot, uint64_t span)
{
    const struct rdx_scan *scan = r->scan;
    const unsigned length = span_length(scan, span);
    for (unsigned done = 0; done < length; done += RDX_TILE) {
        const uint64_t first = span * RDX_SPAN + done;
        const unsigned count = RDX_MIN(length - done, RDX_TILE);
        void *states[RDX_MAX_SCANS];
        for (unsigned k = 0; k < scan->count; k++)
            states[k] = state_at(r, slot, k, done);
        const void *elsewhere = scan->terms(scan, first, count, states);
        if (scan->watches && scan->scanners[0]->has_large(elsewhere ? elsewhere : states[0], count))
            return false;
        for (unsigned k = 0; k < scan->count; k++) {
            scan->scanners[k]->tile(elsewhere ? elsewhere : states[k], count,
                                    scan->heads ? scan->heads + first / RDX_LANES : NULL, states[k]);
            if (done)
                scan->scanners[k]->prepend(state_at(r, slot, k, done - 1), before_head(scan, first, count),
                                           states[k]);
        }
    }
    return true;
}

static void give_span(const struct rounds *r, uint64_t slot, uint64_t span)
{
    const struct rdx_scan *scan = r->scan;
    const unsigned length = span_length(scan, span),
                   open = *is_left(r, slot) ? 0 : before_head(scan, span * RDX_SPAN, length);
    for (unsigned done = 0; done < length; done += RDX_TILE) {
        void *prefixes[RDX_MAX_SCANS];
        for (unsigned k = 0; k < scan->count; k++) {
            prefixes[k] = state_at(r, slot, k, done);
            if (done < open)
                scan->scanners[k]->prepend(state_at(r, slot, k, -1), RDX_MIN(open - done, RDX_TILE),
                                           prefixes[k]);
        }
        scan->results(scan, span * RDX_SPAN + done, RDX_MIN(length - done, RDX_TILE), prefixes);
    }
}

static void take_slot(void *context, uint64_t slot, unsigned worker)
{
    const struct rounds *r = context;
    const uint64_t span = r->first_span + slot;
    (void)worker;
    if (r->first_span && span - r->slots < r->spans && r->scan->results)
        give_span(r, slot, span - r->slots);
    if (span < r->spans && (*is_left(r, slot) = !scan_span(r, slot, span)))
        fetch_span(r, slot, span);
}

static void carry_along(const struct rounds *r, struct rdx_scan *scan)
{
    for (uint64_t slot = 0, span = r->first_span; slot < r->slots && span < r->spans; slot++, span++) {
        const unsigned length = span_length(scan, span);
        const bool is_open = !*is_left(r, slot) && before_head(scan, span * RDX_SPAN, length) == length;
        if (*is_left(r, slot))
            scan->scanners[0]->in_order(scan->carries, length,
                                        scan->heads ? scan->heads + span * RDX_SPAN / RDX_LANES : NULL,
                                        state_at(r, slot, 0, 0));
        for (unsigned k = 0; k < scan->count; k++) {
            const struct rdx_scanner *scanner = scan->scanners[k];
            memcpy(state_at(r, slot, k, -1), &scan->carries[k], scanner->size);
            memcpy(&scan->carries[k], state_at(r, slot, k, length - 1), scanner->size);
            scanner->prepend(state_at(r, slot, k, -1), is_open, &scan->carries[k]);
        }
    }
}

/* The second pass over the terms costs as much as a few threads gain. */
unsigned rdx_scan_threads(uint64_t n, double fold_ns, unsigned limit)
{
    enum { PASSES = 3, ENOUGH = 4 };
    const unsigned threads = (unsigned)RDX_MIN(rdx_pool_threads(PASSES * fold_ns, limit), n / RDX_SPAN);
    return threads < RDX_MIN(ENOUGH, rdx_pool_size()) ? 1 : RDX_MAX(threads, 1);
}

redux_status rdx_scan_on_cpu(struct rdx_scan *scan, unsigned *threads)
{
    struct rounds r = {scan, .spans = rdx_divide_up(scan->n, RDX_SPAN)};
    const unsigned most = *threads;
    for (unsigned k = 0; k < scan->count; k++) {
        r.offsets[k] = r.slot_size + MARGIN;
        r.slot_size = r.offsets[k] + (size_t)RDX_SPAN * scan->scanners[k]->size;
    }
    r.slots = RDX_MIN(r.spans, most == 1 ? 1 : most * (BYTES_PER_THREAD / (r.slot_size + 1) + 1));
    *threads = 1;
    if (!r.slots)
        return REDUX_OK;
    if (!(r.buffer = rdx_scratch_take(r.slots * r.slot_size)))
        return rdx_out_of_memory();
    for (; r.first_span < r.spans + r.slots; r.first_span += r.slots) {
        const unsigned had = rdx_pool_run(most, r.slots, take_slot, &r);
        *threads = RDX_MAX(*threads, had);
        carry_along(&r, scan);
    }
    rdx_scratch_give(r.buffer);
    return REDUX_OK;
}
