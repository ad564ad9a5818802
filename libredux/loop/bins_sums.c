/* A section of float sums on the CPU. Its terms come through queues into a column of bins/column.h, with a
 * slice for each thread or one that they share, and each element then takes its bin's total with one
 * rounding.
 *
 * Clearing and reading a column would swamp a loop with far fewer terms than elements. So on one thread the
 * terms are only listed at first, and if the list never fills, only the bins that it names get cells. */
#include "config.h"

#include "base/fpenv.h"
#include "base/keep_errno.h"
#include "base/pool.h"
#include "base/scratch.h"
#include "bins.h"

enum { LEAST_LISTED_BINS = 1024, BINS_PER_LISTED_TERM = 8, FINISH_BINS = 4096 };

static size_t element_size(const struct rdx_section_sums *s)
{
    return s->bins->redux_type == REDUX_WORD_F32 ? sizeof(float) : sizeof(double);
}

static size_t term_size(const struct rdx_section_sums *s)
{
    return s->bins->redux_terms == REDUX_SINGLE_TERMS ? sizeof(float) : sizeof(double);
}

/* There is one more bin, for the terms that a loop has skipped. */
static bool open_column(struct rdx_section_sums *s, size_t count, unsigned slices)
{
    s->failed |=
        !rdx_column_open(&s->column, rdx_exponents_of(term_size(s) == sizeof(float)), count + 1, slices, 1);
    return !s->failed;
}

static void add(struct rdx_section_sums *s, unsigned slice, const uint32_t *index, const void *terms,
                size_t count)
{
    if (!s->is_cleared[slice])
        rdx_column_clear(&s->column, slice, 0, s->column.bins);
    s->is_cleared[slice] = true;
    rdx_column_add(&s->column, slice,
                   (struct rdx_addends){index, terms, count, term_size(s) == sizeof(float), false, true});
}

bool rdx_section_sums_open(struct rdx_section_sums *s, const struct redux_bins *bins,
                           struct redux_storage real, unsigned threads, bool is_shared)
{
    *s = (struct rdx_section_sums){.bins = bins, .elements = real.redux_cells};
    s->count = real.redux_bytes / element_size(s);
    if (threads > 1 && is_shared)
        return open_column(s, s->count, 1) &&
               (s->piles = rdx_piles_open(&s->column, term_size(s) == sizeof(float), threads));
    if (threads > 1 || s->count < LEAST_LISTED_BINS)
        return open_column(s, s->count, threads);
    s->list_room = s->count / BINS_PER_LISTED_TERM;
    s->listed_terms = rdx_scratch_take(s->list_room * (sizeof(double) + sizeof *s->listed_index));
    s->listed_index =
        s->listed_terms ? (uint32_t *)(void *)(s->listed_terms + s->list_room * sizeof(double)) : NULL;
    return s->listed_terms;
}

void rdx_section_sums_close(struct rdx_section_sums *s)
{
    rdx_column_close(&s->column);
    rdx_scratch_give(s->listed_terms);
    rdx_scratch_give(s->named);
    rdx_scratch_give(s->piles);
}

static struct rdx_fpenv usual_mode(void)
{
    return rdx_fpenv_set((struct rdx_fpenv){RDX_FPENV_USUAL, rdx_fpenv_get().flags});
}

static void take(struct rdx_section_sums *s, const struct redux_queue *queue, size_t count)
{
    if (s->piles) {
        rdx_piles_add(s->piles, queue->redux_slice, queue->redux_index, &queue->redux_terms, count);
        return;
    }
    if (s->listed + count <= s->list_room) {
        memcpy(s->listed_index + s->listed, queue->redux_index, count * sizeof *s->listed_index);
        memcpy(s->listed_terms + s->listed * term_size(s), &queue->redux_terms, count * term_size(s));
        s->listed += count;
        return;
    }
    if (s->list_room > 0 && open_column(s, s->count, 1))
        add(s, 0, s->listed_index, s->listed_terms, s->listed);
    if (s->list_room > 0)
        s->list_room = s->listed = 0;
    if (!s->failed)
        add(s, queue->redux_slice, queue->redux_index, &queue->redux_terms, count);
}

void redux_loop_drain(struct redux_queue *queue)
{
    if (queue->redux_sums && queue->redux_count > 0) {
        RDX_KEEP_ERRNO;
        const struct rdx_fpenv own = usual_mode();
        take(queue->redux_sums, queue, queue->redux_count);
        rdx_fpenv_set(own);
    }
    queue->redux_count = 0;
}

/* Each listed index becomes its place in a hash table of those that are named, where 0 is free. */
static void take_list(struct rdx_section_sums *s)
{
    const unsigned bits = rdx_log2_up(s->listed + s->listed / 2 + 2);
    const uint32_t size = UINT32_C(1) << bits;
    s->failed |= !(s->named = rdx_scratch_take_zeroed(size, sizeof *s->named));
    if (s->failed || !open_column(s, size, 1))
        return;
    for (uint32_t *index = s->listed_index; index < s->listed_index + s->listed; index++) {
        uint32_t place = *index * UINT32_C(0x9e3779b1) >> (32 - bits);
        while (s->named[place] != 0 && s->named[place] != *index + 1)
            place = (place + 1) % size;
        s->named[place] = *index + 1;
        *index = place;
    }
    add(s, 0, s->listed_index, s->listed_terms, s->listed);
}

bool rdx_section_sums_settle(struct rdx_section_sums *s)
{
    const struct rdx_fpenv own = usual_mode();
    if (s->list_room > 0)
        take_list(s);
    if (s->piles)
        rdx_piles_flush(s->piles);
    for (unsigned slice = 0; slice < s->column.slices && !s->failed && !s->piles; slice++)
        add(s, slice, NULL, NULL, 0);
    rdx_fpenv_set(own);
    return !s->failed && !s->column.failed;
}

static size_t bins_per_task(const struct rdx_section_sums *s)
{
    return s->piles ? (size_t)1 << s->piles->shift : FINISH_BINS;
}

static void finish_bins(void *context, uint64_t task, unsigned worker)
{
    const struct rdx_section_sums *s = context;
    const size_t first = task * bins_per_task(s),
                 count = RDX_MIN(s->column.bins - 1 - first, bins_per_task(s));
    const bool single = element_size(s) == sizeof(float);
    (void)worker;
    if (s->piles ? s->piles->ranges[task].is_used : !s->named)
        rdx_column_round(&s->column, first, count, single, true, s->elements + first * element_size(s));
    for (size_t place = first; place < first + count && s->named; place++)
        if (s->named[place] != 0 && s->named[place] <= s->count)
            rdx_column_round(&s->column, place, 1, single, true,
                             s->elements + (s->named[place] - 1) * element_size(s));
}

void rdx_section_sums_finish(struct rdx_section_sums *s, unsigned limit)
{
    enum { NS_PER_BIN = 4, NS_PER_CELL = 2 };
    const size_t bins = s->column.bins - 1;
    const struct rdx_fpenv own = usual_mode();
    rdx_pool_run(rdx_pool_threads((double)(bins * (NS_PER_BIN + NS_PER_CELL * s->column.slices)), limit),
                 rdx_divide_up(bins, bins_per_task(s)), finish_bins, s);
    rdx_fpenv_set(own);
}
