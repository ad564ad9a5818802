/* Where segments begin, on the CPU, however they were given. Segment `count` begins where the last ends. */
#ifndef RDX_SEGMENTS_BOUNDS_H
#define RDX_SEGMENTS_BOUNDS_H

#include "segments.h"

/* Whether the offsets or parents are in order and in range. The other functions rely on it. */
bool rdx_indices_valid(const struct rdx_indices *indices, unsigned thread_limit);

uint64_t rdx_segment_begin(const struct rdx_segments *segments, uint64_t segment);

/* The first segment that begins at or after a place, or else the count. */
uint64_t rdx_segment_at_place(const struct rdx_segments *segments, uint64_t place);

/* Given bounds[0], where segment `first` begins, sets the ends of `count` segments in bounds[1] onwards. */
void rdx_segment_ends(const struct rdx_segments *segments, uint64_t first, unsigned count, uint64_t *bounds);

#endif
