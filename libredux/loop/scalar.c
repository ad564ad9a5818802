/* The single values that a rewritten file reads before a loop and writes after it: sizes and pointers held in
 * structs, and accumulators such as y[i]. */
#include "config.h"

#include "cuda/pointer.h"
#include "cuda/queue.h"
#include "loop.h"
#include "region.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

static struct rdx_array describe(const void *start, unsigned size, unsigned access)
{
    return (struct rdx_array){
        .name = "a loop's variable", .start = (uintptr_t)start, .bytes = size, .access = access};
}

/* The kernel does the reading, so a bad address is an error and not a signal. */
static bool read_host(void *to, const void *from, unsigned size)
{
    const struct iovec local = {to, size}, remote = {rdx_pointer((uintptr_t)from), size};
    const ssize_t copied = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    if (copied >= 0 || errno == EFAULT)
        return copied == (ssize_t)size;
    int ends[2]; /* a sandbox has forbidden that call */
    if (pipe(ends) != 0) {
        memcpy(to, from, size);
        return true;
    }
    const bool readable =
        write(ends[1], from, size) == (ssize_t)size && read(ends[0], to, size) == (ssize_t)size;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

static redux_status read_device(void *to, struct rdx_array *array)
{
    struct rdx_queue queue;
    memset(to, 0, array->bytes);
    redux_status status = rdx_cuda_active() ? rdx_pointer_locate(array) : REDUX_OK;
    if (status != REDUX_OK || array->memory < RDX_MEMORY_MANAGED ||
        (status = rdx_queue_open(&queue, NULL, false, array, 1)) != REDUX_OK)
        return status;
    status =
        rdx_cuda_check(rdx_cu.download(to, array->start, array->bytes, NULL), "reading a loop's variable");
    status = status != REDUX_OK ? status : rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    return status;
}

void redux_loop_fetch(void *to, const void *from, unsigned size)
{
    const int saved_errno = errno;
    struct rdx_array array = describe(from, size, REDUX_READS);
    redux_require(rdx_region_before_host(&array, 1), array.name);
    if (!read_host(to, from, size))
        redux_require(read_device(to, &array), array.name);
    errno = saved_errno;
}

static bool host_has(uintptr_t start, size_t size)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), first = start - start % page;
#ifdef MADV_POPULATE_READ
    if (madvise(rdx_pointer(first), start + size - first, MADV_POPULATE_READ) == 0)
        return true;
#endif
    char byte;
    for (uintptr_t at = first; at < start + size; at += page)
        if (!read_host(&byte, rdx_pointer(at), 1))
            return false;
    return true;
}

int redux_loop_readable(const void *start, redux_i64 size)
{
    const int saved_errno = errno;
    struct rdx_array array = describe(start, 0, REDUX_READS);
    array.bytes = (size_t)size;
    const bool readable = size > 0 && array.start + array.bytes > array.start &&
                          (!rdx_cuda_active() || rdx_pointer_locate(&array) == REDUX_OK) &&
                          (array.memory >= RDX_MEMORY_MANAGED || host_has(array.start, array.bytes));
    errno = saved_errno;
    return readable;
}

void redux_loop_store(void *to, const void *from, unsigned size)
{
    const struct rdx_array array = describe(to, size, REDUX_WRITES);
    memcpy(to, from, size);
    redux_require(rdx_region_after_host(&array, 1), array.name);
}
