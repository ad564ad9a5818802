#include "config.h"

#include "copy.h"
#include "dispatch.h"
#include "region.h"

static const redux_options *options_of(const struct rdx_work *work)
{
    static const redux_options of_loops = {.flags = REDUX_READY};
    return work->problem ? &work->problem->options : &of_loops;
}

static bool shares_stores_with_copy(const struct rdx_work *work, const struct rdx_array *array)
{
    for (const struct rdx_array *other = work->arrays; other < work->arrays + work->count; other++)
        if (other->memory < RDX_MEMORY_REGION && (other->access | array->access) & REDUX_WRITES &&
            rdx_overlap(array, other))
            return true;
    return false;
}

/* An array that a data region cannot keep is copied. Whatever overlaps it must then use the same copy. */
static void leave_regions(const struct rdx_work *work)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (struct rdx_array *array = work->arrays; array < work->arrays + work->count; array++)
            if (array->memory == RDX_MEMORY_REGION && shares_stores_with_copy(work, array)) {
                array->memory = RDX_MEMORY_HOST;
                array->shift = 0;
                changed = true;
            }
    }
}

static redux_status use_region(const struct rdx_work *work, const struct rdx_queue *queue)
{
    redux_status status = rdx_region_admit(queue, work->arrays, work->count);
    if (status != REDUX_OK || !rdx_resident_first())
        return status;
    if (queue->stream &&
        (status = rdx_stream_wait(NULL, queue->context)) != REDUX_OK) /* loops may still be running */
        return status;
    leave_regions(work);
    return rdx_region_before_gpu(work->arrays, work->count);
}

/* A region must notice what it can never keep, or it would go on copying that for each loop. */
static void charge_unkept(const struct rdx_work *work)
{
    enum { PASSES = 4 }; /* there and back, and on the host before and after */
    for (const struct rdx_array *array = work->arrays; array < work->arrays + work->count; array++) {
        const double ns = array->access & RDX_NEVER_KEPT ? PASSES * rdx_copy_ns(array->bytes) : 0;
        rdx_copying.modelled_ns += ns;
        rdx_copying.measured_ns += ns;
    }
}

static redux_status run_with_copies(const struct rdx_work *work, const struct rdx_queue *queue,
                                    struct rdx_record *record)
{
    struct rdx_copies copies;
    charge_unkept(work);
    redux_status status = rdx_copy_in(queue, work->arrays, work->count, &copies);
    if (status == REDUX_OK && (status = work->gpu(work, queue, record)) == REDUX_OK && !record->needs_cpu)
        status = rdx_copy_out(queue, work->arrays, work->count, &copies, !work->problem);
    rdx_copies_free(queue, &copies);
    return status;
}

static redux_status run_on_gpu(const struct rdx_work *work, const redux_options *options,
                               struct rdx_record *record)
{
    const bool async = options->flags & REDUX_ASYNC;
    struct rdx_queue queue;
    redux_status status = rdx_queue_open(&queue, options->stream, async, work->arrays, work->count);
    if (status != REDUX_OK)
        return status;
    status = async ? rdx_map_pinned(work->arrays, work->count) : use_region(work, &queue);
    if (status == REDUX_OK)
        status = async || work->in_pieces ? work->gpu(work, &queue, record)
                                          : run_with_copies(work, &queue, record);
    rdx_queue_close(&queue);
    return status;
}

static redux_status run_on_cpu(const struct rdx_work *work, const redux_options *options,
                               struct rdx_record *record)
{
    redux_status status = rdx_await_stream(options, work->arrays, work->count);
    if (status != REDUX_OK || (status = rdx_region_before_host(work->arrays, work->count)) != REDUX_OK ||
        (status = work->cpu(work, record)) != REDUX_OK)
        return status;
    return rdx_region_after_host(work->arrays, work->count);
}

/* The caller's own mistakes are no better on the CPU. */
static bool cpu_stands_in(const struct rdx_work *work, enum rdx_place place, redux_status status,
                          const struct rdx_record *record)
{
    if (status == REDUX_OK)
        return record->needs_cpu;
    return place == RDX_ON_GPU && !record->has_stored &&
           !(work->problem && (status == REDUX_ERROR_ARGUMENT || status == REDUX_ERROR_DATA));
}

redux_status rdx_dispatch_to_gpu(const struct rdx_work *work, enum rdx_place place, struct rdx_record *record)
{
    *record = (struct rdx_record){0};
    const redux_status status = run_on_gpu(work, options_of(work), record);
    record->needs_cpu = cpu_stands_in(work, place, status, record);
    return record->needs_cpu ? REDUX_OK : status;
}

redux_status rdx_dispatch_placed(const struct rdx_work *work, enum rdx_place place, struct rdx_record *record)
{
    if (place != RDX_ON_CPU) {
        const redux_status status = rdx_dispatch_to_gpu(work, place, record);
        if (!record->needs_cpu)
            return status;
    }
    *record = (struct rdx_record){0};
    return run_on_cpu(work, options_of(work), record);
}

redux_status rdx_dispatch(const struct rdx_work *work, struct rdx_record *record)
{
    const redux_options *options = &work->problem->options;
    const struct rdx_wish wish = {.device = options->device, .async = options->flags & REDUX_ASYNC};
    const bool has_no_piece = work->in_pieces && work->problem->n == 0 && !wish.async;
    enum rdx_place place;
    const redux_status status = rdx_place(&wish, work->arrays, work->count, &place);
    return status != REDUX_OK ? status : rdx_dispatch_placed(work, has_no_piece ? RDX_ON_CPU : place, record);
}
