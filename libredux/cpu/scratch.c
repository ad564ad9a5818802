/* A buffer's size is a power of two, noted in the page before it, and a few of each size wait on a shelf.
 * There are no locks, so fork needs no care. */
#include "config.h"

#include "scratch.h"
#include "tables.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, SHELVES = 14, PLACES = 4 };
_Static_assert(PAGE << (SHELVES - 1) == RDX_SCRATCH_KEPT, "a shelf for each size that is kept");

static char *_Atomic shelves[SHELVES][PLACES];

/* One that is not kept is fresh from the kernel each time, and huge pages spare it faults and TLB misses. */
static char *fresh_block(size_t bytes, unsigned char shelf)
{
    const bool kept = shelf < SHELVES;
    void *block;
    if (bytes > SIZE_MAX - PAGE ||
        posix_memalign(&block, kept ? PAGE : HUGE_PAGE, PAGE + (kept ? (size_t)PAGE << shelf : bytes)) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (!kept)
        madvise(block, PAGE + bytes, MADV_HUGEPAGE);
#endif
    *(unsigned char *)block = shelf;
    return block;
}

void *rdx_scratch_take(size_t bytes)
{
    const unsigned shelf = rdx_log2_up(RDX_MAX(rdx_divide_up(bytes, PAGE), 1));
    char *block = NULL;
    for (unsigned place = 0; shelf < SHELVES && place < PLACES && !block; place++)
        block = atomic_exchange(&shelves[shelf][place], NULL);
    block = block ? block : fresh_block(bytes, (unsigned char)shelf);
    return block ? block + PAGE : NULL;
}

void *rdx_scratch_take_zeroed(size_t count, size_t size)
{
    size_t bytes;
    void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : rdx_scratch_take(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void rdx_scratch_give(void *memory)
{
    if (!memory)
        return;
    char *block = (char *)memory - PAGE;
    const unsigned shelf = *(unsigned char *)block;
    for (unsigned place = 0; shelf < SHELVES && place < PLACES && block; place++)
        block = atomic_exchange(&shelves[shelf][place], block);
    free(block);
}
