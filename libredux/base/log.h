/* What REDUX_LOG=1 says about each reduction. */
#ifndef RDX_LOG_H
#define RDX_LOG_H

#include <stdbool.h>
#include <stdint.h>

enum rdx_choice { RDX_CHOICE_DEFAULT, RDX_CHOICE_TUNED, RDX_CHOICE_CACHED, RDX_CHOICE_FORCED };

/* How a reduction ran. The back end fills it in. */
struct rdx_record {
    bool on_gpu;
    unsigned threads; /* CPU; 0 if it ran in order */
    const char *variant;
    unsigned block, unroll;
    enum rdx_choice choice;
    bool has_stored; /* the GPU may have changed what the work reads, so the CPU cannot stand in */
    bool needs_cpu;  /* the GPU has found that the CPU must do the work after all */
};

void rdx_log(const char *name, uint64_t n, const struct rdx_record *record);

#endif
