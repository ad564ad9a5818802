#include "config.h"

#include "driver.h"
#include "model/tables.h"
#include "pointer.h"

struct allocation {
    enum rdx_memory memory;
    CUcontext context;
    int ordinal;
    CUdeviceptr start;
    size_t size;
};

static redux_status look_up(uintptr_t address, struct allocation *found)
{
    enum { CONTEXT = 1, MEMORY_TYPE = 2, IS_MANAGED = 8, ORDINAL = 9, RANGE_START = 11, RANGE_SIZE = 12 };
    enum { TYPE_HOST = 1, TYPE_DEVICE = 2 };
    static const int wanted[] = {CONTEXT, MEMORY_TYPE, IS_MANAGED, ORDINAL, RANGE_START, RANGE_SIZE};
    unsigned type = 0, managed = 0;
    *found = (struct allocation){0};
    void *answers[] = {&found->context, &type, &managed, &found->ordinal, &found->start, &found->size};
    const CUresult result = rdx_cu.pointer_attributes(RDX_COUNT(wanted), wanted, answers, address);
    found->memory = managed               ? RDX_MEMORY_MANAGED
                    : type == TYPE_DEVICE ? RDX_MEMORY_DEVICE
                    : type == TYPE_HOST   ? RDX_MEMORY_PINNED
                                          : RDX_MEMORY_HOST;
    /* Once the driver has shut down, in an exit handler, only host memory is left. */
    enum { DEINITIALIZED = 4 };
    return result == DEINITIALIZED ? REDUX_OK : rdx_cuda_check(result, "looking up a pointer");
}

redux_status rdx_pointer_locate(struct rdx_array *array)
{
    struct allocation first, last;
    /* A guarded extent may begin before its allocation, as x[i - 1] does. */
    const bool certain = !(array->access & (REDUX_GUARDED | REDUX_UNBOUNDED));
    redux_status status = look_up(certain || !array->anchor ? array->start : array->anchor, &first);
    if (status != REDUX_OK)
        return status;
    if (first.memory != RDX_MEMORY_HOST && array->bytes > 0 &&
        (rdx_array_end(array) - first.start > first.size || array->start < first.start)) {
        if ((status = look_up(rdx_array_end(array) - 1, &last)) != REDUX_OK)
            return status;
        if (first.memory == RDX_MEMORY_PINNED) /* only part of it is registered */
            first.memory = RDX_MEMORY_HOST;
        else if (certain && last.memory != first.memory)
            return rdx_fail(REDUX_ERROR_ARGUMENT, "%s runs %zu bytes past the end of its GPU allocation",
                            array->name, (size_t)(rdx_array_end(array) - first.start - first.size));
    }
    array->memory = first.memory;
    array->context = first.context;
    array->ordinal = first.memory == RDX_MEMORY_HOST ? 0 : first.ordinal;
    return REDUX_OK;
}
