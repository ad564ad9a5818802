#include "config.h"

#include "base/caller.h"
#include "base/isa.h"
#include "base/program.h"
#include "copy.h"
#include "cuda/pointer.h"
#include "cuda/queue.h"
#include "model/tables.h"
#include "region.h"
#include "staging.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct range {
    uintptr_t start, end;
};

struct mapping {
    struct mapping *next;
    struct rdx_array array;
    const char *where;
    CUdeviceptr allocation;   /* 0 without a GPU, where only REDUX_CHECK follows regions */
    unsigned char *last_seen; /* under REDUX_CHECK, the host's bytes when the two sides last met */
    unsigned users;
    struct range newer_on_gpu; /* covers all that kernels have written since the host last had it */
    bool newer_on_host;        /* to be uploaded before the GPU next uses it */
};

struct redux_region {
    const char *where;
    bool has_no_gpu;
    unsigned count;
    struct mapping *mappings[];
};

enum direction { TO_HOST, TO_GPU };

int redux_loop_direct;
unsigned redux_loop_usual_mode;

static struct mapping *mappings;
static atomic_uint mapping_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A forked child has no CUDA, so its regions are gone and the lock is never taken. */
static bool any_mapping(void)
{
    return atomic_load_explicit(&mapping_count, memory_order_acquire) > 0 &&
           (rdx_cuda_active() || rdx_env()->check);
}

void rdx_update_direct(void)
{
    const struct rdx_env *env = rdx_env();
    __atomic_store_n(&redux_loop_usual_mode,
                     rdx_program_has(RDX_TESTS_FP_FLAGS) ? UINT_MAX : RDX_FPENV_USUAL & 0xffff,
                     __ATOMIC_RELAXED);
    if (env->log || env->check || env->device == REDUX_DEVICE_GPU)
        return;
    /* A region may open in between, so look again after storing. */
    bool open;
    do {
        open = atomic_load(&mapping_count) > 0;
        __atomic_store_n(&redux_loop_direct, open ? 0 : 1 + rdx_loop_code_level(), __ATOMIC_SEQ_CST);
    } while (open != (atomic_load(&mapping_count) > 0));
}

static struct range range_of(const struct rdx_array *array)
{
    if (array->access & REDUX_UNBOUNDED)
        return (struct range){0, UINTPTR_MAX};
    return (struct range){array->start, rdx_array_end(array)};
}

static struct range common(struct range a, struct range b)
{
    return (struct range){RDX_MAX(a.start, b.start), RDX_MIN(a.end, b.end)};
}

static bool is_empty(struct range range)
{
    return range.start >= range.end;
}

static bool contains(struct range outer, struct range inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static struct mapping *find_overlap(struct range range)
{
    struct mapping *mapping = mappings;
    while (mapping && is_empty(common(range_of(&mapping->array), range)))
        mapping = mapping->next;
    return mapping;
}

static struct mapping *find_holder(struct range range)
{
    struct mapping *mapping = find_overlap(range);
    return mapping && contains(range_of(&mapping->array), range) ? mapping : NULL;
}

static redux_status require_unchanged(const struct mapping *mapping, struct range range, const char *so)
{
    const unsigned char *now = rdx_pointer(mapping->array.start);
    size_t at = range.start - mapping->array.start;
    if (!mapping->last_seen || memcmp(now + at, mapping->last_seen + at, range.end - range.start) == 0)
        return REDUX_OK;
    while (now[at] == mapping->last_seen[at])
        at++;
    return rdx_fail(REDUX_ERROR_DATA,
                    "REDUX_CHECK: the data region at %s is stale: the host changed %s, at byte %zu, with no "
                    "`#pragma redux update device`, so %s",
                    mapping->where, mapping->array.name, at, so);
}

static redux_status copy_range(const struct mapping *mapping, struct range range, enum direction direction)
{
    struct rdx_queue queue;
    if (!mapping->allocation || !rdx_cuda_active())
        return REDUX_OK;
    redux_status status = rdx_queue_open(&queue, NULL, false, &mapping->array, 1);
    if (status != REDUX_OK)
        return status;
    const CUdeviceptr copy = range.start + mapping->array.shift;
    const size_t size = range.end - range.start;
    status = rdx_cuda_check(direction == TO_GPU ? rdx_upload(&queue, copy, rdx_pointer(range.start), size)
                                                : rdx_download(&queue, rdx_pointer(range.start), copy, size),
                            "copying a data region's array");
    status = status != REDUX_OK ? status : rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    return status;
}

static redux_status transfer(const struct mapping *mapping, struct range range, enum direction direction)
{
    redux_status status = REDUX_OK;
    if (is_empty(range))
        return REDUX_OK;
    if (direction == TO_HOST)
        status = require_unchanged(mapping, range, "the GPU's copy would overwrite the change");
    if (status == REDUX_OK && (status = copy_range(mapping, range, direction)) == REDUX_OK &&
        mapping->last_seen)
        memcpy(mapping->last_seen + (range.start - mapping->array.start), rdx_pointer(range.start),
               range.end - range.start);
    return status;
}

/* After this both sides agree on `range`, so it is cut from the stale part where that leaves one piece. */
static redux_status synchronise(struct mapping *mapping, struct range range, enum direction direction)
{
    struct range *newer = &mapping->newer_on_gpu;
    range = common(range, direction == TO_HOST ? *newer : range_of(&mapping->array));
    const redux_status status = transfer(mapping, range, direction);
    if (status != REDUX_OK || is_empty(range))
        return status;
    if (range.start <= newer->start)
        newer->start = RDX_MAX(newer->start, range.end);
    else if (range.end >= newer->end)
        newer->end = RDX_MIN(newer->end, range.start);
    return REDUX_OK;
}

static redux_status synchronise_all(const struct rdx_array *arrays, unsigned count, enum direction direction)
{
    redux_status status = REDUX_OK;
    if (!any_mapping())
        return REDUX_OK;
    pthread_mutex_lock(&lock);
    for (const struct rdx_array *array = arrays; array < arrays + count; array++)
        if (direction == TO_HOST || array->access & REDUX_WRITES)
            for (struct mapping *mapping = mappings; mapping && status == REDUX_OK; mapping = mapping->next)
                status = synchronise(mapping, range_of(array), direction);
    pthread_mutex_unlock(&lock);
    return status;
}

redux_status rdx_region_before_host(const struct rdx_array *arrays, unsigned count)
{
    return synchronise_all(arrays, count, TO_HOST);
}

redux_status rdx_region_after_host(const struct rdx_array *arrays, unsigned count)
{
    return synchronise_all(arrays, count, TO_GPU);
}

redux_status rdx_region_yield(void)
{
    redux_status status = REDUX_OK;
    if (!any_mapping())
        return REDUX_OK;
    pthread_mutex_lock(&lock);
    for (struct mapping *mapping = mappings; mapping && status == REDUX_OK; mapping = mapping->next) {
        status = synchronise(mapping, range_of(&mapping->array), TO_HOST);
        mapping->newer_on_host = true;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void rdx_region_after_gpu(const struct rdx_array *arrays, unsigned count)
{
    if (!any_mapping())
        return;
    pthread_mutex_lock(&lock);
    for (const struct rdx_array *array = arrays; array < arrays + count; array++) {
        const struct range range = range_of(array);
        struct mapping *mapping =
            array->memory == RDX_MEMORY_REGION && array->access & REDUX_WRITES ? find_holder(range) : NULL;
        if (!mapping)
            continue;
        struct range *newer = &mapping->newer_on_gpu;
        *newer = is_empty(*newer)
                     ? range
                     : (struct range){RDX_MIN(newer->start, range.start), RDX_MAX(newer->end, range.end)};
    }
    pthread_mutex_unlock(&lock);
}

static redux_status audit(struct mapping *mapping, const struct rdx_array *array)
{
    redux_status status = REDUX_OK;
    if (mapping->newer_on_host)
        status = transfer(mapping, range_of(&mapping->array), TO_GPU);
    mapping->newer_on_host = status != REDUX_OK;
    if (status == REDUX_OK && array->access & REDUX_WRITES_ALL && !(array->access & REDUX_READS))
        return synchronise(mapping, range_of(array), TO_GPU); /* the old values do not matter */
    if (status == REDUX_OK)
        status = require_unchanged(mapping, range_of(array), "on a GPU this loop sees the old values");
    return status;
}

redux_status rdx_region_audit(const struct rdx_array *arrays, unsigned count)
{
    redux_status status = REDUX_OK;
    if (!any_mapping())
        return REDUX_OK;
    pthread_mutex_lock(&lock);
    for (const struct rdx_array *array = arrays; array < arrays + count && status == REDUX_OK; array++) {
        struct mapping *mapping = find_holder(range_of(array));
        status = mapping ? audit(mapping, array) : REDUX_OK;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

redux_status rdx_region_peek(const struct rdx_array *array)
{
    redux_status status = REDUX_OK;
    if (!any_mapping())
        return REDUX_OK;
    pthread_mutex_lock(&lock);
    for (struct mapping *mapping = mappings; mapping && status == REDUX_OK; mapping = mapping->next)
        status = transfer(mapping, common(range_of(array), mapping->newer_on_gpu), TO_HOST);
    pthread_mutex_unlock(&lock);
    return status;
}

bool rdx_region_locate(struct rdx_array *array)
{
    if (!any_mapping())
        return false;
    pthread_mutex_lock(&lock);
    struct mapping *mapping = find_overlap(range_of(array));
    if (mapping && mapping->newer_on_host)
        mapping->newer_on_host = transfer(mapping, range_of(&mapping->array), TO_GPU) != REDUX_OK;
    const bool held = mapping && mapping->allocation && !mapping->newer_on_host &&
                      contains(range_of(&mapping->array), range_of(array));
    if (held) {
        array->memory = RDX_MEMORY_REGION;
        array->context = mapping->array.context;
        array->ordinal = mapping->array.ordinal;
        array->shift = mapping->array.shift;
    }
    pthread_mutex_unlock(&lock);
    return held;
}

static void free_mapping(struct mapping *mapping)
{
    struct rdx_queue queue;
    if (mapping->allocation && rdx_queue_open(&queue, NULL, false, &mapping->array, 1) == REDUX_OK) {
        rdx_cu.mem_free(mapping->allocation);
        rdx_queue_close(&queue);
    }
    free(mapping->last_seen);
    free(mapping);
}

static bool allocate_copy(struct mapping *mapping)
{
    struct rdx_queue queue;
    struct rdx_array *array = &mapping->array;
    if (rdx_queue_open(&queue, NULL, false, NULL, 0) != REDUX_OK)
        return false;
    const size_t padding = rdx_copy_padding(array);
    array->context = queue.context;
    const bool allocated = rdx_cu.context_device(&array->ordinal) == CUDA_SUCCESS &&
                           rdx_cu.mem_alloc(&mapping->allocation, padding + array->bytes) == CUDA_SUCCESS;
    array->shift = mapping->allocation + padding - array->start;
    rdx_queue_close(&queue);
    return allocated;
}

/* NULL if the GPU cannot take the array, whose loops then run as they would outside a region. */
static struct mapping *create_mapping(const struct redux_region *region, const struct rdx_array *array)
{
    struct mapping *mapping = calloc(1, sizeof *mapping);
    if (!mapping)
        return NULL;
    mapping->where = region->where;
    mapping->array = *array;
    mapping->array.memory = RDX_MEMORY_REGION;
    mapping->last_seen = rdx_env()->check ? malloc(array->bytes) : NULL;
    if ((!region->has_no_gpu && !allocate_copy(mapping)) ||
        transfer(mapping, range_of(array), TO_GPU) != REDUX_OK) {
        free_mapping(mapping);
        return NULL;
    }
    mapping->next = mappings;
    mappings = mapping;
    atomic_fetch_add(&mapping_count, 1);
    return mapping;
}

static redux_status describe(const struct redux_region_array *wanted, struct rdx_array *array)
{
    *array = (struct rdx_array){.name = wanted->redux_name,
                                .start = (uintptr_t)wanted->redux_start,
                                .bytes = wanted->redux_start ? (size_t)wanted->redux_bytes : 0,
                                .access = REDUX_READS | REDUX_WRITES};
    if (wanted->redux_bytes < 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "the section of %s has a negative length", wanted->redux_name);
    return REDUX_OK;
}

static redux_status hold(struct redux_region *region, const struct redux_region_array *wanted)
{
    struct rdx_array array;
    redux_status status = describe(wanted, &array);
    if (status != REDUX_OK || array.bytes == 0 ||
        (rdx_cuda_active() && (status = rdx_pointer_locate(&array)) != REDUX_OK) ||
        array.memory >= RDX_MEMORY_MANAGED)
        return status;
    struct mapping *mapping = find_overlap(range_of(&array));
    if (mapping && !contains(range_of(&mapping->array), range_of(&array)))
        return rdx_fail(REDUX_ERROR_ARGUMENT, "%s overlaps part of %s, which is already in a data region",
                        array.name, mapping->array.name);
    if (mapping || (mapping = create_mapping(region, &array))) {
        mapping->users++;
        region->mappings[region->count++] = mapping;
    }
    return REDUX_OK;
}

static redux_status let_go(struct mapping *mapping)
{
    if (--mapping->users > 0)
        return REDUX_OK;
    const redux_status status = transfer(mapping, mapping->newer_on_gpu, TO_HOST);
    struct mapping **link = &mappings;
    while (*link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    atomic_fetch_sub(&mapping_count, 1);
    free_mapping(mapping);
    return status;
}

static struct redux_region *open_region(const char *where, const struct redux_region_array *given,
                                        unsigned count)
{
    const redux_device device = rdx_env()->device;
    redux_status status = device == REDUX_DEVICE_CPU ? REDUX_ERROR_NO_GPU : rdx_cuda_start();
    if (device == REDUX_DEVICE_GPU)
        redux_require(status, where);
    struct redux_region *region = status == REDUX_OK || rdx_env()->check
                                      ? calloc(1, sizeof *region + count * sizeof(struct mapping *))
                                      : NULL;
    if (!region)
        return NULL;
    region->where = where;
    region->has_no_gpu = status != REDUX_OK;
    status = REDUX_OK;
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; i < count && status == REDUX_OK; i++)
        status = hold(region, &given[i]);
    pthread_mutex_unlock(&lock);
    rdx_update_direct();
    if (status != REDUX_OK)
        redux_region_close(&region);
    redux_require(status, where);
    return region;
}

struct redux_region *redux_region_open(const char *where, const struct redux_region_array *given,
                                       unsigned count)
{
    const struct rdx_caller caller = rdx_caller_save();
    struct redux_region *region = open_region(where, given, count);
    rdx_caller_restore(caller);
    return region;
}

void redux_region_close(struct redux_region **variable)
{
    struct redux_region *region = *variable;
    redux_status status = REDUX_OK;
    if (!region)
        return;
    const char *where = region->where;
    const struct rdx_caller caller = rdx_caller_save();
    if (any_mapping()) {
        pthread_mutex_lock(&lock);
        while (region->count > 0) {
            const redux_status one = let_go(region->mappings[--region->count]);
            status = status != REDUX_OK ? status : one;
        }
        pthread_mutex_unlock(&lock);
        rdx_update_direct();
    }
    free(region);
    *variable = NULL;
    rdx_caller_restore(caller);
    redux_require(status, where);
}

void redux_region_update(const char *where, const struct redux_region_array *given, unsigned count)
{
    if (!any_mapping())
        return;
    const struct rdx_caller caller = rdx_caller_save();
    for (const struct redux_region_array *wanted = given; wanted < given + count; wanted++) {
        struct rdx_array array;
        redux_require(describe(wanted, &array), where);
        redux_require(synchronise_all(&array, 1, wanted->redux_access & REDUX_WRITES ? TO_HOST : TO_GPU),
                      where);
    }
    rdx_caller_restore(caller);
}
