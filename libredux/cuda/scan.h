/* Launches of the single-pass kernel of ptx/scan/frame.ptx. */
#ifndef RDX_CUDA_SCAN_H
#define RDX_CUDA_SCAN_H

#include "lease.h"
#include "model/fold.h"
#include "tuner.h"

/* The scope of the variables for the states that are scanned, where the source has others too. */
#define RDX_SCAN_SCOPE "scan"

enum { RDX_SCAN_OWN_ARGUMENTS = 10 };

/* Sets the frame's variables, for a state whose words have these sizes. A source takes `batch` rows at a
 * time. */
void rdx_bind_scan(struct rdx_variables *variables, const unsigned *word_sizes, unsigned words,
                   unsigned batch, bool segmented);

struct rdx_gpu_scan {
    struct rdx_module *module;
    uint64_t n;
    unsigned words;
    void *start;       /* the state before the first term, at 8 bytes to a word */
    size_t work_bytes; /* of scratch, which the kernel finds at its parameter `partials` */
    /* Queues what must come before the kernel; may be NULL. */
    redux_status (*prepare)(const struct rdx_queue *queue, const struct rdx_gpu_scan *scan);
    const void *context;
    bool early; /* the kernel suits rdx_launch_early */
    bool is_untypical;
    unsigned forced_unroll;
    void *arguments[RDX_SCAN_OWN_ARGUMENTS]; /* the source's own kernel parameters */

    struct rdx_lease *lease; /* on success, for the caller to release; the kernel posts when it is free */
};

redux_status rdx_scan_on_gpu(const struct rdx_queue *queue, struct rdx_gpu_scan *scan,
                             struct rdx_record *record);

#endif
