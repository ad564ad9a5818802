/* The tuner. The first use of a module in a size class searches for its quickest parameters, one axis at a
 * time from the default, and keeps the winner in the cache. All candidates must give the same bits. */
#ifndef RDX_CUDA_TUNER_H
#define RDX_CUDA_TUNER_H

#include "base/cache.h"
#include "base/log.h"
#include "module.h"

enum { RDX_AXIS_VALUES = 8 };

/* The values that each axis may take, rising, below 65536, and ended by 0. Variants count from 1. */
struct rdx_space {
    unsigned values[RDX_AXES][RDX_AXIS_VALUES + 1];
    const char *variant_names[RDX_AXIS_VALUES];
};

struct rdx_tunable {
    struct rdx_module *module;
    unsigned size_class; /* below RDX_SIZE_CLASSES; whatever should be tuned apart */
    const struct rdx_space *space;
    struct rdx_params defaults;
    struct rdx_params forced; /* any value but 0 turns tuning off, and takes the nearest on its axis */
    bool repeatable;          /* if not, there are no trials, and the search times real calls instead */
    bool is_untypical;        /* this call's time would say nothing about the next one's */
    /* Queues the work, and may lower the parameters to what it really used. A trial must leave everything
     * but scratch alone. */
    redux_status (*launch)(void *context, struct rdx_params *params, bool trial);
    void *context;
};

/* Launches the work once for real, after any trials. An asynchronous queue is never waited for. */
redux_status rdx_tuned_launch(const struct rdx_queue *queue, const struct rdx_tunable *tunable,
                              struct rdx_record *record);

#endif
