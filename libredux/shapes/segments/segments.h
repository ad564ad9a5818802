/* A checked reduction of segments, and how both back ends share out its work.
 *
 * Segment s, whose first element is b, begins at the mark b + s * RDX_SEGMENT_WEIGHT, so marks measure the
 * work of elements and segments alike. They are cut into windows, each a power of two of tiles in size. A
 * segment is cut into pieces of that same size, which are subtrees of its fixed order, and a piece belongs to
 * the window that it begins in. No window then has more than twice its share, and its size has no effect on
 * the bits.
 *
 * The pieces of a segment that begins in window w keep their states in slots 2w, 2w + 1 and so on. No other
 * segment with several pieces can begin soon enough to need the same slots. */
#ifndef RDX_SEGMENTS_H
#define RDX_SEGMENTS_H

#include "base/status.h"
#include "run/shape.h"

enum { RDX_SEGMENT_WEIGHT = 4 };

enum rdx_cut { RDX_BY_OFFSETS, RDX_BY_LENGTH, RDX_BY_PARENTS };

struct rdx_segments {
    struct rdx_problem problem;
    enum rdx_cut cut;
    struct rdx_indices indices;
    uint64_t length; /* for RDX_BY_LENGTH; at most n */
    uint64_t count;
    void *results;
};

/* The order of the work's arrays. y is there only if the map reads it. */
enum { RDX_SEGMENTS_RESULTS, RDX_SEGMENTS_STATUS, RDX_SEGMENTS_INDICES, RDX_SEGMENTS_X, RDX_SEGMENTS_Y };

static inline uint64_t rdx_segments_marks(const struct rdx_segments *segments)
{
    return segments->problem.n + segments->count * RDX_SEGMENT_WEIGHT;
}

/* How many windows of 2^shift marks there are. */
static inline uint64_t rdx_segments_windows(const struct rdx_segments *segments, unsigned shift)
{
    return (rdx_segments_marks(segments) >> shift) + 1;
}

/* Fails with REDUX_ERROR_DATA. */
redux_status rdx_segments_bad_data(const struct rdx_segments *segments);

/* The back ends. The work's context is a struct rdx_segments. */
redux_status rdx_segments_cpu(const struct rdx_work *work, struct rdx_record *record);
redux_status rdx_segments_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                              struct rdx_record *record);

#endif
