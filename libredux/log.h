/* What REDUX_LOG=1 says about each reduction. */
#ifndef RDX_LOG_H
#define RDX_LOG_H

#include <stdbool.h>
#include <stdint.h>

enum rdx_choice { RDX_CHOICE_DEFAULT, RDX_CHOICE_TUNED, RDX_CHOICE_CACHED, RDX_CHOICE_FORCED };

/* How a reduction ran. The back end fills it in. */
struct rdx_trace {
    bool on_gpu;
    unsigned threads; /* CPU; 0 if it ran in order */
    const char *variant;
    unsigned block, unroll;
    enum rdx_choice choice;
};

void rdx_log(const char *name, uint64_t n, const struct rdx_trace *trace);

#endif
