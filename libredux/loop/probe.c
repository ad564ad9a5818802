/* Asking the kernel whether memory exists takes longer than a short loop, so it is not asked about a single
 * value in the live part of the stack, the main heap or the program's own data, unless the program
 * may have protected some of those. */
#include "config.h"

#include "base/numbers.h"
#include "base/pool.h"
#include "base/process.h"
#include "base/program.h"
#include "base/stack.h"
#include "probe.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PART_BYTES = 8 << 20 };

struct range {
    uintptr_t low, high;
};

static struct range program_data;
static uintptr_t heap_start = UINTPTR_MAX;

static bool holds(struct range range, uintptr_t start, unsigned size)
{
    return range.low <= start && start < range.high && size <= range.high - start;
}

/* The program comes first, and its last segment holds its variables. */
static int find_data(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        if (object->dlpi_phdr[i].p_type == PT_LOAD && object->dlpi_phdr[i].p_flags & PF_W)
            program_data = (struct range){start, start + object->dlpi_phdr[i].p_memsz};
    }
    return 1;
}

static void survey_process(void)
{
    enum { START_BRK = 47 };
    dl_iterate_phdr(find_data, NULL);
    const uintptr_t start = (uintptr_t)rdx_process_stat(START_BRK);
    heap_start = start ? start : UINTPTR_MAX;
}

/* From this frame up; empty on a stack that the program has made for itself. */
static struct range live_stack(void)
{
    return (struct range){(uintptr_t)__builtin_frame_address(0), rdx_stack_top()};
}

static bool is_known(uintptr_t start, unsigned size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (rdx_program_has(RDX_PROTECTS_PAGES))
        return false;
    if (holds(live_stack(), start, size))
        return true;
    pthread_once(&once, survey_process);
    const intptr_t heap_end = (intptr_t)sbrk(0);
    return holds(program_data, start, size) ||
           (heap_end != -1 && holds((struct range){heap_start, (uintptr_t)heap_end}, start, size));
}

/* The kernel does the reading, so a bad address is an error and not a signal. */
static bool read_via_kernel(void *to, const void *from, unsigned size)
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

/* The bytes may be outside any object, which is harmless here, so sanitizers are kept out of it. */
__attribute__((no_sanitize_address)) bool rdx_host_read(void *to, const void *from, unsigned size)
{
    if (!is_known((uintptr_t)from, size))
        return read_via_kernel(to, from, size);
    for (unsigned i = 0; i < size; i++)
        ((char *)to)[i] = ((const volatile char *)from)[i];
    return true;
}

static bool reads_each_page(uintptr_t at, uintptr_t end, uintptr_t page)
{
    enum { BATCH = 256 };
    char bytes[BATCH];
    struct iovec pages[BATCH];
    while (at < end) {
        size_t count = 0;
        for (; count < BATCH && at + count * page < end; count++)
            pages[count] = (struct iovec){rdx_pointer(at + count * page), 1};
        const ssize_t copied = process_vm_readv(getpid(), &(struct iovec){bytes, count}, 1, pages, count, 0);
        if (copied <= 0 && !read_via_kernel(bytes, rdx_pointer(at), 1))
            return false;
        at += (uintptr_t)RDX_MAX(copied, 1) * page;
    }
    return true;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void *__asan_region_is_poisoned(void *, size_t);

struct census {
    uintptr_t first, end, page;
    atomic_bool lacks;
};

static void count_part(void *context, uint64_t part, unsigned worker)
{
    struct census *census = context;
    const uintptr_t at = census->first + part * PART_BYTES, size = RDX_MIN(census->end - at, PART_BYTES);
    (void)worker;
#ifdef MADV_POPULATE_READ
    if (census->lacks || madvise(rdx_pointer(at), size, MADV_POPULATE_READ) == 0)
        return;
#endif
    if (!reads_each_page(at, at + size, census->page))
        census->lacks = true;
}

/* The kernel looks at each page, so threads share out a long range, a round at a time. */
bool rdx_host_has(uintptr_t start, size_t size)
{
    enum { ROUND_PARTS = 256 };
    if (__asan_region_is_poisoned && __asan_region_is_poisoned(rdx_pointer(start), size))
        return false; /* the program's sanitizer would stop a read of them */
    if (size <= sizeof(long double) && is_known(start, (unsigned)size))
        return true;
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    struct census census = {start - start % page, start + size, page, false};
    for (uint64_t left = rdx_divide_up(census.end - census.first, PART_BYTES), parts; left && !census.lacks;
         left -= parts, census.first += parts * PART_BYTES) {
        parts = RDX_MIN(left, ROUND_PARTS);
        rdx_pool_run(parts > 1 ? rdx_pool_size() : 1, parts, count_part, &census);
    }
    return !census.lacks;
}
