/* Every fold over a tile of terms. Compiled for each instruction set. */
#include "config.h"

#include "kernels.h"

#define RDX_FOLD_TMPL "cpu/fold_kernels_tmpl.h"
#include "model/folds/all.h"

const struct rdx_fold_kernels RDX_ISA_NAME(rdx_fold_kernels) = {
#define RDX_FOLD(kind, term)                                                                                 \
    .tile[RDX_FOLD_##kind][REDUX_##term] = {tile_##kind##_##term, tile_skipping_##kind##_##term},            \
    .in_order[RDX_FOLD_##kind][REDUX_##term] = {in_order_##kind##_##term,                                    \
                                                in_order_skipping_##kind##_##term},
#include "model/folds.def"
};
