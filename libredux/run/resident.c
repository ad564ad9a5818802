#include "config.h"

#include "base/env.h"
#include "base/fpenv.h"
#include "base/program.h"
#include "notices.h"
#include "resident.h"

#include <limits.h>

enum { MOST_MAPPINGS = 512 };

int redux_loop_direct;
unsigned redux_loop_usual_mode;
atomic_uint rdx_mapping_count;

static _Thread_local struct {
    struct rdx_mapping *mappings;
    unsigned count;
    uint64_t clock;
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
    rdx_windows_close();
}

static void drop(struct rdx_mapping *mapping)
{
    struct rdx_mapping **link = &own.mappings;
    while (*link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    rdx_mapping_free(mapping);
    own.count--;
    if (atomic_fetch_sub(&rdx_mapping_count, 1) == 1)
        rdx_update_direct();
}

redux_status rdx_resident_evict(struct rdx_mapping *mapping)
{
    const redux_status status = rdx_mapping_fetch(mapping, mapping->used);
    drop(mapping);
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
    const size_t margin = rdx_round_up((where.end - where.start) / 16, RDX_LEAST_FETCH);
    return where.start < margin || where.end + margin < margin
               ? where
               : (struct rdx_interval){where.start - margin, where.end + margin};
}

/* Returns null for lack of room. */
static struct rdx_mapping *add_mapping(const struct rdx_queue *queue, struct rdx_interval where,
                                       const char *name)
{
    struct rdx_mapping *mapping =
        own.count < MOST_MAPPINGS ? rdx_mapping_create(queue, with_margins(where)) : NULL;
    if (!mapping)
        return NULL;
    mapping->next = own.mappings;
    mapping->name = name;
    own.mappings = mapping;
    own.count++;
    if (atomic_fetch_add(&rdx_mapping_count, 1) == 0)
        rdx_update_direct();
    return mapping;
}

/* Its bytes stay on the GPU if they can. `into` may be null. */
static redux_status give_way(struct rdx_mapping *mapping, struct rdx_mapping *into)
{
    if (into && rdx_mapping_absorb(into, mapping)) {
        drop(mapping);
        return REDUX_OK;
    }
    const redux_status unmarked = into ? rdx_mapping_mark(into, mapping->used, RDX_HELD_BY_HOST) : REDUX_OK,
                       evicted = rdx_resident_evict(mapping);
    return unmarked != REDUX_OK ? unmarked : evicted;
}

redux_status rdx_resident_reserve(const struct rdx_queue *queue, struct rdx_interval where, const char *name)
{
    struct rdx_interval hull = where;
    struct rdx_mapping *kept = NULL, *victim;
    for (const struct rdx_mapping *mapping = own.mappings; mapping; mapping = mapping->next)
        if (rdx_meet(mapping->used, where))
            hull = rdx_hull(hull, mapping->used);
    for (struct rdx_mapping *mapping = own.mappings; mapping && !kept; mapping = mapping->next)
        if (rdx_meet(mapping->used, where) && rdx_within(hull, mapping->room) &&
            mapping->gpu == (queue ? queue->gpu : NULL))
            kept = mapping;
    kept = kept ? kept : add_mapping(queue, hull, name);
    redux_status status = REDUX_OK;
    for (struct rdx_mapping *mapping = own.mappings, *next; mapping; mapping = next) {
        next = mapping->next;
        const redux_status one =
            mapping != kept && rdx_meet(mapping->used, where) ? give_way(mapping, kept) : REDUX_OK;
        status = status != REDUX_OK ? status : one;
    }
    while (!kept && status == REDUX_OK && !(kept = add_mapping(queue, hull, name)) &&
           (victim = least_recent()))
        status = rdx_resident_evict(victim);
    if (kept) {
        kept->used = hull;
        kept->last_use = own.clock;
        kept->fetch_size = 0;
    }
    return status;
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
