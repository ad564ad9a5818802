/* The single values that a rewritten file reads before a loop and writes after it: sizes and pointers held in
 * structs, and accumulators such as y[i]. */
#include "config.h"

#include "cuda/pointer.h"
#include "loop.h"
#include "probe.h"
#include "run/copy.h"
#include "run/region.h"

#include <errno.h>
#include <string.h>

static struct rdx_array describe(const void *start, unsigned size, unsigned access)
{
    return (struct rdx_array){
        .name = "a loop's variable", .start = (uintptr_t)start, .bytes = size, .access = access};
}

static redux_status read_device(void *to, struct rdx_array *array)
{
    memset(to, 0, array->bytes);
    const redux_status status = rdx_cuda_active() ? rdx_pointer_locate(array) : REDUX_OK;
    return status != REDUX_OK || array->memory < RDX_MEMORY_MANAGED ? status : rdx_fetch_value(to, array);
}

void redux_loop_fetch(void *to, const void *from, unsigned size)
{
    const int saved_errno = errno;
    struct rdx_array array = describe(from, size, REDUX_READS);
    redux_require(rdx_region_before_host(&array, 1), array.name);
    if (!rdx_host_read(to, from, size))
        redux_require(read_device(to, &array), array.name);
    errno = saved_errno;
}

int redux_loop_readable(const void *start, redux_i64 size)
{
    const int saved_errno = errno;
    struct rdx_array array = describe(start, 0, REDUX_READS);
    array.bytes = (size_t)size;
    /* Asking the kernel about the pages of a resident array would take longer than a loop over it. */
    const bool readable = size > 0 && array.start + array.bytes > array.start &&
                          (rdx_resident_find(rdx_interval_of(&array)) ||
                           ((!rdx_cuda_active() || rdx_pointer_locate(&array) == REDUX_OK) &&
                            (array.memory >= RDX_MEMORY_MANAGED || rdx_host_has(array.start, array.bytes))));
    errno = saved_errno;
    return readable;
}

void redux_loop_store(void *to, const void *from, unsigned size)
{
    const struct rdx_array array = describe(to, size, REDUX_WRITES);
    memcpy(to, from, size);
    redux_require(rdx_region_after_host(&array, 1), array.name);
}
