#include "config.h"

#include "base/pool.h"
#include "bounds.h"
#include "kernels.h"

#include <stdatomic.h>
#include <string.h>

enum { CHECK_CHUNK = 1 << 15, NOTES_AT_ONCE = 256, READ_AHEAD = 4096 };

static const struct rdx_index_loops *kernels_for(const struct rdx_indices *indices)
{
    return &RDX_ISA_PICK(rdx_index_table)->of_width[indices->width == 8];
}

/* The first element from `low` on whose parent is at least `segment`. It gallops, to stay near `low`. */
static uint64_t search_parents(const struct rdx_indices *parents, uint64_t low, uint64_t segment)
{
    uint64_t high = low;
    for (uint64_t leap = 16; high < parents->total && rdx_index_at(parents, high) < segment; leap *= 2) {
        low = high + 1;
        high = RDX_MIN(high + leap, parents->total);
    }
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (rdx_index_at(parents, middle) < segment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t rdx_segment_begin(const struct rdx_segments *segments, uint64_t segment)
{
    switch (segments->cut) {
    case RDX_BY_OFFSETS: return rdx_index_at(&segments->indices, segment);
    case RDX_BY_LENGTH: return RDX_MIN(segment * segments->length, segments->problem.n);
    default: return search_parents(&segments->indices, 0, segment);
    }
}

/* With parents, it is enough to read that of the last element that would have to precede the segment. */
static bool begins_at_or_after(const struct rdx_segments *segments, uint64_t segment, uint64_t mark)
{
    if (segment * RDX_SEGMENT_WEIGHT >= mark)
        return true;
    const uint64_t element = mark - segment * RDX_SEGMENT_WEIGHT;
    if (segments->cut == RDX_BY_PARENTS)
        return element <= segments->problem.n && rdx_index_at(&segments->indices, element - 1) < segment;
    return rdx_segment_begin(segments, segment) >= element;
}

uint64_t rdx_segment_at_mark(const struct rdx_segments *segments, uint64_t mark)
{
    uint64_t low = 0, high = segments->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (begins_at_or_after(segments, middle, mark))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Samples of the parents, about two to a segment, give each end to within their spacing. */
static void ends_of_parents(const struct rdx_indices *parents, uint64_t first, unsigned count, size_t ahead,
                            uint64_t *bounds)
{
    const uint64_t end = search_parents(parents, bounds[0], first + count), mean = (end - bounds[0]) / count;
    const uint64_t spacing = mean < 8 ? 1 : UINT64_C(1) << rdx_log2_up(mean / 4);
    kernels_for(parents)->find_ends(parents->at, end, spacing, first, count, ahead, bounds);
}

/* The low bits give each length unless one is too long for them, and then the last end falls short. */
static bool ends_from_notes(const struct rdx_indices *parents, const uint16_t *notes, uint64_t first,
                            unsigned count, uint64_t *bounds)
{
    for (size_t s = 0; s < count; s++)
        bounds[s + 1] = bounds[s] + (uint16_t)(notes[first + s] - (s ? notes[first + s - 1] : bounds[0]));
    return bounds[count] == parents->total || rdx_index_at(parents, bounds[count]) >= first + count;
}

void rdx_segment_ends(const struct rdx_segments *segments, const uint16_t *notes, uint64_t first,
                      unsigned count, uint64_t *bounds)
{
    if (segments->cut == RDX_BY_OFFSETS) {
        kernels_for(&segments->indices)->widen(segments->indices.at, first + 1, count, bounds + 1);
    } else if (segments->cut == RDX_BY_PARENTS) {
        if (!notes || !ends_from_notes(&segments->indices, notes, first, count, bounds))
            ends_of_parents(&segments->indices, first, count, READ_AHEAD, bounds);
    } else {
        const uint64_t length = segments->length;
        _Pragma("GCC unroll 4") for (uint64_t i = 1, end = bounds[0]; i <= count; i++) bounds[i] = end +=
            length;
        bounds[count] = RDX_MIN(bounds[count], segments->problem.n);
    }
}

struct check {
    const struct rdx_indices *indices;
    uint16_t *notes;
    atomic_bool failed;
};

/* Notes the segments that end after element `first` and by `last`, and meanwhile asks for the next chunk. If
 * the parents are bad elsewhere, other threads may be noting the same segments. */
static void note_ends(const struct check *check, uint64_t first, uint64_t last)
{
    struct rdx_indices parents = *check->indices;
    uint64_t bounds[NOTES_AT_ONCE + 1] = {first};
    uint16_t *notes = check->notes;
    const uint64_t stop = rdx_index_at(&parents, last);
    parents.total = last + 1;
    for (uint64_t segment = rdx_index_at(&parents, first), count; segment < stop;
         segment += count, bounds[0] = bounds[count]) {
        count = RDX_MIN(stop - segment, NOTES_AT_ONCE);
        ends_of_parents(&parents, segment, (unsigned)count, (size_t)CHECK_CHUNK * parents.width, bounds);
        for (size_t s = 0; s < count; s++)
            __atomic_store_n(&notes[segment + s], (uint16_t)bounds[s + 1], __ATOMIC_RELAXED);
    }
}

/* Each chunk also looks at the first index of the next. */
static void check_chunk(void *context, uint64_t chunk, unsigned worker)
{
    struct check *check = context;
    const struct rdx_indices *indices = check->indices;
    const uint64_t first = chunk * CHECK_CHUNK, last = RDX_MIN(first + CHECK_CHUNK, indices->total - 1);
    (void)worker;
    if (atomic_load(&check->failed))
        return;
    if (!kernels_for(indices)->sorted(indices->at, first, last - first + 1) ||
        rdx_index_at(indices, last) >= indices->bound)
        atomic_store(&check->failed, true);
    else if (check->notes)
        note_ends(check, first, last);
}

bool rdx_indices_valid(const struct rdx_indices *indices, uint16_t *notes, unsigned thread_limit)
{
    struct check check = {indices, notes, false};
    if (indices->total == 0)
        return true;
    rdx_pool_run(rdx_pool_threads((double)(indices->total * indices->width) / 32, thread_limit),
                 rdx_divide_up(indices->total, CHECK_CHUNK), check_chunk, &check);
    if (atomic_load(&check.failed))
        return false;
    if (notes) { /* for the segments before the first parent, and from the last on */
        memset(notes, 0, rdx_index_at(indices, 0) * sizeof *notes);
        for (uint64_t segment = rdx_index_at(indices, indices->total - 1); segment < indices->bound;
             segment++)
            notes[segment] = (uint16_t)indices->total;
    }
    return true;
}
