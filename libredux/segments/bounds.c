#include "config.h"

#include "bounds.h"
#include "cpu/pool.h"
#include "kernels.h"

#include <stdatomic.h>

enum { CHECK_CHUNK = 1 << 15 };

static uint64_t index_at(const struct rdx_indices *indices, uint64_t i)
{
    return indices->width == 4 ? ((const uint32_t *)indices->at)[i] : ((const uint64_t *)indices->at)[i];
}

static const struct rdx_index_loops *kernels_for(const struct rdx_indices *indices)
{
    return &RDX_ISA_PICK(rdx_index_table)->of_width[indices->width == 8];
}

struct check {
    const struct rdx_indices *indices;
    atomic_bool failed;
};

/* Each chunk also looks at the first index of the next. */
static void check_chunk(void *context, uint64_t chunk, unsigned worker)
{
    struct check *check = context;
    const struct rdx_indices *indices = check->indices;
    const uint64_t first = chunk * CHECK_CHUNK;
    (void)worker;
    if (!kernels_for(indices)->sorted(indices->at, first, RDX_MIN(indices->total - first, CHECK_CHUNK + 1)))
        atomic_store(&check->failed, true);
}

bool rdx_indices_valid(const struct rdx_indices *indices, unsigned thread_limit)
{
    struct check check = {indices, false};
    if (indices->total == 0)
        return true;
    rdx_pool_run(rdx_pool_threads((double)(indices->total * indices->width) / 32, thread_limit),
                 rdx_divide_up(indices->total, CHECK_CHUNK), check_chunk, &check);
    return !atomic_load(&check.failed) && index_at(indices, indices->total - 1) < indices->bound;
}

/* The first element from `low` on whose parent is at least `segment`. It gallops, to stay near `low`. */
static uint64_t search_parents(const struct rdx_indices *parents, uint64_t low, uint64_t segment)
{
    uint64_t high = low;
    for (uint64_t leap = 16; high < parents->total && index_at(parents, high) < segment; leap *= 2) {
        low = high + 1;
        high = RDX_MIN(high + leap, parents->total);
    }
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (index_at(parents, middle) < segment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t rdx_segment_begin(const struct rdx_segments *segments, uint64_t segment)
{
    switch (segments->cut) {
    case RDX_BY_OFFSETS: return index_at(&segments->indices, segment);
    case RDX_BY_LENGTH: return RDX_MIN(segment * segments->length, segments->problem.n);
    default: return search_parents(&segments->indices, 0, segment);
    }
}

/* With parents, one of them tells: that of the last element which would have to come before the segment. */
static bool begins_at_or_after(const struct rdx_segments *segments, uint64_t segment, uint64_t place)
{
    if (segment * RDX_SEGMENT_WEIGHT >= place)
        return true;
    const uint64_t element = place - segment * RDX_SEGMENT_WEIGHT;
    if (segments->cut == RDX_BY_PARENTS)
        return element <= segments->problem.n && index_at(&segments->indices, element - 1) < segment;
    return rdx_segment_begin(segments, segment) >= element;
}

uint64_t rdx_segment_at_place(const struct rdx_segments *segments, uint64_t place)
{
    uint64_t low = 0, high = segments->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (begins_at_or_after(segments, middle, place))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Samples of the parents, about two to a segment, give each end to within their spacing. */
static void ends_of_parents(const struct rdx_indices *parents, uint64_t first, unsigned count,
                            uint64_t *bounds)
{
    const uint64_t end = search_parents(parents, bounds[0], first + count), mean = (end - bounds[0]) / count;
    const uint64_t spacing = mean < 8 ? 1 : UINT64_C(1) << rdx_log2_up(mean / 4);
    kernels_for(parents)->find_ends(parents->at, end, spacing, first, count, bounds);
}

void rdx_segment_ends(const struct rdx_segments *segments, uint64_t first, unsigned count, uint64_t *bounds)
{
    if (segments->cut == RDX_BY_OFFSETS) {
        kernels_for(&segments->indices)->widen(segments->indices.at, first + 1, count, bounds + 1);
    } else if (segments->cut == RDX_BY_PARENTS) {
        ends_of_parents(&segments->indices, first, count, bounds);
    } else {
        const uint64_t length = segments->length;
        _Pragma("GCC unroll 4") for (uint64_t i = 1, end = bounds[0]; i <= count; i++) bounds[i] = end +=
            length;
        bounds[count] = RDX_MIN(bounds[count], segments->problem.n);
    }
}
