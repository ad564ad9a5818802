/* Where segments begin, on the CPU, however they were given. Segment `count` begins where the last ends. */
#ifndef RDX_SEGMENTS_BOUNDS_H
#define RDX_SEGMENTS_BOUNDS_H

#include "segments.h"

/* Whether the offsets or parents are in order and in range. The other functions rely on it. For parents,
 * `notes` may have room for the low bits of each segment's end, which spare reading them all again. */
bool rdx_indices_valid(const struct rdx_indices *indices, uint16_t *notes, unsigned thread_limit);

uint64_t rdx_segment_begin(const struct rdx_segments *segments, uint64_t segment);

/* The first segment that begins at or after a mark, or else the count. */
uint64_t rdx_segment_at_mark(const struct rdx_segments *segments, uint64_t mark);

/* Given bounds[0], where segment `first` begins, sets the ends of `count` segments in bounds[1] onwards. */
void rdx_segment_ends(const struct rdx_segments *segments, const uint16_t *notes, uint64_t first,
                      unsigned count, uint64_t *bounds);

#endif
