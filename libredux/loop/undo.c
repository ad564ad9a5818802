#include "config.h"

#include "base/program.h"
#include "base/scratch.h"
#include "guess.h"
#include "probe.h"
#include "run/bytes.h"
#include "undo.h"

enum { ALIGNMENT = 256 };

static size_t room_for(const struct rdx_array *array, bool on_gpu)
{
    const bool is_stored_in_place =
        array->access & REDUX_WRITES && (!on_gpu || array->memory >= RDX_MEMORY_REGION);
    return is_stored_in_place ? rdx_round_up(array->bytes, ALIGNMENT) : 0;
}

static size_t room_for_all(const struct rdx_run *run, bool on_gpu)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < run->array_count; i++)
        bytes += room_for(&run->arrays[i], on_gpu);
    return bytes;
}

/* The bytes between its stores may belong to another thread, whose own stores must not be undone. */
static bool can_restore(const struct rdx_array *array)
{
    return array->access & REDUX_WRITES_ALL ||
           (!(array->access & REDUX_UNBOUNDED) && !rdx_program_has(RDX_IS_CONCURRENT) &&
            (!(array->access & REDUX_GUARDED) || rdx_host_has(array->start, array->bytes)));
}

bool rdx_undo_keep(const struct rdx_run *run, struct rdx_undo *undo)
{
    const struct rdx_array *const end = run->arrays + run->array_count;
    const size_t bytes = run->loop->redux_watched_count ? room_for_all(run, false) : 0;
    undo->kept = NULL;
    if (bytes == 0)
        return true;
    for (const struct rdx_array *array = run->arrays; array < end; array++)
        if (array->access & REDUX_WRITES && !can_restore(array))
            return false;
    unsigned char *to = undo->kept = rdx_scratch_take(bytes);
    for (const struct rdx_array *array = run->arrays; array < end && to; to += room_for(array++, false))
        if (room_for(array, false))
            rdx_copy_on_threads(to, rdx_pointer(array->start), array->bytes, rdx_loop_threads(run));
    return undo->kept != NULL;
}

void rdx_undo_end(const struct rdx_run *run, const struct rdx_undo *undo, bool restores)
{
    const unsigned char *from = restores ? undo->kept : NULL;
    for (const struct rdx_array *array = run->arrays; array < run->arrays + run->array_count && from;
         from += room_for(array++, false))
        if (room_for(array, false))
            rdx_store_changes(rdx_pointer(array->start), rdx_pointer(array->start), from, array->bytes,
                              false);
    rdx_scratch_give(undo->kept);
}

static redux_status copy_on_gpu(const struct rdx_queue *queue, const struct rdx_run *run, CUdeviceptr kept,
                                bool restores)
{
    CUresult result = CUDA_SUCCESS;
    for (const struct rdx_array *array = run->arrays;
         array < run->arrays + run->array_count && kept && !result; kept += room_for(array++, true)) {
        const CUdeviceptr own = array->start + array->shift;
        if (room_for(array, true))
            result =
                rdx_cu.copy_within(restores ? own : kept, restores ? kept : own, array->bytes, queue->stream);
    }
    return rdx_cuda_check(result, "keeping a copy of what a loop stores over");
}

/* A loop that reads nothing that it stores will store the same again, unless a load turns out to be from a
 * watched store. */
redux_status rdx_gpu_undo_keep(const struct rdx_queue *queue, const struct rdx_run *run,
                               struct rdx_gpu_undo *undo)
{
    const struct rdx_attempt *attempt = run->attempt;
    const bool needs_undo =
        attempt->may_stop && (run->loop->redux_watched_count || !rdx_loop_can_repeat(run));
    const size_t misses =
                     attempt->misses ? rdx_round_up(attempt->slots * sizeof *attempt->misses, ALIGNMENT) : 0,
                 kept = needs_undo ? room_for_all(run, true) : 0;
    *undo = (struct rdx_gpu_undo){0};
    if (misses + kept == 0)
        return REDUX_OK;
    redux_status status = rdx_lease_acquire(queue, misses + kept, &undo->lease);
    if (status != REDUX_OK)
        return status;
    undo->misses = misses ? undo->lease->work : 0;
    undo->kept = kept ? undo->lease->work + misses : 0;
    if (misses)
        status = rdx_queue_zero(queue, undo->misses, misses);
    if (status != REDUX_OK || (status = copy_on_gpu(queue, run, undo->kept, false)) != REDUX_OK)
        rdx_lease_release(queue, undo->lease, RDX_LEASE_QUEUED);
    return status;
}

redux_status rdx_gpu_undo_end(const struct rdx_queue *queue, const struct rdx_run *run,
                              const struct rdx_gpu_undo *undo)
{
    const struct rdx_attempt *attempt = run->attempt;
    redux_status status = attempt->stopped ? copy_on_gpu(queue, run, undo->kept, true) : REDUX_OK;
    if (status == REDUX_OK && attempt->stopped && undo->misses)
        status = rdx_cuda_check(rdx_cu.download(attempt->misses, undo->misses,
                                                attempt->slots * sizeof *attempt->misses, queue->stream),
                                "copying from the GPU");
    if (status == REDUX_OK && attempt->stopped)
        status = rdx_queue_wait(queue);
    rdx_lease_release(queue, undo->lease,
                      status == REDUX_OK && run->record.on_gpu ? RDX_LEASE_FINISHED : RDX_LEASE_QUEUED);
    return status;
}
