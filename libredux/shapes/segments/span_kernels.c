/* Every fold over a run of short segments. */
#include "config.h"

#include "kernels.h"

/* Mispredicting where a short segment ends costs more than its arithmetic, so the cheapest folds take whole
 * groups of terms, with those beyond the end made harmless. */
enum { GROUP = 8 };
enum { ABREAST = 8 }; /* segments of one length that are reduced side by side */

#define RDX_FOLD_TMPL "shapes/segments/span_kernels_tmpl.h"
#include "model/folds/all.h"

rdx_span_fn *const rdx_span_kernels[RDX_FOLD_KINDS][RDX_TYPES][2] = {
#define RDX_FOLD(kind, term)                                                                                 \
    [RDX_FOLD_##kind][REDUX_##term] = {span_##kind##_##term, span_skipping_##kind##_##term},
#include "model/folds.def"
};
