/* The CPU's loops over bins, for every fold. Scattering does not vectorise, so one copy serves all CPUs. */
#include "config.h"

#include "bins.h"

#define RDX_FOLD_TMPL "keys/scatter_tmpl.h"
#include "cpu/folds/all.h"

static const struct kernels {
    rdx_scatter_fn *scatter, *scatter_counting;
    rdx_merge_fn *merge;
} kernels[RDX_FOLD_KINDS][RDX_TYPES] = {
#define RDX_FOLD(kind, term)                                                                                 \
    [RDX_FOLD_##kind][REDUX_##term] = {scatter_##kind##_##term, scatter_counting_##kind##_##term,            \
                                       merge_##kind##_##term},
#include "folds.def"
};

static void count_keys(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *given)
{
    const struct rdx_batch batch = *given;
    (void)bins;
#pragma GCC unroll 8
    for (size_t i = 0; i < batch.count; i++)
        table[batch.index[i]].u64++;
}

static void add_compensated(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *given)
{
    const struct rdx_batch batch = *given;
    const double *terms = batch.terms;
    if (bins->counted) {
        for (size_t i = 0; i < batch.count; i++) {
            union rdx_word *slot = table + (size_t)batch.index[i] * 3;
            rdx_add_compensated(slot, terms[i]);
            slot[2].u64++;
        }
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < batch.count; i++)
        rdx_add_compensated(table + (size_t)batch.index[i] * 2, terms[i]);
}

void rdx_bins_choose_kernels(struct rdx_bins *bins)
{
    const struct kernels *own = &kernels[bins->fold->kind][bins->fold->term];
    bins->scatter = bins->counted ? own->scatter_counting : own->scatter;
    bins->merge = own->merge;
    if (!bins->keyed->binning.has_values)
        bins->scatter = count_keys;
    else if (bins->compensated)
        bins->scatter = add_compensated;
}
