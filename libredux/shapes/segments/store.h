/* From the states of segments to their results, on the CPU. */
#ifndef RDX_SEGMENTS_STORE_H
#define RDX_SEGMENTS_STORE_H

#include "segments.h"

/* Stores the results of `count` segments from `first` on. The ith runs from bounds[i] to bounds[i + 1]. */
void rdx_segments_store(const struct rdx_segments *segments, uint64_t first, unsigned count,
                        const uint64_t *bounds, const struct rdx_state *states);

#endif
