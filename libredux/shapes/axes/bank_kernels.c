/* Every fold across a bank of states. Compiled for each instruction set. */
#include "config.h"

#include "bank.h"
#include "cpu/vector.h"
#include "model/two.h"

typedef uint64_t bit_vector __attribute__((vector_size(VECTOR_SIZE)));

/* A bank's words overlap neither each other nor the terms. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)") _Pragma("clang loop interleave_count(1)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define RDX_FOLD_TMPL "shapes/axes/bank_kernels_tmpl.h"
#include "model/folds/all.h"

/* The hardware's own prefetching stops at the end of each page. */
RDX_INLINE void read_ahead(const void *from, size_t bytes)
{
    enum { LINE = 64 };
    for (size_t byte = 0; byte < bytes; byte += LINE)
        __builtin_prefetch(rdx_pointer((uintptr_t)from + byte + RDX_READ_AHEAD));
}

#define TYPE F32
#include "row_sums_tmpl.h"
#define TYPE F64
#include "row_sums_tmpl.h"
#define TYPE U64
#include "row_sums_tmpl.h"

static void store_pairs(const struct rdx_bank *bank, size_t count, bool single, void *restrict results)
{
    const double *high = (const double *)bank->word[0], *low = (const double *)bank->word[1];
    for (size_t i = 0; i < count && single; i++)
        rdx_store_pair(results, i, high[i], low[i], true);
    for (size_t i = 0; i < count && !single; i++)
        rdx_store_pair(results, i, high[i], low[i], false);
}

const struct rdx_bank_kernels RDX_ISA_NAME(rdx_bank_kernels) = {
    .store_pairs = store_pairs,
    .row_sums = {[REDUX_F32] = row_sums_F32, [REDUX_F64] = row_sums_F64, [REDUX_U64] = row_sums_U64},
#define RDX_FOLD(kind, term)                                                                                 \
    .fold[RDX_FOLD_##kind][REDUX_##term] = {clear_##kind##_##term,                                           \
                                            {take_all_##kind##_##term, take_numbers_##kind##_##term},        \
                                            combine_banks_##kind##_##term},
#include "model/folds.def"
};
