/* A buffer's size is noted in the page before it. That of a small one is a power of two, and a few of each
 * size wait on a shelf. The latest large ones wait in a store, from which the kernel may take their pages if
 * it runs short. Nothing waits for a lock, so fork needs no care. */
#include "config.h"

#include "numbers.h"
#include "scratch.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, SHELVES = 14, SLOTS = 4, STORE_SLOTS = 8 };
_Static_assert(PAGE << (SHELVES - 1) == RDX_SCRATCH_SMALL, "a shelf for each small size");

struct block {
    size_t bytes;
};

static struct block *_Atomic shelves[SHELVES][SLOTS];

/* Large blocks that await reuse. A thread that finds the store in use bypasses it. */
static struct {
    atomic_bool in_use;
    struct block *blocks[STORE_SLOTS]; /* the latest first, with gaps */
} store;

static unsigned shelf_for(size_t bytes)
{
    return rdx_log2_up(RDX_MAX(rdx_divide_up(bytes, PAGE), 1));
}

/* Returns whether there was one to free. */
static bool free_oldest_stored(void)
{
    struct block *block = NULL;
    if (atomic_exchange(&store.in_use, true))
        return false;
    for (unsigned slot = STORE_SLOTS; slot-- > 0 && !block;) {
        block = store.blocks[slot];
        store.blocks[slot] = NULL;
    }
    atomic_store(&store.in_use, false);
    const bool found = block != NULL;
    free(block);
    return found;
}

/* Huge pages spare a large one faults and TLB misses. Stored blocks count against a limit on address space,
 * so they give way. */
static struct block *fresh_block(size_t bytes)
{
    const bool large = bytes > RDX_SCRATCH_SMALL;
    void *memory;
    if (bytes > SIZE_MAX - PAGE)
        return NULL;
    while (posix_memalign(&memory, large ? HUGE_PAGE : PAGE, PAGE + bytes) != 0)
        if (!free_oldest_stored())
            return NULL;
#ifdef MADV_HUGEPAGE
    if (large)
        madvise(memory, PAGE + bytes, MADV_HUGEPAGE);
#endif
    struct block *block = memory;
    block->bytes = bytes;
    return block;
}

static struct block *take_small(size_t bytes)
{
    const unsigned shelf = shelf_for(bytes);
    struct block *block = NULL;
    for (unsigned slot = 0; slot < SLOTS && !block; slot++)
        block = atomic_exchange(&shelves[shelf][slot], NULL);
    return block ? block : fresh_block((size_t)PAGE << shelf);
}

static void give_small(struct block *block)
{
    const unsigned shelf = shelf_for(block->bytes);
    for (unsigned slot = 0; slot < SLOTS && block; slot++)
        block = atomic_exchange(&shelves[shelf][slot], block);
    free(block);
}

/* Sizes are rounded up by at most an eighth, so that similar calls share a block. One that is larger still is
 * left alone: it might crowd out the call's other blocks. */
static struct block *take_large(size_t bytes)
{
    struct block *block = NULL;
    if (bytes > RDX_SCRATCH_STORE || atomic_exchange(&store.in_use, true))
        return fresh_block(bytes);
    const size_t step = (size_t)1 << (rdx_log2_up(bytes) - 4), size = rdx_round_up(bytes, step);
    for (unsigned slot = 0; slot < STORE_SLOTS && !block; slot++) {
        if (store.blocks[slot] && store.blocks[slot]->bytes == size) {
            block = store.blocks[slot];
            store.blocks[slot] = NULL;
        }
    }
    atomic_store(&store.in_use, false);
    return block ? block : fresh_block(size);
}

/* Lets the kernel reclaim the block's huge pages, except the first, which holds the size. A write to a page
 * cancels that. */
static void offer_pages(struct block *block)
{
#ifdef MADV_FREE
    madvise((char *)block + HUGE_PAGE, (block->bytes / HUGE_PAGE - 1) * HUGE_PAGE, MADV_FREE);
#else
    (void)block;
#endif
}

/* Puts the block first, and frees those that no longer fit. */
static void give_large(struct block *block)
{
    struct block *all[1 + STORE_SLOTS] = {block};
    if (block->bytes <= RDX_SCRATCH_STORE)
        offer_pages(block);
    if (!atomic_exchange(&store.in_use, true)) {
        memcpy(all + 1, store.blocks, sizeof store.blocks);
        memset(store.blocks, 0, sizeof store.blocks);
        for (size_t i = 0, kept = 0, room = RDX_SCRATCH_STORE; i < RDX_COUNT(all) && kept < STORE_SLOTS;
             i++) {
            if (all[i] && all[i]->bytes <= room) {
                room -= all[i]->bytes;
                store.blocks[kept++] = all[i];
                all[i] = NULL;
            }
        }
        atomic_store(&store.in_use, false);
    }
    for (size_t i = 0; i < RDX_COUNT(all); i++)
        free(all[i]);
}

void *rdx_scratch_take(size_t bytes)
{
    struct block *block = bytes <= RDX_SCRATCH_SMALL ? take_small(bytes) : take_large(bytes);
    return block ? (char *)block + PAGE : NULL;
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
    struct block *block = (struct block *)((char *)memory - PAGE);
    (block->bytes <= RDX_SCRATCH_SMALL ? give_small : give_large)(block);
}
