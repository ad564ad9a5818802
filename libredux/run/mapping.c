#include "config.h"

#include "base/clock.h"
#include "base/env.h"
#include "base/profile.h"
#include "base/scratch.h"
#include "base/status.h"
#include "bytes.h"
#include "copy.h"
#include "mapping.h"
#include "relay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AT_ONCE = 64 << 20 /* bytes that pass through a buffer on the host */ };

/* Runs a statement for each run of bytes that one of the holders has. */
#define EACH_RUN(run, mapping, where, holders)                                                               \
    for (struct rdx_interval run = {0, (where).start}; !rdx_is_empty(                                        \
             run = rdx_mapping_find(mapping, (struct rdx_interval){run.end, (where).end}, holders));)

_Thread_local struct rdx_copying rdx_copying;
_Thread_local uint64_t rdx_integer_changes, rdx_host_takes;

double rdx_copy_ns(size_t bytes)
{
    return 1e4 + 0.1 * (double)bytes;
}

static size_t size_of(struct rdx_interval interval)
{
    return interval.end - interval.start;
}

/* An array's first element starts a cache line on the GPU if the room before it is whole lines. */
struct rdx_mapping *rdx_mapping_create(const struct rdx_queue *queue, struct rdx_interval room)
{
    struct rdx_mapping *mapping = calloc(1, sizeof *mapping);
    const size_t padding = rdx_copy_padding(&(struct rdx_array){.start = room.start});
    if (!mapping)
        return NULL;
    *mapping = (struct rdx_mapping){.room = room, .count = 1, .capacity = 1, .has_only_reals = true};
    if (!(mapping->stretches = malloc(sizeof *mapping->stretches)) ||
        (queue ? rdx_cu.mem_alloc(&mapping->allocation, padding + size_of(room)) != CUDA_SUCCESS
               : !(mapping->before = rdx_scratch_take(size_of(room))))) {
        rdx_mapping_free(mapping);
        return NULL;
    }
    mapping->stretches[0] = (struct rdx_stretch){room.end, RDX_HELD_BY_HOST};
    mapping->gpu = queue ? queue->gpu : NULL;
    mapping->context = queue ? queue->context : NULL;
    mapping->shift = mapping->allocation + padding - room.start;
    return mapping;
}

/* The program may have reset the context, and with it the allocation. */
static redux_status open_queue(const struct rdx_mapping *mapping, struct rdx_queue *queue)
{
    const struct rdx_array owner = {.name = mapping->name,
                                    .memory = RDX_MEMORY_REGION,
                                    .context = mapping->context,
                                    .ordinal = mapping->gpu->device.ordinal};
    const redux_status status = rdx_queue_open(queue, NULL, false, &owner, 1);
    if (status != REDUX_OK || queue->gpu == mapping->gpu)
        return status;
    rdx_queue_close(queue);
    return rdx_fail(REDUX_ERROR_DRIVER, "the CUDA context that held %s has been destroyed", mapping->name);
}

void rdx_mapping_free(struct rdx_mapping *mapping)
{
    struct rdx_queue queue;
    if (mapping->gpu && rdx_cuda_active() && open_queue(mapping, &queue) == REDUX_OK) {
        rdx_cu.mem_free(mapping->allocation);
        rdx_queue_close(&queue);
    }
    rdx_host_takes++;
    free(mapping->stretches);
    rdx_scratch_give(mapping->before);
    free(mapping);
}

/* The first stretch that ends after an address, or `count`. */
static size_t stretch_at(const struct rdx_mapping *mapping, uintptr_t address)
{
    size_t low = 0, high = mapping->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (mapping->stretches[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uintptr_t start_of(const struct rdx_mapping *mapping, size_t stretch)
{
    return stretch ? mapping->stretches[stretch - 1].end : mapping->room.start;
}

struct rdx_interval rdx_mapping_find(const struct rdx_mapping *mapping, struct rdx_interval where,
                                     unsigned holders)
{
    for (size_t i = stretch_at(mapping, where.start); i < mapping->count && start_of(mapping, i) < where.end;
         i++)
        if (mapping->stretches[i].holder & holders)
            return rdx_common(where, (struct rdx_interval){start_of(mapping, i), mapping->stretches[i].end});
    return (struct rdx_interval){where.end, where.end};
}

struct rdx_interval rdx_mapping_gap(const struct rdx_mapping *mapping, struct rdx_interval clear,
                                    unsigned holders)
{
    size_t i = stretch_at(mapping, clear.start);
    while (i > 0 && !(mapping->stretches[i - 1].holder & holders))
        i--;
    return (struct rdx_interval){
        i ? mapping->stretches[i - 1].end : 0,
        rdx_mapping_find(mapping, (struct rdx_interval){clear.end, UINTPTR_MAX}, holders).start};
}

static void append(struct rdx_stretch *stretches, size_t *count, struct rdx_stretch next)
{
    *count -= *count > 0 && stretches[*count - 1].holder == next.holder;
    stretches[(*count)++] = next;
}

redux_status rdx_mapping_mark(struct rdx_mapping *mapping, struct rdx_interval where, enum rdx_holder holder)
{
    where = rdx_common(where, mapping->room);
    if (rdx_is_empty(where))
        return REDUX_OK;
    rdx_host_takes +=
        holder == RDX_HELD_BY_HOST && !rdx_is_empty(rdx_mapping_find(mapping, where, RDX_VALID_ON_GPU));
    if (mapping->count + 2 > mapping->capacity) {
        const size_t capacity = 2 * mapping->count + 2;
        struct rdx_stretch *more = realloc(mapping->stretches, capacity * sizeof *more);
        if (!more)
            return rdx_out_of_memory();
        mapping->stretches = more;
        mapping->capacity = capacity;
    }
    /* The stretches from `first` up to `end` give way to these few, which include the neighbours. */
    struct rdx_stretch *all = mapping->stretches, middle[3];
    size_t first = stretch_at(mapping, where.start), end = stretch_at(mapping, where.end), count = 0;
    if (start_of(mapping, first) < where.start)
        append(middle, &count, (struct rdx_stretch){where.start, all[first].holder});
    else if (first > 0)
        append(middle, &count, all[--first]);
    append(middle, &count, (struct rdx_stretch){where.end, holder});
    if (end < mapping->count)
        append(middle, &count, all[end++]);
    memmove(all + first + count, all + end, (mapping->count - end) * sizeof *all);
    memcpy(all + first, middle, count * sizeof *all);
    mapping->count = first + count + mapping->count - end;
    return REDUX_OK;
}

/* `host` stands for the start of `run`. */
static redux_status copy(const struct rdx_mapping *mapping, struct rdx_interval run, void *host, bool to_gpu)
{
    struct rdx_queue queue;
    redux_status status = open_queue(mapping, &queue);
    if (status != REDUX_OK)
        return status;
    const CUdeviceptr device = run.start + mapping->shift;
    const uint64_t began = rdx_now_ns();
    rdx_copying.modelled_ns += rdx_copy_ns(size_of(run));
    rdx_integer_changes += to_gpu;
    rdx_profile_copy(mapping->name, size_of(run), to_gpu);
    if (rdx_env()->log)
        fprintf(stderr, "redux: a region copied %zu bytes of %s %s the GPU\n", size_of(run), mapping->name,
                to_gpu ? "to" : "from");
    status = rdx_cuda_check(to_gpu ? rdx_upload(&queue, device, host, size_of(run))
                                   : rdx_download(&queue, host, device, size_of(run)),
                            "copying a data region's array");
    status = status != REDUX_OK ? status : rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    rdx_copying.measured_ns += (double)(rdx_now_ns() - began);
    return status;
}

static unsigned char *before_at(const struct rdx_mapping *mapping, uintptr_t address)
{
    return mapping->before + (address - mapping->room.start);
}

typedef redux_status buffered_step(const struct rdx_mapping *mapping, struct rdx_interval part, void *buffer);

static redux_status through_buffer(const struct rdx_mapping *mapping, struct rdx_interval run,
                                   buffered_step *step)
{
    void *buffer = rdx_scratch_take(RDX_MIN(size_of(run), MOST_AT_ONCE));
    redux_status status = buffer ? REDUX_OK : rdx_out_of_memory();
    for (uintptr_t at = run.start; at < run.end && status == REDUX_OK; at += MOST_AT_ONCE)
        status = step(mapping, (struct rdx_interval){at, RDX_MIN(at + MOST_AT_ONCE, run.end)}, buffer);
    rdx_scratch_give(buffer);
    return status;
}

static redux_status fetch_changes(const struct rdx_mapping *mapping, struct rdx_interval part, void *buffer)
{
    const redux_status status = copy(mapping, part, buffer, false);
    const uint64_t began = rdx_now_ns();
    if (status == REDUX_OK)
        rdx_store_changes(rdx_pointer(part.start), before_at(mapping, part.start), buffer, size_of(part),
                          mapping->has_only_reals);
    rdx_copying.measured_ns += (double)(rdx_now_ns() - began);
    return status;
}

redux_status rdx_mapping_fetch(struct rdx_mapping *mapping, struct rdx_interval where)
{
    redux_status status = REDUX_OK;
    EACH_RUN (run, mapping, where, RDX_NEWER_ON_GPU) {
        if (!mapping->gpu)
            status = rdx_mapping_compare(mapping, run, RDX_NEWER_ON_GPU,
                                         "the GPU's copy would overwrite the change");
        else if (rdx_is_empty(rdx_mapping_find(mapping, run, RDX_HELD_IN_PART)))
            status = copy(mapping, run, rdx_pointer(run.start), false);
        else
            status = through_buffer(mapping, run, fetch_changes);
        if (status != REDUX_OK || (status = rdx_mapping_mark(mapping, run, RDX_HELD_BY_BOTH)) != REDUX_OK)
            break;
    }
    return status;
}

static redux_status send_what_exists(const struct rdx_mapping *mapping, struct rdx_interval part,
                                     void *buffer)
{
    const struct rdx_array span = {.name = mapping->name, .start = part.start, .bytes = size_of(part)};
    const redux_status status = rdx_read_what_exists(buffer, &span);
    return status != REDUX_OK ? status : copy(mapping, part, buffer, true);
}

redux_status rdx_mapping_send(struct rdx_mapping *mapping, const struct rdx_array *array)
{
    const struct rdx_interval where = rdx_interval_of(array);
    redux_status status = REDUX_OK;
    if (array->access & REDUX_WRITES_ALL && !(array->access & REDUX_READS))
        return REDUX_OK;
    EACH_RUN (run, mapping, where, RDX_HELD_BY_HOST) {
        status = array->access & REDUX_GUARDED ? through_buffer(mapping, run, send_what_exists)
                                               : copy(mapping, run, rdx_pointer(run.start), true);
        if (status != REDUX_OK || (status = rdx_mapping_mark(mapping, run, RDX_HELD_BY_BOTH)) != REDUX_OK)
            break;
    }
    return status;
}

static redux_status make_before(struct rdx_mapping *mapping)
{
    return mapping->before || (mapping->before = rdx_scratch_take(size_of(mapping->room)))
               ? REDUX_OK
               : rdx_out_of_memory();
}

static redux_status take_run(const struct rdx_queue *queue, struct rdx_mapping *into,
                             const struct rdx_mapping *from, struct rdx_interval run, enum rdx_holder holder)
{
    redux_status status = rdx_cuda_check(
        rdx_cu.copy_within(run.start + into->shift, run.start + from->shift, size_of(run), queue->stream),
        "moving a data region's array");
    if (status == REDUX_OK && holder == RDX_HELD_IN_PART && (status = make_before(into)) == REDUX_OK)
        rdx_copy_on_threads(before_at(into, run.start), before_at(from, run.start), size_of(run), 0);
    return status != REDUX_OK ? status : rdx_mapping_mark(into, run, holder);
}

bool rdx_mapping_absorb(struct rdx_mapping *into, const struct rdx_mapping *from)
{
    struct rdx_queue queue;
    if (!into->gpu || into->gpu != from->gpu || open_queue(into, &queue) != REDUX_OK)
        return false;
    redux_status status = REDUX_OK;
    EACH_RUN (run, from, from->used, RDX_VALID_ON_GPU) {
        const enum rdx_holder holder = from->stretches[stretch_at(from, run.start)].holder;
        if ((status = take_run(&queue, into, from, run, holder)) != REDUX_OK)
            break;
    }
    status = status != REDUX_OK ? status : rdx_queue_wait(&queue);
    rdx_queue_close(&queue);
    into->has_only_reals &= from->has_only_reals;
    rdx_integer_changes++;
    return status == REDUX_OK;
}

/* The GPU's bytes are the ones to compare with later: the host's may be changing. */
redux_status rdx_mapping_lend(struct rdx_mapping *mapping, const struct rdx_array *array)
{
    const struct rdx_interval where = rdx_interval_of(array);
    const bool whole = array->access & REDUX_WRITES_ALL;
    redux_status status = REDUX_OK;
    mapping->has_only_reals &= rdx_stores_reals(array);
    rdx_integer_changes += !rdx_stores_reals(array);
    if (!whole && (status = make_before(mapping)) != REDUX_OK)
        return status;
    EACH_RUN (run, mapping, where, RDX_HELD_BY_BOTH)
        if ((!whole && (status = copy(mapping, run, before_at(mapping, run.start), false)) != REDUX_OK) ||
            (status = rdx_mapping_mark(mapping, run, whole ? RDX_HELD_BY_GPU : RDX_HELD_IN_PART)) != REDUX_OK)
            break;
    return status;
}

redux_status rdx_mapping_remember(struct rdx_mapping *mapping, const struct rdx_array *array)
{
    const struct rdx_interval where = rdx_interval_of(array);
    redux_status status = REDUX_OK;
    memcpy(before_at(mapping, where.start), rdx_pointer(where.start), array->bytes);
    if (array->access & REDUX_WRITES)
        return rdx_mapping_mark(mapping, where, RDX_HELD_BY_GPU);
    EACH_RUN (run, mapping, where, RDX_HELD_BY_HOST)
        if ((status = rdx_mapping_mark(mapping, run, RDX_HELD_BY_BOTH)) != REDUX_OK)
            break;
    return status;
}

redux_status rdx_mapping_compare(const struct rdx_mapping *mapping, struct rdx_interval where,
                                 unsigned holders, const char *so)
{
    EACH_RUN (run, mapping, where, holders)
        for (uintptr_t at = run.start; at < run.end; at++)
            if (*(const unsigned char *)rdx_pointer(at) != *before_at(mapping, at))
                return rdx_fail(
                    REDUX_ERROR_DATA,
                    "REDUX_CHECK: a data region is stale: unseen code changed %s, at byte %zu, with no "
                    "`#pragma redux update device`, so %s",
                    mapping->name, (size_t)(at - mapping->used.start), so);
    return REDUX_OK;
}
