/* Placement: a reduction runs where its data is. The CPU reads ordinary memory several times faster than the
 * bus can carry it, so such data moves only on request, or for work that repays the copy. */
#include "config.h"

#include "base/env.h"
#include "base/keep_errno.h"
#include "base/status.h"
#include "copy.h"
#include "cuda/driver.h"
#include "cuda/pointer.h"
#include "place.h"
#include "region.h"

#include <string.h>

static redux_status locate(struct rdx_array *arrays, unsigned count)
{
    const bool cuda = rdx_cuda_active();
    for (unsigned i = 0; i < count; i++) {
        struct rdx_array *array = &arrays[i];
        const bool touched = array->bytes > 0 || array->access & REDUX_UNBOUNDED;
        if (!cuda || !touched || rdx_region_holds(array))
            continue;
        const redux_status status = rdx_pointer_locate(array);
        if (status != REDUX_OK)
            return status;
    }
    return REDUX_OK;
}

/* A copy needs to know how much to take, or to be able to guess. Pointers that a loop loads may lead into its
 * `resident` arrays, which must have no copy. */
static const struct rdx_array *first_uncopyable(const struct rdx_array *arrays, unsigned count, bool resident)
{
    for (unsigned i = 0; i < count; i++)
        if (arrays[i].access & REDUX_UNBOUNDED && arrays[i].start && arrays[i].memory < RDX_MEMORY_MANAGED &&
            (!(arrays[i].access & REDUX_GUESSED) || (resident && arrays[i].access & REDUX_ANYWHERE)))
            return &arrays[i];
    return NULL;
}

static redux_status check_reachable(const struct rdx_array *arrays, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (arrays[i].bytes > 0 && arrays[i].memory == RDX_MEMORY_HOST)
            return rdx_fail(
                REDUX_ERROR_ARGUMENT,
                "%s is ordinary host memory; an asynchronous call needs device, managed or pinned memory",
                arrays[i].name);
    return REDUX_OK;
}

redux_device rdx_default_device(void)
{
    const redux_device device = rdx_env()->device;
    return device == REDUX_DEVICE_GPU && rdx_cuda_lost_by_fork() ? REDUX_DEVICE_CPU : device;
}

static bool gains(const struct rdx_wish *wish, const struct rdx_array *arrays, unsigned count)
{
    const enum rdx_advice advice = rdx_region_advice(arrays, count, wish->cpu_ns, wish->measured_ns);
    return advice == RDX_NO_ADVICE ? wish->repays_copy && wish->repays_copy(wish->context)
                                   : advice == RDX_USE_GPU;
}

redux_status rdx_place(const struct rdx_wish *wish, struct rdx_array *arrays, unsigned count,
                       enum rdx_place *place)
{
    *place = RDX_ON_CPU;
    if (wish->device == REDUX_DEVICE_CPU)
        return REDUX_OK;
    redux_status status = locate(arrays, count);
    if (status != REDUX_OK)
        return status;

    bool resident = false, device_only = false;
    for (unsigned i = 0; i < count; i++) {
        resident |= arrays[i].memory >= RDX_MEMORY_MANAGED;
        device_only |= arrays[i].memory == RDX_MEMORY_DEVICE;
    }
    const struct rdx_array *uncopyable = first_uncopyable(arrays, count, resident);
    if (device_only && uncopyable)
        return rdx_fail(
            REDUX_ERROR_UNSUPPORTED,
            "some data is on the GPU, but %s cannot be copied there: give its extent in an in() clause",
            uncopyable->name);

    const redux_device device = wish->device != REDUX_DEVICE_AUTO ? wish->device : rdx_default_device();
    const bool free_to_move = !wish->avoid_gpu && !uncopyable;
    if (device_only || wish->async || (device == REDUX_DEVICE_GPU && free_to_move)) {
        *place = RDX_ONLY_GPU;
        if ((status = rdx_cuda_start()) != REDUX_OK)
            return status;
        return wish->async ? check_reachable(arrays, count) : REDUX_OK;
    }
    if (device == REDUX_DEVICE_AUTO && free_to_move &&
        (resident || wish->prefer_gpu || gains(wish, arrays, count)) && rdx_cuda_start() == REDUX_OK)
        *place = RDX_ON_GPU;
    return REDUX_OK;
}

/* A result is usually a caller's local variable, and asking the driver about it would take 100 ns. A stack's
 * mapping goes on for more than this above its first frame. */
static bool is_nearby_local(uintptr_t address)
{
    enum { NEARBY = 2048 };
    return address - (uintptr_t)__builtin_frame_address(0) < NEARBY;
}

bool rdx_on_host(const void *address)
{
    RDX_KEEP_ERRNO;
    enum { MEMORY_TYPE = 2 };
    static const int wanted = MEMORY_TYPE;
    unsigned type = 0;
    return is_nearby_local((uintptr_t)address) ||
           (rdx_cu.pointer_attributes(1, &wanted, (void *[]){&type}, (uintptr_t)address) == CUDA_SUCCESS &&
            type == 0);
}

/* Host memory that kernels and queued copies can use too. */
static bool is_shared(const struct rdx_array *array)
{
    return array->memory == RDX_MEMORY_PINNED || array->memory == RDX_MEMORY_MANAGED ||
           (array->memory == RDX_MEMORY_HOST && array->context);
}

/* A stream that the caller has named may write any memory, through a host function. */
redux_status rdx_await_stream(const redux_options *options, const struct rdx_array *arrays, unsigned count)
{
    if (options->flags & REDUX_READY)
        return REDUX_OK;
    for (unsigned i = 0; i < count; i++)
        if (is_shared(&arrays[i]))
            return rdx_stream_wait(options->stream, arrays[i].context);
    return options->stream && rdx_cuda_active() ? rdx_stream_wait(options->stream, NULL) : REDUX_OK;
}

redux_status rdx_deliver(const redux_options *options, struct rdx_array *output, const void *value,
                         bool from_gpu)
{
    const bool on_host = options->device == REDUX_DEVICE_CPU || is_nearby_local(output->start);
    redux_status status = on_host ? REDUX_OK : locate(output, 1);
    if (status == REDUX_OK && !from_gpu && is_shared(output))
        status = rdx_await_stream(options, output, 1);
    if (status != REDUX_OK)
        return status;
    if (output->memory == RDX_MEMORY_DEVICE)
        return rdx_copy_value(options->stream, output, value);
    memcpy(rdx_pointer(output->start), value, output->bytes);
    return rdx_region_after_host(output, 1);
}
