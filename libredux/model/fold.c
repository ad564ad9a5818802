/* The table of folds, made from their C definitions so that the two cannot disagree. */
#include "config.h"

#include "tables.h"

#define RDX_FOLD_TMPL "model/fold_tmpl.h"
#include "folds/all.h"

static const struct rdx_fold *const folds[RDX_FOLD_KINDS][RDX_TYPES] = {
#define RDX_FOLD(kind, term) [RDX_FOLD_##kind][REDUX_##term] = &description_##kind##_##term,
#include "folds.def"
};

const struct rdx_fold *rdx_fold_find(enum rdx_fold_kind kind, redux_type term)
{
    const struct rdx_fold *fold = folds[kind][term];
    /* Wrapping and bitwise arithmetic do not care about the sign. */
    if (!fold && term == REDUX_I32)
        return folds[kind][REDUX_U32];
    if (!fold && term == REDUX_I64)
        return folds[kind][REDUX_U64];
    return fold;
}
