/* The allocations of memory.h, in the order of their addresses. */
#include "config.h"

#include "memory.h"

#include <sys/mman.h>

/* Larger allocations start as zeros, and cost nothing until they are touched. */
enum { LARGEST_FILLED = 64 << 20 };
enum { ALIGNMENT = 256, GAP = 1 << 16, PAGE = 4096 };

static const uint64_t first_device_address = UINT64_C(0x70) << 48;
static uint64_t addresses_taken;
static struct allocation *allocations;
static size_t count;

static unsigned char *obtain(uint64_t size)
{
    void *bytes = NULL;
    if (size > LARGEST_FILLED) {
        bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        return must(bytes == MAP_FAILED ? NULL : bytes);
    }
    return memset(must(posix_memalign(&bytes, PAGE, size) == 0 ? bytes : NULL), UNWRITTEN, size);
}

static size_t count_up_to(uint64_t address)
{
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (allocations[middle].range.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct allocation *memory_add(struct allocation wanted)
{
    if (wanted.kind != MEMORY_REGISTERED)
        wanted.range.bytes = obtain(wanted.range.size);
    wanted.range.start = (uintptr_t)wanted.range.bytes;
    if (wanted.kind == MEMORY_DEVICE) { /* no better aligned than the driver promises */
        wanted.range.start = first_device_address + addresses_taken + ALIGNMENT;
        addresses_taken += round_up(wanted.range.size, GAP) + GAP;
    }
    const size_t at = count_up_to(wanted.range.start);
    APPEND(allocations, count, wanted);
    memmove(allocations + at + 1, allocations + at, (count - 1 - at) * sizeof wanted);
    allocations[at] = wanted;
    return &allocations[at];
}

const struct allocation *memory_below(uint64_t address)
{
    const size_t before = count_up_to(address);
    return before ? &allocations[before - 1] : NULL;
}

const struct allocation *memory_find(uint64_t address)
{
    const struct allocation *below = memory_below(address);
    return below && range_holds(&below->range, address, 1) ? below : NULL;
}

void memory_remove(const struct allocation *allocation)
{
    const size_t at = (size_t)(allocation - allocations);
    if (allocation->kind != MEMORY_REGISTERED && allocation->range.size > LARGEST_FILLED)
        munmap(allocation->range.bytes, allocation->range.size);
    else if (allocation->kind != MEMORY_REGISTERED)
        free(allocation->range.bytes);
    memmove(allocations + at, allocations + at + 1, (--count - at) * sizeof *allocation);
}

void memory_remove_owned(const void *owner)
{
    for (size_t i = count; i-- > 0;)
        if (allocations[i].owner == owner)
            memory_remove(&allocations[i]);
}

uint64_t memory_used(int card)
{
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (allocations[i].kind == MEMORY_DEVICE && allocations[i].card == card)
            used += round_up(allocations[i].range.size, ALIGNMENT);
    return used;
}

bool is_device_address(uint64_t address)
{
    return address - first_device_address < addresses_taken;
}
