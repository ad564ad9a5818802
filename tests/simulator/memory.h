/* All the memory that a kernel can reach by a global address. Device memory has addresses that no process
 * can map, so the host faults on them. They are never used twice, so a freed one stays invalid. */
#ifndef SIMULATOR_MEMORY_H
#define SIMULATOR_MEMORY_H

#include "common.h"

enum memory_kind { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED, MEMORY_REGISTERED };

/* What memory holds before it is written: a large number of any type. */
enum { UNWRITTEN = 0x7b };

struct range {
    uint64_t start, size;
    unsigned char *bytes;
};

struct allocation {
    struct range range;
    enum memory_kind kind;
    int card;
    void *owner; /* a context or a program; a pool's memory has none */
};

static inline bool range_holds(const struct range *range, uint64_t address, uint64_t size)
{
    return size <= range->size && address - range->start <= range->size - size;
}

/* Each allocation that these return is valid until the next one is added or removed. */

/* Only registered memory comes with its bytes. */
const struct allocation *memory_add(struct allocation wanted);
const struct allocation *memory_find(uint64_t address);
/* The last one that starts at or below the address. */
const struct allocation *memory_below(uint64_t address);

void memory_remove(const struct allocation *allocation);
void memory_remove_owned(const void *owner);
uint64_t memory_used(int card);
bool is_device_address(uint64_t address);

#endif
