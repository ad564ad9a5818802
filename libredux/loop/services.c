/* What a rewritten file asks the library for beside its loops: failures, memory, and a host's view of an
 * accumulator. */
#include "config.h"

#include "base/scratch.h"
#include "base/status.h"
#include "check.h"
#include "run/copy.h"
#include "run/region.h"

#include <errno.h>
#include <stdlib.h>

void redux_loop_stray(const char *where, const char *name)
{
    redux_require(rdx_fail(REDUX_ERROR_DATA, "an index of %s is outside its section in the directive", name),
                  where);
    abort(); /* a handler cannot make the index good */
}

void redux_loop_fail(const char *where, int status, const char *cause)
{
    redux_require(rdx_fail((redux_status)status, "%s", cause), where);
}

void *redux_loop_allocate(const char *where, redux_u64 bytes)
{
    const int saved = errno;
    void *memory = rdx_scratch_take_zeroed(bytes, 1);
    errno = saved;
    if (!memory)
        redux_require(rdx_out_of_memory(), where);
    return memory;
}

void redux_loop_free(void *memory)
{
    const int saved = errno;
    rdx_scratch_give(memory);
    errno = saved;
}

static struct rdx_array locate(const char *where, void *start, size_t bytes, unsigned access)
{
    struct rdx_array array = {
        .name = "an accumulator", .start = (uintptr_t)start, .bytes = bytes, .access = access};
    enum rdx_place place;
    const int saved = errno;
    redux_require(rdx_place(&(struct rdx_wish){.avoid_gpu = true}, &array, 1, &place), where);
    errno = saved;
    return array;
}

void *redux_loop_borrow(const char *where, void *start, redux_u64 bytes)
{
    const struct rdx_array array = locate(where, start, bytes, REDUX_READS);
    if (array.memory != RDX_MEMORY_DEVICE) {
        redux_require(rdx_region_before_host(&array, 1), where);
        return start;
    }
    void *view = redux_loop_allocate(where, bytes);
    redux_require(rdx_check_read(view, &array), where);
    return view;
}

void redux_loop_give_back(const char *where, void *start, redux_u64 bytes, void *view)
{
    const struct rdx_array array = locate(where, start, bytes, REDUX_WRITES);
    redux_require(view == start ? rdx_region_after_host(&array, 1) : rdx_copy_value(NULL, &array, view),
                  where);
    if (view != start)
        redux_loop_free(view);
}
