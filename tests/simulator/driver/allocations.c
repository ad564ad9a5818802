/* The calls that allocate, describe, copy and fill memory. */
#include "config.h"

#include "driver.h"

#include <inttypes.h>

static const double bytes_per_us = 1e4;

static int add(uint64_t *address, struct allocation wanted)
{
    const uint64_t size = wanted.range.size, total = cards[wanted.card].memory;
    if (size == 0)
        return INVALID_VALUE;
    if (size > (wanted.kind == MEMORY_DEVICE ? total : UINT64_C(1) << 38) ||
        (wanted.kind == MEMORY_DEVICE && memory_used(wanted.card) + size > total))
        return OUT_OF_MEMORY;
    *address = memory_add(wanted)->range.start;
    standin.allocations++;
    standin.bytes_allocated += wanted.kind == MEMORY_DEVICE ? size : 0;
    return SUCCESS;
}

int allocate(uint64_t *address, uint64_t size, enum memory_kind kind)
{
    return add(address,
               (struct allocation){{.size = size}, kind, current_context()->card, current_context()});
}

int allocate_from_pool(uint64_t *address, uint64_t size, void *handle)
{
    struct stream *stream;
    const int result = find_stream(handle, &stream);
    return result ? result
                  : add(address,
                        (struct allocation){{.size = size}, MEMORY_DEVICE, stream->context->card, NULL});
}

int register_memory(void *bytes, uint64_t size)
{
    const struct allocation *below = memory_below((uintptr_t)bytes + size - 1);
    if (below && below->range.start + below->range.size > (uintptr_t)bytes)
        return HOST_MEMORY_ALREADY_REGISTERED;
    return add(
        &(uint64_t){0},
        (struct allocation){{0, size, bytes}, MEMORY_REGISTERED, current_context()->card, current_context()});
}

static int remove_now(uint64_t address, unsigned kinds)
{
    const struct allocation *allocation = memory_find(address);
    if (!allocation || allocation->range.start != address || !(kinds >> allocation->kind & 1)) {
        complain("%#" PRIx64 " is freed, but no such allocation starts there", address);
        return INVALID_VALUE;
    }
    memory_remove(allocation);
    standin.allocations--;
    return SUCCESS;
}

/* As on a card, it waits for all the work that could use the memory. */
int release(uint64_t address, unsigned kinds)
{
    const struct allocation *allocation = memory_find(address);
    if (allocation)
        finish_context(allocation->owner);
    return address ? remove_now(address, kinds) : SUCCESS;
}

static int run_release(const struct work *work)
{
    return remove_now(work->to, 1 << MEMORY_DEVICE);
}

int release_to_pool(uint64_t address, void *handle)
{
    return submit(handle, (struct work){.run = run_release, .to = address});
}

int free_memory(size_t *available, size_t *total)
{
    const uint64_t used = memory_used(current_context()->card);
    *total = cards[current_context()->card].memory;
    *available = used < *total ? *total - used : 0;
    return SUCCESS;
}

int map_to_device(uint64_t *mapped, uint64_t address)
{
    const struct allocation *allocation = memory_find(address);
    if (!allocation || allocation->kind == MEMORY_DEVICE)
        return INVALID_VALUE;
    *mapped = address;
    return SUCCESS;
}

/* Ordinary memory gives zeros. */
int describe_pointer(unsigned count, const int *wanted, void **answers, uint64_t address)
{
    enum { CONTEXT = 1, TYPE = 2, IS_MANAGED = 8, ORDINAL = 9, RANGE_START = 11, RANGE_SIZE = 12 };
    enum { TYPE_HOST = 1, TYPE_DEVICE = 2 };
    const struct allocation *found = memory_find(address), about = found ? *found : (struct allocation){0};
    for (unsigned i = 0; i < count; i++) {
        switch (wanted[i]) {
        case CONTEXT: *(void **)answers[i] = about.owner; break;
        case TYPE:
            *(unsigned *)answers[i] = !found ? 0 : about.kind >= MEMORY_PINNED ? TYPE_HOST : TYPE_DEVICE;
            break;
        case IS_MANAGED: *(unsigned *)answers[i] = about.kind == MEMORY_MANAGED; break;
        case ORDINAL: *(int *)answers[i] = about.card; break;
        case RANGE_START: *(uint64_t *)answers[i] = about.range.start; break;
        case RANGE_SIZE: *(size_t *)answers[i] = about.range.size; break;
        default: complain("it does not know the pointer attribute %d", wanted[i]); return INVALID_VALUE;
        }
    }
    return SUCCESS;
}

/* Gives null, and says why, unless the bytes are all in one allocation or may be the host's. */
static unsigned char *reach(uint64_t address, uint64_t size, bool on_device)
{
    const struct allocation *found = memory_find(address);
    if (found && range_holds(&found->range, address, size))
        return found->range.bytes + (address - found->range.start);
    if (!on_device && !is_device_address(address))
        return as_pointer(address);
    complain("a copy or fill of %" PRIu64 " bytes at %#" PRIx64 " is not within an allocation", size,
             address);
    return NULL;
}

static int run_copy(const struct work *work)
{
    unsigned char *to = reach(work->to, work->size, false),
                  *from = work->data ? work->data : reach(work->from, work->size, false);
    if (!to || !from)
        return ILLEGAL_ADDRESS;
    memmove(to, from, work->size);
    clock_us += (double)work->size / bytes_per_us;
    return SUCCESS;
}

/* Ordinary memory is read at once, and pinned memory only when the copy's turn comes. */
int copy(uint64_t to, uint64_t from, uint64_t size, unsigned sides, void *handle)
{
    struct work work = {.run = run_copy, .to = to, .from = from, .size = size};
    if (size == 0)
        return SUCCESS;
    if (!reach(to, size, sides & TO_DEVICE) || !reach(from, size, sides & FROM_DEVICE))
        return INVALID_VALUE;
    if (!memory_find(from))
        work.data = duplicate(as_pointer(from), work.data_size = size);
    return submit(handle, work);
}

int copy_and_wait(uint64_t to, uint64_t from, uint64_t size, unsigned sides)
{
    const int result = copy(to, from, size, sides, NULL);
    return result ? result : wait_for_stream(NULL);
}

/* The host may be polling a word of pinned memory. */
static int run_fill(const struct work *work)
{
    unsigned char *to = reach(work->to, work->size, true);
    if (!to)
        return ILLEGAL_ADDRESS;
    if (work->value_size == 1)
        memset(to, (int)work->value, work->size);
    for (uint64_t at = 0; at < work->size && work->value_size == 4; at += 4)
        __atomic_store_n((uint32_t *)(void *)(to + at), work->value, __ATOMIC_RELEASE);
    clock_us += (double)work->size / bytes_per_us;
    return SUCCESS;
}

int fill(uint64_t to, uint32_t value, uint32_t value_size, uint64_t count, void *handle)
{
    if (count == 0)
        return SUCCESS;
    if (to % value_size != 0 || !reach(to, count * value_size, true))
        return INVALID_VALUE;
    return submit(handle, (struct work){.run = run_fill,
                                        .to = to,
                                        .size = count * value_size,
                                        .value = value,
                                        .value_size = value_size,
                                        .may_be_polled = memory_find(to)->kind >= MEMORY_PINNED});
}
