#include "config.h"

#include "base/caller.h"
#include "base/env.h"
#include "base/program.h"
#include "resident.h"

#include <limits.h>
#include <string.h>

enum { MOST_MAPPINGS = 512, LEAST_FETCH = 4096, MISS_NS = 25 /* for an access outside its window */ };

int redux_loop_direct;
unsigned redux_loop_usual_mode;
atomic_uint rdx_mapping_count;

static _Thread_local struct {
    struct rdx_mapping *mappings;
    unsigned count;
    uint64_t clock;
    bool has_windows;
    struct redux_window windows[2 * REDUX_WINDOWS];
} own;

void rdx_update_direct(void)
{
    const struct rdx_env *env = rdx_env();
    __atomic_store_n(&redux_loop_usual_mode,
                     rdx_program_has(RDX_TESTS_FP_FLAGS) ? UINT_MAX : RDX_FPENV_USUAL & 0xffff,
                     __ATOMIC_RELAXED);
    if (env->log || env->profile || env->check || env->device == REDUX_DEVICE_GPU)
        return;
    /* A mapping may be made in between, so look again after storing. */
    bool any;
    do {
        any = atomic_load(&rdx_mapping_count) > 0;
        __atomic_store_n(&redux_loop_direct, any ? 0 : 1 + rdx_loop_code_level(), __ATOMIC_SEQ_CST);
    } while (any != (atomic_load(&rdx_mapping_count) > 0));
}

struct rdx_mapping *rdx_resident_first(void)
{
    if (!rdx_any_resident())
        return NULL;
    return own.mappings && own.mappings->gpu && !rdx_cuda_active() ? NULL : own.mappings;
}

struct rdx_mapping *rdx_resident_find(struct rdx_interval where)
{
    struct rdx_mapping *mapping = rdx_resident_first();
    while (mapping && !rdx_within(where, mapping->used))
        mapping = mapping->next;
    return mapping;
}

void rdx_resident_begin(void)
{
    own.clock++;
    if (own.has_windows)
        memset(own.windows, 0, sizeof own.windows);
    own.has_windows = false;
}

redux_status rdx_resident_evict(struct rdx_mapping *mapping)
{
    const redux_status status = rdx_mapping_fetch(mapping, mapping->used);
    struct rdx_mapping **link = &own.mappings;
    while (*link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    rdx_mapping_free(mapping);
    own.count--;
    if (atomic_fetch_sub(&rdx_mapping_count, 1) == 1)
        rdx_update_direct();
    return status;
}

redux_status rdx_resident_evict_all(void)
{
    redux_status status = REDUX_OK;
    while (rdx_resident_first() && status == REDUX_OK)
        status = rdx_resident_evict(rdx_resident_first());
    return status;
}

static struct rdx_mapping *least_recent(void)
{
    struct rdx_mapping *oldest = NULL;
    for (struct rdx_mapping *mapping = own.mappings; mapping; mapping = mapping->next)
        if (mapping->last_use != own.clock && (!oldest || mapping->last_use < oldest->last_use))
            oldest = mapping;
    return oldest;
}

/* Other loops will reach a little further, as into a halo. */
static struct rdx_interval with_margins(struct rdx_interval where)
{
    const size_t margin = rdx_round_up((where.end - where.start) / 16, LEAST_FETCH);
    return where.start < margin || where.end + margin < margin
               ? where
               : (struct rdx_interval){where.start - margin, where.end + margin};
}

static redux_status add_mapping(const struct rdx_queue *queue, struct rdx_interval where, const char *name)
{
    struct rdx_mapping *mapping, *victim;
    while (!(mapping = own.count < MOST_MAPPINGS ? rdx_mapping_create(queue, with_margins(where)) : NULL)) {
        if (!(victim = least_recent()))
            return REDUX_OK;
        const redux_status status = rdx_resident_evict(victim);
        if (status != REDUX_OK)
            return status;
    }
    mapping->next = own.mappings;
    mapping->name = name;
    mapping->used = where;
    mapping->last_use = own.clock;
    own.mappings = mapping;
    own.count++;
    if (atomic_fetch_add(&rdx_mapping_count, 1) == 0)
        rdx_update_direct();
    return REDUX_OK;
}

redux_status rdx_resident_reserve(const struct rdx_queue *queue, struct rdx_interval where, const char *name)
{
    struct rdx_interval hull = where;
    for (const struct rdx_mapping *mapping = own.mappings; mapping; mapping = mapping->next)
        if (rdx_meet(mapping->used, where))
            hull = rdx_hull(hull, mapping->used);
    struct rdx_mapping *kept = NULL;
    redux_status status = REDUX_OK;
    for (struct rdx_mapping *mapping = own.mappings, *next; mapping && status == REDUX_OK; mapping = next) {
        next = mapping->next;
        if (!rdx_meet(mapping->used, where))
            continue;
        if (!kept && rdx_within(hull, mapping->room) && mapping->gpu == (queue ? queue->gpu : NULL))
            kept = mapping;
        else
            status = rdx_resident_evict(mapping);
    }
    if (status != REDUX_OK || !kept)
        return status != REDUX_OK ? status : add_mapping(queue, hull, name);
    kept->used = hull;
    kept->last_use = own.clock;
    kept->fetch_size = 0;
    return REDUX_OK;
}

redux_status rdx_resident_fetch(struct rdx_interval where)
{
    redux_status status = REDUX_OK;
    for (struct rdx_mapping *mapping = rdx_resident_first(); mapping && status == REDUX_OK;
         mapping = mapping->next)
        status = rdx_mapping_fetch(mapping, where);
    return status;
}

redux_status rdx_resident_invalidate(struct rdx_interval where)
{
    redux_status status = REDUX_OK;
    for (struct rdx_mapping *mapping = rdx_resident_first(); mapping && status == REDUX_OK;
         mapping = mapping->next)
        status = rdx_mapping_mark(mapping, where, RDX_HELD_BY_HOST);
    return status;
}

struct redux_window *redux_region_windows(void)
{
    return own.windows;
}

/* Plain code that touches one element will often go on to its neighbours, so each miss takes more. */
static void take_over(struct rdx_mapping *mapping, struct rdx_interval where, bool writes, bool goes_on)
{
    const struct rdx_caller caller = rdx_caller_save();
    if (mapping->gpu && goes_on) {
        const size_t size = mapping->fetch_size = RDX_MAX(4 * mapping->fetch_size, LEAST_FETCH);
        where = rdx_common(where, mapping->used);
        where = (struct rdx_interval){where.start - where.start % size, rdx_round_up(where.end, size)};
    }
    redux_status status = rdx_mapping_fetch(mapping, where);
    if (status == REDUX_OK && writes)
        status = rdx_mapping_mark(mapping, where, RDX_HELD_BY_HOST);
    rdx_caller_restore(caller);
    redux_require(status, mapping->name);
}

void redux_region_touch(const volatile void *start, redux_u64 size, int writes, struct redux_window *window)
{
    const unsigned holders = writes ? RDX_VALID_ON_GPU : RDX_NEWER_ON_GPU;
    const uintptr_t address = (uintptr_t)start;
    const struct rdx_interval where = {address, address + RDX_MIN(size, UINTPTR_MAX - address)};
    struct rdx_interval clear = {0, UINTPTR_MAX};
    for (struct rdx_mapping *mapping = rdx_resident_first(); mapping; mapping = mapping->next) {
        if (!rdx_is_empty(rdx_mapping_find(mapping, where, holders)))
            take_over(mapping, where, writes, window != NULL);
        clear = rdx_common(clear, rdx_mapping_gap(mapping, where, holders));
    }
    own.has_windows = true;
    rdx_copying.modelled_ns += MISS_NS;
    rdx_copying.measured_ns += MISS_NS;
    if (window)
        *window = (struct redux_window){clear.start, clear.end};
}

void redux_region_read_string(const volatile void *string)
{
    struct redux_window window = {0, (uintptr_t)string};
    for (const char *at = rdx_pointer(window.redux_end); at; at = rdx_pointer(window.redux_end)) {
        redux_region_touch(at, 1, false, &window);
        const size_t clear = window.redux_end - (uintptr_t)at;
        if (window.redux_end == UINTPTR_MAX || strnlen(at, clear) < clear)
            return;
    }
}
