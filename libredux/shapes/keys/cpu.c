/* With few bins, the input is cut into slices that each have their own table. With many, all threads share
 * one table (deal.c).  */
#include "config.h"

#include "base/pool.h"
#include "base/status.h"
#include "cpu.h"

#include <inttypes.h>
#include <string.h>

enum {
    ELEMENTS_PER_SLOT = 8, /* the fewest that repay clearing and merging it */
    TABLES_BYTES = 40 << 20,
    LEAST_SLICE = 8192,
    FEW_SLICES = 8,
    FINISH_SLOTS = 8192, /* in one task */
    LEAST_DEALERS = 3,
    LEAST_DEALT = 1 << 18, /* elements that give several threads a hand each */
    PREFETCH_BATCHES = 2,
    CACHE_LINE = 64
};

static const char *key_at(const struct rdx_keyed *keyed, uint64_t i)
{
    return (const char *)keyed->keys + i * keyed->binning.key_size;
}

bool rdx_key_job_index(struct rdx_key_job *job, uint64_t first, unsigned count, uint32_t *index,
                       bool *uniform)
{
    const struct rdx_key_range range = job->index(key_at(job->keyed, first), count, job->spread, index);
    *uniform = range.lowest == range.highest;
    if (range.highest >= job->keyed->limit)
        atomic_store(&job->bad_key, true);
    return range.highest < job->keyed->limit;
}

const void *rdx_key_job_terms(const struct rdx_key_job *job, uint64_t first, unsigned count,
                              struct rdx_term_buffers *buffers)
{
    return job->keyed->binning.has_values ? rdx_source_terms(&job->source, first, count, buffers) : NULL;
}

/* A batch under one key is folded on its own first, which vectorises. */
static void add_whole(const struct rdx_key_job *job, union rdx_word *table, const struct rdx_batch *batch)
{
    const struct rdx_fold *fold = job->bins.fold;
    const void *terms = batch->terms;
    struct rdx_state state = {.word[0].u64 = batch->count};
    if (terms)
        RDX_ISA_PICK(rdx_fold_kernels)
            ->tile[fold->kind][fold->term][job->bins.skip_nan](terms, (unsigned)batch->count, batch->position,
                                                               &state);
    rdx_bins_add(&job->bins, table + (size_t)batch->index[0] * job->bins.stride, &state, batch->count);
}

/* 32-bit keys are their own index, which spares a pass over them, unless they might all be the same. */
static const uint32_t *keys_as_index(const struct rdx_key_job *job, uint64_t first, unsigned count)
{
    if (job->keyed->binning.key_size != sizeof(uint32_t) || job->copies > 1 || job->keyed->binning.totals)
        return NULL;
    const uint32_t *keys = (const uint32_t *)job->keyed->keys + first;
    return keys[0] != keys[count - 1] ? keys : NULL;
}

static void prefetch(const char *from, size_t size)
{
    for (size_t offset = 0; offset < RDX_KEY_BATCH * size; offset += CACHE_LINE)
        __builtin_prefetch(rdx_pointer((uintptr_t)from + PREFETCH_BATCHES * RDX_KEY_BATCH * size + offset), 0,
                           2);
}

/* Where every byte is a valid key, a histogram needs no index either. Returns whether it took the batch. */
static bool count_bytes(const struct rdx_keyed *keyed, union rdx_word *table, uint64_t first, unsigned count)
{
    const uint8_t *keys = (const uint8_t *)key_at(keyed, first);
    if (keyed->binning.has_values || keyed->binning.key_size > 1 || keyed->limit <= UINT8_MAX ||
        count < RDX_KEY_BATCH || keys[0] == keys[RDX_KEY_BATCH - 1])
        return false;
    prefetch((const char *)keys, 1);
    for (size_t i = 0; i < RDX_KEY_BATCH; i += sizeof(uint32_t)) {
        uint32_t four;
        memcpy(&four, keys + i, sizeof four);
        table[four & UINT8_MAX].u64++;
        table[four >> 8 & UINT8_MAX].u64++;
        table[four >> 16 & UINT8_MAX].u64++;
        table[four >> 24].u64++;
    }
    return true;
}

static void scatter_range(struct rdx_key_job *job, unsigned slice, uint64_t first, uint64_t end)
{
    const struct rdx_binning *binning = &job->keyed->binning;
    const bool folds_runs = !binning->totals && !rdx_is_float_product(&binning->recipe);
    union rdx_word *table = rdx_bins_slot(&job->bins, slice * job->copies, 0);
    const struct rdx_operand x = job->keyed->problem.x;
    struct rdx_term_buffers buffers;
    alignas(CACHE_LINE) uint32_t index[RDX_KEY_BATCH];
    rdx_bins_clear(&job->bins, slice, 0, job->copies * job->bins.slots);
    for (; first < end; first += RDX_KEY_BATCH) {
        const unsigned count = (unsigned)RDX_MIN(end - first, RDX_KEY_BATCH);
        if (count_bytes(job->keyed, table, first, count))
            continue;
        const uint32_t *keys = keys_as_index(job, first, count);
        bool uniform = false;
        if (!keys && !rdx_key_job_index(job, first, count, index, &uniform))
            return;
        if (!keys)
            prefetch(key_at(job->keyed, first), job->keyed->binning.key_size);
        const void *terms = rdx_key_job_terms(job, first, count, &buffers);
        const bool in_place = terms && terms == x.at + (ptrdiff_t)first * x.step;
        if (in_place && binning->totals)
            prefetch(terms, (size_t)x.step);
        const struct rdx_batch batch = {keys ? keys : index, terms,    NULL,    first, count,
                                        keys != NULL,        in_place, uniform, slice};
        if (folds_runs && uniform && count == RDX_KEY_BATCH) {
            add_whole(job, table, &batch);
        } else if (!job->bins.scatter(&job->bins, table, &batch)) {
            atomic_store(&job->bad_key, true);
            return;
        }
    }
}

static void scatter_slice(void *context, uint64_t slice, unsigned worker)
{
    struct rdx_key_job *job = context;
    const uint64_t n = job->keyed->problem.n;
    const uint64_t length = rdx_slice_length(n, job->slices);
    (void)worker;
    scatter_range(job, (unsigned)slice, slice * length, RDX_MIN((slice + 1) * length, n));
}

/* With few bins, an element would often wait for the store of the one before it. */
static unsigned copies_for(const struct rdx_keyed *keyed)
{
    return keyed->problem.n >= LEAST_SLICE && keyed->limit <= 16 &&
                   !rdx_is_float_product(&keyed->binning.recipe)
               ? 8
               : 1;
}

/* 0 if the threads should share one table. */
static unsigned slices_for(const struct rdx_keyed *keyed, unsigned threads)
{
    if (rdx_is_float_product(&keyed->binning.recipe))
        return rdx_product_slices(keyed) > 1 ? rdx_product_slices(keyed) : 0;
    const uint64_t n = keyed->problem.n, copies = copies_for(keyed);
    const uint64_t repaid = n / (rdx_bins_slots(keyed) * copies * ELEMENTS_PER_SLOT);
    const uint64_t most = RDX_MIN(repaid, TABLES_BYTES / (rdx_bins_bytes(keyed) * copies));
    const uint64_t by_length = RDX_MAX(n / LEAST_SLICE, 1);
    return most < RDX_MIN(threads, n < LEAST_DEALT ? 1 : FEW_SLICES)
               ? 0
               : (unsigned)RDX_MIN(RDX_MIN(most, by_length), threads);
}

static void plan(struct rdx_key_job *job, unsigned threads)
{
    const struct rdx_keyed *keyed = job->keyed;
    const struct rdx_binning *binning = &keyed->binning;
    job->index = RDX_ISA_PICK(rdx_index_kernels)->by_size[binning->key_size];
    rdx_source_init(&job->source, &binning->recipe, keyed->problem.x, keyed->problem.y);
    job->slices = slices_for(keyed, threads);
    job->copies = job->slices ? copies_for(keyed) : 1;
    const uint32_t slots = (uint32_t)rdx_bins_slots(keyed);
    for (unsigned i = 0; i < RDX_KEY_BATCH; i++)
        job->spread[i] = (i & (job->copies - 1)) * slots;
}

static redux_status scatter(struct rdx_key_job *job, unsigned *threads)
{
    if (job->slices > 0) {
        *threads = rdx_pool_run(*threads, job->slices, scatter_slice, job);
        return REDUX_OK;
    }
    if (*threads >= LEAST_DEALERS || rdx_bins_bytes(job->keyed) > RDX_CACHED_TABLE)
        return rdx_key_job_deal(job, threads);
    *threads = 1;
    scatter_range(job, 0, 0, job->keyed->problem.n);
    return REDUX_OK;
}

static size_t bins_per_task(const struct rdx_key_job *job)
{
    return RDX_MAX(RDX_MIN(FINISH_SLOTS / job->bins.tables, job->keyed->bins / job->finishers) / 8, 1) * 8;
}

static void finish_bins(void *context, uint64_t task, unsigned worker)
{
    const struct rdx_key_job *job = context;
    const size_t first = task * bins_per_task(job);
    (void)worker;
    rdx_bins_finish(&job->bins, first, RDX_MIN(bins_per_task(job), job->keyed->bins - first));
}

static redux_status name_bad_key(struct rdx_key_job *job)
{
    const struct rdx_keyed *keyed = job->keyed;
    uint64_t at = 0;
    uint32_t index;
    bool uniform;
    while (at + 1 < keyed->problem.n && rdx_key_job_index(job, at, 1, &index, &uniform))
        at++;
    return rdx_fail(REDUX_ERROR_DATA, "keys[%" PRIu64 "] is out of range for %" PRIu32 " bins", at,
                    keyed->bins);
}

redux_status rdx_keys_cpu(const struct rdx_keyed *keyed, struct rdx_record *record)
{
    const double ns_per_word = 0.5, ns_per_result = 4;
    const double ns_per_merged_word = 4; /* it comes from another core's cache */
    const unsigned limit = keyed->problem.options.threads,
                   words = (unsigned)(rdx_bins_bytes(keyed) / rdx_bins_slots(keyed) / sizeof(union rdx_word));
    struct rdx_key_job job = {.keyed = keyed};
    record->threads = rdx_pool_threads((double)keyed->problem.n * words * ns_per_word, limit);
    plan(&job, record->threads);
    redux_status status = rdx_bins_open(&job.bins, keyed, RDX_MAX(job.slices, 1), job.copies);
    if (status == REDUX_OK && (status = scatter(&job, &record->threads)) == REDUX_OK && job.bad_key)
        status = name_bad_key(&job);
    if (status == REDUX_OK && rdx_key_sums_failed(&job.bins.sums))
        status = rdx_out_of_memory();
    job.finishers =
        rdx_pool_threads(keyed->bins * (job.bins.tables * words * ns_per_merged_word + ns_per_result), limit);
    if (status == REDUX_OK)
        rdx_pool_run(job.finishers, rdx_divide_up(keyed->bins, bins_per_task(&job)), finish_bins, &job);
    rdx_bins_close(&job.bins);
    return status;
}
