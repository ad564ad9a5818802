/* Every fold across a bank of states. Compiled for each instruction set. */
#include "config.h"

#include "bank.h"

/* A bank's words overlap neither each other nor the terms. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)") _Pragma("clang loop interleave_count(1)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define RDX_FOLD_TMPL "axes/bank_kernels_tmpl.h"
#include "cpu/folds/all.h"

const struct rdx_bank_kernels RDX_ISA_NAME(rdx_bank_kernels) = {
#define RDX_FOLD(kind, term)                                                                                 \
    .fold[RDX_FOLD_##kind][REDUX_##term] = {clear_##kind##_##term,                                           \
                                            {take_all_##kind##_##term, take_numbers_##kind##_##term},        \
                                            runs_##kind##_##term,                                            \
                                            combine_banks_##kind##_##term},
#include "folds.def"
};
