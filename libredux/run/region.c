#include "config.h"

#include "base/caller.h"
#include "base/env.h"
#include "base/process.h"
#include "base/program.h"
#include "base/stack.h"
#include "base/status.h"
#include "ledger.h"
#include "messages.h"
#include "place.h"
#include "region.h"

#include <dlfcn.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CPU_NS_PER_BYTE 0.008 /* on all cores */
#define MOST_MEMORY_BOUND 64  /* a loop down a column spans far more bytes than it touches */

struct redux_region {
    const char *where;
    struct redux_region *outer; /* null if that is suspended */
    bool is_independent;
    bool is_lazy; /* neither it nor any around it lists arrays, or is independent */
    unsigned count;
    struct listed {
        const char *name;
        struct rdx_interval bytes;
    } listed[];
};

static const struct rdx_interval everything = {0, UINTPTR_MAX};

static _Thread_local struct redux_region *current; /* null while it is suspended */

static bool is_audited(const struct redux_region *region)
{
    return region && region->is_independent && rdx_env()->check;
}

static const struct listed *find_listed(const struct redux_region *region, struct rdx_interval where)
{
    for (; region; region = region->outer)
        for (unsigned i = 0; i < region->count; i++)
            if (rdx_within(where, region->listed[i].bytes))
                return &region->listed[i];
    return NULL;
}

/* A variable on the stack ends without a word, unless it is one that outlives the region. */
static bool may_keep(const struct redux_region *region, struct rdx_interval where)
{
    if (!region || where.end - where.start <= RDX_LARGEST_SCALAR)
        return false;
    return find_listed(region, where) || (!(region->is_independent && region->count) &&
                                          !rdx_stack_holds(where.start) && !rdx_stack_holds(where.end - 1));
}

/* Plain code does give notice when it sets a scalar. A copy of one would keep any array around it from
 * staying.
 */
static bool may_read_in_mapping(const struct rdx_array *array, struct rdx_interval where)
{
    return current && !current->is_independent && !(array->access & REDUX_WRITES) && !rdx_is_empty(where) &&
           rdx_resident_find(where) && !rdx_stack_holds(where.start);
}

static bool is_kept(const struct rdx_array *array)
{
    const struct rdx_interval where = rdx_interval_of(array);
    return array->memory == RDX_MEMORY_HOST && !array->context &&
           !(array->access & (REDUX_UNBOUNDED | RDX_NEVER_KEPT)) &&
           (may_keep(current, where) || may_read_in_mapping(array, where));
}

uint64_t rdx_region_changes(void)
{
    return current && !current->is_independent ? 1 + rdx_integer_changes + rdx_host_takes : 0;
}

bool rdx_region_guards(struct rdx_interval where)
{
    const struct rdx_mapping *mapping = rdx_resident_find(where);
    const unsigned unsafe = RDX_HELD_BY_HOST | (mapping && mapping->has_only_reals ? 0 : RDX_NEWER_ON_GPU);
    return mapping && mapping->gpu && rdx_is_empty(rdx_mapping_find(mapping, where, unsafe));
}

/* Any call that could change the kind of its memory is unseen, and leaves nothing valid on the GPU. */
bool rdx_region_holds(const struct rdx_array *array)
{
    const struct rdx_interval where = rdx_interval_of(array);
    const struct rdx_mapping *mapping = current && !current->is_independent ? rdx_resident_find(where) : NULL;
    return mapping && array->anchor && mapping->anchor == array->anchor &&
           !rdx_is_empty(rdx_mapping_find(mapping, where, RDX_VALID_ON_GPU));
}

/* The CPU would need all of that for a loop of unknown extent. */
static bool is_any_newer_on_gpu(void)
{
    for (const struct rdx_mapping *mapping = rdx_resident_first(); mapping; mapping = mapping->next)
        if (!rdx_is_empty(rdx_mapping_find(mapping, everything, RDX_NEWER_ON_GPU)))
            return true;
    return false;
}

struct rdx_interval rdx_region_around(uintptr_t address)
{
    const struct rdx_interval byte = {address, address + 1};
    const struct listed *listed = find_listed(current, byte);
    const struct rdx_mapping *mapping = rdx_resident_find(byte);
    return listed ? listed->bytes : mapping ? mapping->used : (struct rdx_interval){0, 0};
}

double rdx_region_cost_ns(const struct rdx_array *arrays, unsigned count, double cpu_ns)
{
    double bytes = 0;
    for (const struct rdx_array *array = arrays; array < arrays + count; array++)
        bytes += is_kept(array) ? (double)array->bytes : 0;
    const double most_ns = cpu_ns > 0 ? MOST_MEMORY_BOUND * cpu_ns : HUGE_VAL;
    return cpu_ns < 0 ? 0 : RDX_MAX(cpu_ns, RDX_MIN(bytes * CPU_NS_PER_BYTE, most_ns));
}

enum rdx_advice rdx_region_advice(const struct rdx_array *arrays, unsigned count, double cpu_ns,
                                  double measured_ns)
{
    if (!current || is_audited(current) || rdx_ledger_gives_up(current->where))
        return RDX_NO_ADVICE;
    bool wants = false, has_any = false;
    for (const struct rdx_array *array = arrays; array < arrays + count; array++) {
        const struct rdx_interval where = rdx_interval_of(array);
        const struct rdx_mapping *mapping = rdx_resident_find(where);
        if (array->access & REDUX_GUESSED) {
            has_any = true;
            wants |= is_any_newer_on_gpu();
        }
        if (!is_kept(array))
            continue;
        has_any = true;
        wants |= (cpu_ns >= 0 && find_listed(current, where)) ||
                 (mapping && !rdx_is_empty(rdx_mapping_find(mapping, where, RDX_NEWER_ON_GPU)));
    }
    if (!has_any)
        return RDX_NO_ADVICE;
    const double ns = rdx_region_cost_ns(arrays, count, cpu_ns);
    wants |= ns > RDX_LAUNCH_NS && (!current->is_lazy || rdx_ledger.is_warm);
    rdx_ledger.saved_ns += !wants ? 0 : measured_ns > 0 ? measured_ns : ns;
    return wants ? RDX_USE_GPU : RDX_USE_CPU;
}

bool rdx_region_is_lazy(void)
{
    const struct redux_region *region = current;
    while (region && region->outer)
        region = region->outer;
    return region && region->is_lazy;
}

/* A write to its file, or by another process, would pass unnoticed. */
static bool is_shared(struct rdx_interval where)
{
    struct rdx_shared_memory shared = {0};
    bool found = rdx_program_has(RDX_MAPS_MEMORY) && !rdx_list_shared_memory(&shared);
    for (size_t i = 0; i < shared.count; i++)
        found |= rdx_meet(where, (struct rdx_interval){shared.pieces[i].start, shared.pieces[i].end});
    free(shared.pieces);
    return found;
}

static redux_status reserve(const struct rdx_queue *queue, const struct rdx_array *array)
{
    const struct listed own = {array->name, rdx_interval_of(array)},
                        *listed = find_listed(current, own.bytes);
    listed = listed ? listed : &own;
    if (!rdx_resident_find(listed->bytes) && is_shared(listed->bytes))
        return REDUX_OK;
    return rdx_resident_reserve(queue, listed->bytes, listed->name);
}

/* One array's mapping may take the place of another's, so they are looked up afterwards. */
redux_status rdx_region_admit(const struct rdx_queue *queue, struct rdx_array *arrays, unsigned count)
{
    redux_status status = REDUX_OK;
    if (!current || is_audited(current))
        return REDUX_OK;
    rdx_resident_begin();
    for (unsigned i = 0; i < count && status == REDUX_OK; i++)
        status = is_kept(&arrays[i]) ? reserve(queue, &arrays[i]) : REDUX_OK;
    for (struct rdx_array *array = arrays; array < arrays + count && status == REDUX_OK; array++) {
        struct rdx_mapping *mapping = is_kept(array) ? rdx_resident_find(rdx_interval_of(array)) : NULL;
        if (mapping) {
            array->memory = RDX_MEMORY_REGION;
            array->shift = mapping->shift;
            mapping->anchor = array->anchor;
        }
    }
    return status;
}

/* Takes a step for each array in a mapping that has all these bits of access. */
static redux_status each_mapped(const struct rdx_array *arrays, unsigned count, unsigned access,
                                redux_status (*step)(struct rdx_mapping *, const struct rdx_array *))
{
    redux_status status = REDUX_OK;
    for (const struct rdx_array *array = arrays; array < arrays + count && status == REDUX_OK; array++)
        if (array->memory == RDX_MEMORY_REGION && (array->access & access) == access)
            status = step(rdx_resident_find(rdx_interval_of(array)), array);
    return status;
}

redux_status rdx_region_before_gpu(const struct rdx_array *arrays, unsigned count)
{
    const redux_status status = each_mapped(arrays, count, 0, rdx_mapping_send);
    return status != REDUX_OK ? status : each_mapped(arrays, count, REDUX_WRITES, rdx_mapping_lend);
}

static redux_status mark_written(struct rdx_mapping *mapping, const struct rdx_array *array)
{
    return rdx_mapping_mark(mapping, rdx_interval_of(array), RDX_HELD_BY_GPU);
}

redux_status rdx_region_after_gpu(const struct rdx_array *arrays, unsigned count)
{
    return each_mapped(arrays, count, REDUX_WRITES | REDUX_WRITES_ALL, mark_written);
}

redux_status rdx_region_before_host(const struct rdx_array *arrays, unsigned count)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < count && status == REDUX_OK && rdx_any_resident() && !is_audited(current); i++)
        status = rdx_resident_fetch(rdx_interval_of(&arrays[i]));
    return status;
}

redux_status rdx_region_after_host(const struct rdx_array *arrays, unsigned count)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < count && status == REDUX_OK && rdx_any_resident(); i++)
        status =
            arrays[i].access & REDUX_WRITES ? rdx_resident_invalidate(rdx_interval_of(&arrays[i])) : REDUX_OK;
    return status;
}

redux_status rdx_region_yield(void)
{
    const redux_status status = rdx_resident_fetch(everything);
    return status != REDUX_OK ? status : rdx_resident_invalidate(everything);
}

redux_status rdx_region_audit(const struct rdx_array *arrays, unsigned count)
{
    redux_status status = REDUX_OK;
    for (unsigned i = 0; i < count && status == REDUX_OK && is_audited(current); i++) {
        const struct rdx_interval where = rdx_interval_of(&arrays[i]);
        const struct rdx_mapping *mapping = rdx_resident_find(where);
        if (mapping && arrays[i].access & REDUX_READS)
            status = rdx_mapping_compare(mapping, where, RDX_VALID_ON_GPU,
                                         "on a GPU this loop sees the old values");
    }
    return status;
}

redux_status rdx_region_remember(const struct rdx_array *arrays, unsigned count)
{
    redux_status status = REDUX_OK;
    if (!is_audited(current))
        return REDUX_OK;
    rdx_resident_begin();
    for (const struct rdx_array *array = arrays; array < arrays + count && status == REDUX_OK; array++) {
        const struct rdx_interval where = rdx_interval_of(array);
        if (is_kept(array) && (!(array->access & REDUX_GUARDED) || find_listed(current, where)) &&
            (status = reserve(NULL, array)) == REDUX_OK && rdx_resident_find(where))
            status = rdx_mapping_remember(rdx_resident_find(where), array);
    }
    return status;
}

/* The error handler is unseen code too, and may jump out of the region. */
static void abandon(void)
{
    if (current && !is_audited(current))
        rdx_region_yield();
    current = NULL;
}

static void finish(struct rdx_caller caller, redux_status status, const char *where)
{
    rdx_caller_restore(caller);
    redux_require(status, where);
}

/* Mappings that the region which takes over could not keep, or which are of the other kind. */
static redux_status evict_for(const struct redux_region *region, bool only_other_kind)
{
    redux_status status = REDUX_OK;
    for (struct rdx_mapping *mapping = rdx_resident_first(), *next; mapping; mapping = next) {
        next = mapping->next;
        if (!mapping->gpu == is_audited(region) && (only_other_kind || may_keep(region, mapping->used)))
            continue;
        const redux_status one = rdx_resident_evict(mapping);
        status = status != REDUX_OK ? status : one;
    }
    return status;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void *__asan_get_current_fake_stack(void);

/* The region must know which memory is the stack, and control must not leave it unannounced. */
static bool can_be_coherent(void)
{
    return rdx_stack_top() && !(__asan_get_current_fake_stack && __asan_get_current_fake_stack()) &&
           !rdx_may_jump_from_signal(false) && !rdx_program_has(RDX_HAS_OWN_STREAMS);
}

static redux_status check_length(const struct redux_region_array *array)
{
    if (array->redux_bytes < 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the section of %s has a negative length", array->redux_name);
    return REDUX_OK;
}

static bool is_lazy(unsigned count, bool is_independent)
{
    return !count && !is_independent && (!current || current->is_lazy) &&
           rdx_default_device() == REDUX_DEVICE_AUTO;
}

static struct redux_region *enter(const char *where, const struct redux_region_array *given, unsigned count,
                                  bool is_independent)
{
    struct redux_region *region = malloc(sizeof *region + count * sizeof *region->listed);
    if (!region)
        return NULL;
    *region = (struct redux_region){where, current, is_independent, is_lazy(count, is_independent), count};
    for (unsigned i = 0; i < count; i++) {
        const uintptr_t start = (uintptr_t)given[i].redux_start;
        region->listed[i] =
            (struct listed){given[i].redux_name, {start, start ? start + (size_t)given[i].redux_bytes : 0}};
    }
    if (!current)
        rdx_ledger_open(region->is_lazy);
    rdx_messages_forget();
    atomic_store(&rdx_before_handler, abandon);
    return current = region;
}

static struct redux_region *open_region(const char *where, const struct redux_region_array *given,
                                        unsigned count, bool is_independent)
{
    const struct rdx_caller caller = rdx_caller_save();
    const redux_device device = rdx_default_device();
    for (const struct redux_region_array *array = given; array < given + count; array++)
        finish(caller, check_length(array), where);
    const redux_status gpu = device == REDUX_DEVICE_CPU        ? REDUX_ERROR_NO_GPU
                             : !is_lazy(count, is_independent) ? rdx_cuda_start()
                             : rdx_cuda_is_installed()         ? REDUX_OK
                                                               : REDUX_ERROR_NO_GPU;
    const bool opens =
        is_independent ? gpu == REDUX_OK || rdx_env()->check : gpu == REDUX_OK && can_be_coherent();
    struct redux_region *region = opens ? enter(where, given, count, is_independent) : NULL;
    const redux_status status = device == REDUX_DEVICE_GPU ? gpu : REDUX_OK;
    finish(caller, region && status == REDUX_OK ? evict_for(region, true) : status, where);
    return region;
}

struct redux_region *redux_region_open(const char *where, const struct redux_region_array *given,
                                       unsigned count)
{
    return open_region(where, given, count, true);
}

struct redux_region *redux_region_open_coherent(const char *where, const struct redux_region_array *given,
                                                unsigned count)
{
    return open_region(where, given, count, false);
}

/* Under REDUX_DEVICE=gpu, a program that has no loop to run needs no GPU. */
struct redux_region *redux_region_open_program(const char *where)
{
    const struct rdx_caller caller = rdx_caller_save();
    const bool has_driver = rdx_default_device() != REDUX_DEVICE_CPU && rdx_cuda_is_installed();
    rdx_caller_restore(caller);
    return has_driver ? open_region(where, NULL, 0, false) : NULL;
}

struct redux_region *redux_region_current(void)
{
    return current;
}

void redux_region_close(struct redux_region **variable)
{
    struct redux_region *region = *variable;
    if (!region)
        return;
    const char *where = region->where;
    const struct rdx_caller caller = rdx_caller_save();
    current = region->outer;
    free(region);
    *variable = NULL;
    finish(caller, evict_for(current, false), where);
}

struct redux_region *redux_region_suspend(const char *call, int always)
{
    struct redux_region *region = current;
    rdx_messages_forget();
    if (!region || (region->is_independent && !always))
        return NULL;
    const struct rdx_caller caller = rdx_caller_save();
    const double before_ns = rdx_copying.modelled_ns;
    const redux_status status = rdx_region_yield();
    if (rdx_copying.modelled_ns > before_ns)
        rdx_ledger.last_unseen = call;
    current = NULL;
    finish(caller, status, call);
    return region;
}

struct redux_region *redux_region_suspend_if_empty(void)
{
    struct redux_region *region = rdx_resident_first() ? NULL : current;
    if (region) {
        current = NULL;
        rdx_messages_forget();
    }
    return region;
}

void redux_region_resume(struct redux_region *const *suspended)
{
    current = *suspended ? *suspended : current;
}

void redux_region_fetch(const char *where, int reals_too)
{
    const struct rdx_caller caller = rdx_caller_save();
    redux_status status = REDUX_OK;
    for (struct rdx_mapping *mapping = rdx_resident_first(); mapping && status == REDUX_OK;
         mapping = mapping->next)
        status = reals_too || !mapping->has_only_reals ? rdx_mapping_fetch(mapping, everything) : REDUX_OK;
    finish(caller, status, where);
}

/* A program may replace the allocator, and leave out malloc_usable_size. */
static bool knows_block_sizes(void)
{
    static atomic_int answer;
    Dl_info freeing, measuring;
    if (!answer)
        answer = dladdr(rdx_pointer((uintptr_t)free), &freeing) &&
                         dladdr(rdx_pointer((uintptr_t)malloc_usable_size), &measuring) &&
                         freeing.dli_fbase == measuring.dli_fbase
                     ? 1
                     : -1;
    return answer > 0;
}

void redux_region_forget(const volatile void *block)
{
    if (!block || !rdx_resident_first())
        return;
    const struct rdx_caller caller = rdx_caller_save();
    const uintptr_t start = (uintptr_t)block;
    if (!knows_block_sizes()) {
        finish(caller, rdx_region_yield(), "free");
        return;
    }
    const struct rdx_interval where = {start, start + malloc_usable_size(rdx_pointer(start))};
    redux_status status = rdx_resident_invalidate(where);
    for (struct rdx_mapping *mapping = rdx_resident_first(), *next; mapping && status == REDUX_OK;
         mapping = next) {
        next = mapping->next;
        status = rdx_within(mapping->used, where) ? rdx_resident_evict(mapping) : REDUX_OK;
    }
    finish(caller, status, "free");
}

void redux_region_update(const char *where, const struct redux_region_array *given, unsigned count)
{
    if (!current || !current->is_independent)
        return;
    const struct rdx_caller caller = rdx_caller_save();
    redux_status status = REDUX_OK;
    for (const struct redux_region_array *array = given; array < given + count && status == REDUX_OK;
         array++) {
        const uintptr_t start = (uintptr_t)array->redux_start;
        const struct rdx_interval section = {start, start + (size_t)array->redux_bytes};
        if ((status = check_length(array)) == REDUX_OK)
            status = array->redux_access & REDUX_WRITES ? rdx_resident_fetch(section)
                                                        : rdx_resident_invalidate(section);
    }
    finish(caller, status, where);
}
