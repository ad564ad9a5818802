/* The CPU's loops over bins, for every fold. Scattering does not vectorise, so one copy serves all CPUs. */
#include "config.h"

#include "bins.h"
#include "model/scalar.h"

enum { UNROLL = 8, AHEAD = 512 };
#define NOT_UNROLLED SIZE_MAX

typedef void take_fn(union rdx_word *slot, struct rdx_batch batch, size_t i);

/* One loop over a batch. Inlining turns the last two members into constants. */
struct walk {
    union rdx_word *table;
    struct rdx_batch batch;
    uint32_t limit;
    size_t stride;
    bool check;
};

RDX_INLINE bool take_at(struct walk w, take_fn *take, size_t i)
{
    const uint32_t index = w.batch.index[i];
    if (__builtin_expect(w.check && index >= w.limit, false))
        return false;
    take(w.table + index * w.stride, w.batch, i);
    return true;
}

RDX_INLINE bool take_four(struct walk w, take_fn *take, size_t i)
{
    return take_at(w, take, i) && take_at(w, take, i + 1) && take_at(w, take, i + 2) &&
           take_at(w, take, i + 3);
}

/* A short step is unrolled, and prefetches the caller's keys and terms (of `term_size` bytes) at an even
 * pace. Terms in a buffer are not prefetched ahead: going past its end could cost a page walk each time. */
RDX_INLINE bool take_all(struct walk w, take_fn *take, size_t term_size)
{
    const size_t terms_ahead = w.batch.terms_in_place ? AHEAD : 0;
    size_t i = 0;
    for (; term_size != NOT_UNROLLED && i + UNROLL <= w.batch.count; i += UNROLL) {
        if (w.check)
            __builtin_prefetch(rdx_pointer((uintptr_t)w.batch.index + (i + AHEAD) * sizeof(uint32_t)));
        if (term_size > 0)
            __builtin_prefetch(rdx_pointer((uintptr_t)w.batch.terms + (i + terms_ahead) * term_size));
        if (!take_four(w, take, i) || !take_four(w, take, i + 4))
            return false;
    }
    for (; i < w.batch.count; i++)
        if (!take_at(w, take, i))
            return false;
    return true;
}

/* An unrolled loop has one copy with the check and one without. */
RDX_INLINE bool take_each(const struct rdx_bins *bins, union rdx_word *table, struct rdx_batch batch,
                          take_fn *take, size_t stride, size_t term_size)
{
    const uint32_t limit = bins->keyed->limit;
    if (batch.unchecked || term_size == NOT_UNROLLED)
        return take_all((struct walk){table, batch, limit, stride, batch.unchecked}, take, term_size);
    return take_all((struct walk){table, batch, limit, stride, false}, take, term_size);
}

#define RDX_FOLD_TMPL "shapes/keys/scatter_tmpl.h"
#include "model/folds/all.h"

static const struct kernels {
    rdx_scatter_fn *scatter, *scatter_counting;
    rdx_merge_fn *merge;
} kernels[RDX_FOLD_KINDS][RDX_TYPES] = {
#define RDX_FOLD(kind, term)                                                                                 \
    [RDX_FOLD_##kind][REDUX_##term] = {scatter_##kind##_##term, scatter_counting_##kind##_##term,            \
                                       merge_##kind##_##term},
#include "model/folds.def"
};

RDX_INLINE void take_one(union rdx_word *slot, struct rdx_batch batch, size_t i)
{
    (void)batch;
    (void)i;
    slot->u64++;
}

static bool count_keys(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *batch)
{
    return take_each(bins, table, *batch, take_one, 1, 0);
}

static bool add_exactly(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *batch)
{
    rdx_key_sums_add(&bins->sums, batch, bins->stride ? table : NULL);
    return true;
}

void rdx_bins_choose_kernels(struct rdx_bins *bins)
{
    const struct rdx_binning *binning = &bins->keyed->binning;
    const struct kernels *own = &kernels[bins->fold->kind][bins->fold->term];
    bins->merge = own->merge;
    bins->scatter = !binning->has_values ? count_keys
                    : binning->totals    ? add_exactly
                    : bins->counted      ? own->scatter_counting
                                         : own->scatter;
}
