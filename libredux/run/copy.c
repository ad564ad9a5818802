#include "config.h"

#include "base/profile.h"
#include "base/scratch.h"
#include "bytes.h"
#include "copy.h"
#include "region.h"
#include "relay.h"

#include <stdlib.h>

enum { ALIGNMENT = 256, LARGEST_LEASED = 32 << 20 };

static bool needs_copy(const struct rdx_array *array)
{
    return array->memory <= RDX_MEMORY_PINNED && array->bytes > 0;
}

static int by_start(const void *a, const void *b)
{
    const uintptr_t left = ((const struct rdx_span *)a)->array.start,
                    right = ((const struct rdx_span *)b)->array.start;
    return (left > right) - (left < right);
}

static bool covers(const struct rdx_array *array, uintptr_t start, uintptr_t end)
{
    return array->access & REDUX_WRITES_ALL && array->start == start && rdx_array_end(array) == end;
}

static void merge(struct rdx_array *into, const struct rdx_array *other)
{
    const uintptr_t end = RDX_MAX(rdx_array_end(into), rdx_array_end(other));
    const bool all = covers(into, into->start, end) || covers(other, into->start, end);
    into->access = ((into->access | other->access) & ~(unsigned)(REDUX_WRITES_ALL | REDUX_STORES_REALS)) |
                   (all ? REDUX_WRITES_ALL : 0);
    into->bytes = end - into->start;
}

static void find_spans(const struct rdx_array *arrays, unsigned count, struct rdx_copies *copies)
{
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++)
        if (needs_copy(&arrays[i]))
            copies->spans[found++] = (struct rdx_span){.array = arrays[i]};
    qsort(copies->spans, found, sizeof *copies->spans, by_start);
    for (unsigned i = 0; i < found; i++) {
        struct rdx_array *last = copies->count ? &copies->spans[copies->count - 1].array : NULL;
        if (last && copies->spans[i].array.start < rdx_array_end(last))
            merge(last, &copies->spans[i].array);
        else
            copies->spans[copies->count++] = copies->spans[i];
    }
}

static size_t lay_out(struct rdx_copies *copies, CUdeviceptr base)
{
    size_t size = 0;
    for (unsigned i = 0; i < copies->count; i++) {
        struct rdx_array *span = &copies->spans[i].array;
        const size_t padding = rdx_copy_padding(span);
        span->shift = base + size + padding - span->start;
        if (__builtin_add_overflow(size, rdx_round_up(padding + span->bytes, ALIGNMENT), &size))
            return SIZE_MAX;
    }
    return size;
}

static redux_status allocate(const struct rdx_queue *queue, struct rdx_copies *copies)
{
    const size_t size = lay_out(copies, 0);
    const redux_status status =
        size <= LARGEST_LEASED
            ? rdx_lease_acquire(queue, size, &copies->lease)
            : rdx_cuda_check(rdx_cu.mem_alloc(&copies->allocation, size), "allocating a copy");
    if (status == REDUX_OK)
        lay_out(copies, copies->lease ? copies->lease->work : copies->allocation);
    return status;
}

static redux_status upload(const struct rdx_queue *queue, struct rdx_span *span)
{
    const struct rdx_array *array = &span->array;
    const bool writes_all = array->access & REDUX_WRITES_ALL, guarded = array->access & REDUX_GUARDED;
    redux_status status = rdx_region_before_host(array, 1);
    if (status != REDUX_OK || (writes_all && !(array->access & REDUX_READS)))
        return status;
    if (!writes_all && (guarded || array->access & REDUX_WRITES)) {
        if (!(span->before = rdx_scratch_take(array->bytes)))
            return rdx_out_of_memory();
        if (!guarded)
            rdx_copy_on_threads(span->before, rdx_pointer(array->start), array->bytes, 0);
        else if ((status = rdx_read_what_exists(span->before, array)) != REDUX_OK)
            return status;
    }
    const void *from = span->before ? span->before : rdx_pointer(array->start);
    rdx_profile_copy(array->name, array->bytes, true);
    return rdx_cuda_check(rdx_upload(queue, array->start + array->shift, from, array->bytes),
                          "copying to the GPU");
}

redux_status rdx_copy_in(const struct rdx_queue *queue, struct rdx_array *arrays, unsigned count,
                         struct rdx_copies *copies)
{
    copies->count = 0;
    copies->lease = NULL;
    copies->allocation = 0;
    if (count > RDX_MAX_ARRAYS)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "%u arrays are more than the limit of %d", count,
                        RDX_MAX_ARRAYS);
    find_spans(arrays, count, copies);
    redux_status status = copies->count ? allocate(queue, copies) : REDUX_OK;
    for (struct rdx_span *span = copies->spans; span < copies->spans + copies->count && status == REDUX_OK;
         span++) {
        for (unsigned i = 0; i < count; i++)
            if (needs_copy(&arrays[i]) && arrays[i].start - span->array.start < span->array.bytes)
                arrays[i].shift = span->array.shift;
        status = upload(queue, span);
    }
    return status;
}

static redux_status download(const struct rdx_queue *queue, const struct rdx_span *span)
{
    const struct rdx_array *array = &span->array;
    unsigned char *home = rdx_pointer(array->start),
                  *after = span->before ? rdx_scratch_take(array->bytes) : home;
    if (!after)
        return rdx_out_of_memory();
    rdx_profile_copy(array->name, array->bytes, false);
    redux_status status = rdx_cuda_check(
        rdx_download(queue, after, array->start + array->shift, array->bytes), "copying from the GPU");
    if (status == REDUX_OK && (status = rdx_queue_wait(queue)) == REDUX_OK && span->before)
        rdx_store_changes(home, span->before, after, array->bytes, rdx_stores_reals(array));
    if (span->before)
        rdx_scratch_give(after);
    return status != REDUX_OK ? status : rdx_region_after_host(array, 1);
}

/* Only the library can reach a region's copies, and it does so in the stream's order. */
static bool are_all_kept(const struct rdx_array *arrays, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (arrays[i].access && arrays[i].memory != RDX_MEMORY_REGION)
            return false;
    return true;
}

redux_status rdx_copy_out(const struct rdx_queue *queue, const struct rdx_array *arrays, unsigned count,
                          const struct rdx_copies *copies, bool may_go_on)
{
    if (!rdx_any_written(arrays, count))
        return REDUX_OK;
    redux_status status = may_go_on && are_all_kept(arrays, count) ? REDUX_OK : rdx_queue_wait(queue);
    if (status == REDUX_OK)
        status = rdx_region_after_gpu(arrays, count);
    for (unsigned i = 0; i < copies->count && status == REDUX_OK; i++)
        if (copies->spans[i].array.access & REDUX_WRITES)
            status = download(queue, &copies->spans[i]);
    return status;
}

void rdx_copies_free(const struct rdx_queue *queue, struct rdx_copies *copies)
{
    if (copies->count == 0)
        return;
    rdx_cu.stream_wait(queue->stream);
    for (unsigned i = 0; i < copies->count; i++)
        rdx_scratch_give(copies->spans[i].before);
    rdx_lease_release(queue, copies->lease, RDX_LEASE_FINISHED);
    if (copies->allocation)
        rdx_cu.mem_free(copies->allocation);
}

redux_status rdx_map_pinned(struct rdx_array *arrays, unsigned count)
{
    for (struct rdx_array *array = arrays; array < arrays + count; array++) {
        CUdeviceptr mapped;
        if (array->memory != RDX_MEMORY_PINNED)
            continue;
        const CUresult result = rdx_cu.host_device_pointer(&mapped, rdx_pointer(array->start), 0);
        if (result != CUDA_SUCCESS)
            return rdx_cuda_check(result, "mapping pinned memory");
        array->shift = mapped - array->start;
    }
    return REDUX_OK;
}

redux_status rdx_copy_value(CUstream stream, const struct rdx_array *to, const void *value)
{
    struct rdx_queue queue;
    redux_status status = rdx_cuda_start();
    if (status != REDUX_OK || (status = rdx_queue_open(&queue, stream, false, to, 1)) != REDUX_OK)
        return status;
    status = rdx_cuda_check(rdx_cu.upload(to->start, value, to->bytes, stream), "storing the result");
    status = status != REDUX_OK ? status : rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    return status;
}

redux_status rdx_fetch_value(void *to, const struct rdx_array *array)
{
    struct rdx_queue queue;
    redux_status status = rdx_queue_open(&queue, NULL, false, array, 1);
    if (status != REDUX_OK)
        return status;
    status = rdx_cuda_check(rdx_cu.download(to, array->start, array->bytes, NULL), "copying from the GPU");
    status = status != REDUX_OK ? status : rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    return status;
}
