/* A call of redux_scan or its kin, once it is checked. */
#ifndef RDX_PREFIXES_H
#define RDX_PREFIXES_H

#include "run/dispatch.h"

/* The work's arrays. */
enum {
    RDX_PREFIX_RESULTS,
    RDX_PREFIX_STATUS,
    RDX_PREFIX_OFFSETS,
    RDX_PREFIX_X,
    RDX_PREFIX_Y,
    RDX_PREFIX_ARRAYS
};

struct rdx_prefixes {
    struct rdx_problem problem;
    bool is_exclusive, is_segmented;
    struct rdx_indices offsets; /* without a width, they are the multiples of `length` */
    uint64_t length;
    char *results;
    char nothing[RDX_MAX_RESULT_SIZE]; /* the result of no terms */
};

/* Whether a span with a large term must take its terms in order. */
bool rdx_prefixes_may_overflow(const struct rdx_recipe *recipe);
redux_status rdx_prefixes_bad_data(const struct rdx_prefixes *prefixes);
redux_status rdx_prefixes_cpu(const struct rdx_work *work, struct rdx_record *record);
redux_status rdx_prefixes_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                              struct rdx_record *record);

/* For `redux ptx`. The form is an enum rdx_layout, and these. */
enum { RDX_PREFIX_EXCLUSIVE = 4, RDX_PREFIX_SEGMENTED = 8 };
redux_status rdx_prefixes_text(const struct rdx_recipe *recipe, unsigned form, char **text);
/* Says why a recipe has no scan, if it has none. */
redux_status rdx_prefixes_check(const struct rdx_recipe *recipe);

#endif
