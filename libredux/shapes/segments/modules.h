/* The modules of ptx/segments/, and the numbers that their text and their launches must agree on. */
#ifndef RDX_SEGMENTS_MODULES_H
#define RDX_SEGMENTS_MODULES_H

#include "cuda/bind.h"
#include "cuda/module.h"

enum {
    RDX_STAGED_BYTES = 4096, /* of terms, for each warp */
    /* Its shared memory also has a spare place after each row, and a word for each lane. */
    RDX_STAGE_BYTES = RDX_STAGED_BYTES + RDX_STAGED_BYTES / RDX_LANES + 4 * RDX_LANES,
    RDX_SCAN_BYTES = 64,   /* of indices, for each thread of the survey */
    RDX_SWEEP_CHUNK = 1024 /* segments, for each sweeper */
};

redux_status rdx_segments_module(const struct rdx_queue *queue, const struct rdx_recipe *recipe,
                                 enum rdx_layout layout, struct rdx_module **module);
redux_status rdx_survey_module(const struct rdx_queue *queue, struct rdx_module **module);

/* Their text, as it is loaded. The caller frees it. The survey's is the same for all arguments. */
redux_status rdx_segments_text(const struct rdx_recipe *recipe, unsigned layout, char **text);
redux_status rdx_survey_text(const struct rdx_recipe *recipe, unsigned layout, char **text);

#endif
