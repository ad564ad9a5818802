/* A loop whose terms may stop short, on a GPU. It gets a guess at each unknown extent, and starts again with
 * a wider one for as long as some term's address lies outside. */
#ifndef RDX_GUESS_H
#define RDX_GUESS_H

#include "loop.h"
#include "run/mapping.h"

struct rdx_attempt {
    const struct rdx_interval *views; /* for each of the run's arrays, in the host's addresses */
    bool may_stop;
    struct rdx_miss {
        uint64_t inverted_start, end;
    } * misses; /* null unless they are to be recorded */
    unsigned slots;
    unsigned stopped; /* the reasons */
};

/* The run's record then says whether the CPU must do the work after all. */
redux_status rdx_guess_on_gpu(struct rdx_run *run, const struct rdx_work *work, enum rdx_place place);
/* Fills in a kernel's redux_tests, once its arrays have been moved. */
void rdx_set_views(const struct rdx_run *run, uint64_t *tests);

#endif
