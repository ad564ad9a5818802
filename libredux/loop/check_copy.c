/* REDUX_CHECK=1: a private copy of a loop's arrays on the host. Arrays that overlap still do in the copy. */
#include "config.h"

#include "check.h"

#include "base/status.h"
#include "run/bytes.h"
#include "run/copy.h"
#include "run/region.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

redux_status rdx_check_read(unsigned char *to, const struct rdx_array *array)
{
    if (array->memory >= RDX_MEMORY_MANAGED)
        return rdx_fetch_value(to, array);
    const redux_status status = rdx_region_before_host(array, 1);
    if (status != REDUX_OK)
        return status;
    if (array->access & REDUX_GUARDED && array->memory != RDX_MEMORY_PINNED)
        return rdx_read_what_exists(to, array);
    memcpy(to, rdx_pointer(array->start), array->bytes);
    return REDUX_OK;
}

/* The smallest range that holds this array and all that overlap it, however indirectly. */
static struct rdx_array cluster(const struct rdx_run *run, unsigned index)
{
    struct rdx_array hull = run->arrays[index];
    for (unsigned pass = 0; pass < run->array_count; pass++)
        for (unsigned i = 0; i < run->array_count; i++) {
            const struct rdx_array *other = &run->arrays[i];
            if (other->bytes == 0 || other->start >= rdx_array_end(&hull) ||
                hull.start >= rdx_array_end(other))
                continue;
            const uintptr_t end = RDX_MAX(rdx_array_end(&hull), rdx_array_end(other));
            hull.start = RDX_MIN(hull.start, other->start);
            hull.bytes = end - hull.start;
            hull.access |= other->access;
        }
    return hull;
}

static bool stays_put(const struct rdx_array *array)
{
    return !(array->access & REDUX_WRITES) &&
           (array->memory == RDX_MEMORY_HOST || array->memory == RDX_MEMORY_REGION);
}

/* Sets the offset in the block of each array that needs a copy. Returns the block's size. */
static size_t lay_out(const struct rdx_run *run, size_t *offsets)
{
    size_t size = sizeof(struct rdx_outcome);
    for (unsigned i = 0; i < run->array_count; i++) {
        const struct rdx_array *array = &run->arrays[i], hull = cluster(run, i);
        if (array->bytes == 0 || stays_put(&hull))
            continue;
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (offsets[earlier] && run->arrays[earlier].start - hull.start < hull.bytes)
                offsets[i] = offsets[earlier] + array->start - run->arrays[earlier].start;
        if (offsets[i])
            continue;
        size = rdx_round_up(size, ALIGNMENT) + hull.start % ALIGNMENT;
        offsets[i] = size + array->start - hull.start;
        if (__builtin_add_overflow(size, hull.bytes, &size) || size > PTRDIFF_MAX)
            return PTRDIFF_MAX;
    }
    return size;
}

static redux_status copy_array(struct rdx_copy *copy, unsigned index, size_t offset)
{
    const struct rdx_array *array = &copy->run->arrays[index];
    if (array->access & REDUX_UNBOUNDED && array->memory >= RDX_MEMORY_MANAGED)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the extent of %s is not known; give it in an in() clause",
                        array->name);
    if (offset == 0)
        return rdx_region_before_host(array, 1);
    copy->arrays[index] = (unsigned char *)copy->outcome + offset;
    const uintptr_t moved = (uintptr_t)copy->arrays[index] + array->anchor - array->start;
    memcpy(copy->captures + copy->run->call->redux_extents[index].redux_capture, &moved, sizeof moved);
    return rdx_check_read(copy->arrays[index], array);
}

redux_status rdx_check_copy(const struct rdx_run *run, struct rdx_copy *copy)
{
    const unsigned count = run->array_count;
    size_t offsets[count + 1];
    memset(offsets, 0, sizeof offsets);
    void *block = NULL;
    *copy = (struct rdx_copy){run, NULL, lay_out(run, offsets), calloc(count + 1, sizeof *copy->arrays),
                              malloc(run->loop->redux_captures_size)};
    if (!copy->arrays || !copy->captures || posix_memalign(&block, ALIGNMENT, copy->size) != 0)
        return rdx_out_of_memory();
    copy->outcome = memset(block, 0, copy->size);
    memcpy(copy->captures, run->call->redux_captures, run->loop->redux_captures_size);
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < count && status == REDUX_OK; i++)
        status = copy_array(copy, i, offsets[i]);
    return status;
}

void rdx_check_free_copy(struct rdx_copy *copy)
{
    free(copy->outcome);
    free(copy->arrays);
    free(copy->captures);
}
