/* A mapping is a lasting copy on the GPU of some of the host's addresses, and a record of which side has the
 * current value of each byte. */
#ifndef RDX_MAPPING_H
#define RDX_MAPPING_H

#include "cuda/queue.h"

struct rdx_interval {
    uintptr_t start, end;
};

/* These are bits, so that several can be asked for at once. */
enum rdx_holder {
    RDX_HELD_BY_HOST = 1,
    RDX_HELD_BY_BOTH = 2,
    RDX_HELD_BY_GPU = 4,
    /* Kernels may have changed some of the bytes. Only those come back, since the rest may belong to another
     * thread, or to a message that is arriving. */
    RDX_HELD_IN_PART = 8,
    RDX_NEWER_ON_GPU = RDX_HELD_BY_GPU | RDX_HELD_IN_PART,
    RDX_VALID_ON_GPU = RDX_HELD_BY_BOTH | RDX_NEWER_ON_GPU
};

struct rdx_mapping {
    struct rdx_mapping *next;
    const char *name;
    struct rdx_interval used; /* no two mappings of a thread overlap in this */
    struct rdx_interval room; /* which it can grow to */
    struct rdx_gpu *gpu;      /* null if it only stands in for a copy, under REDUX_CHECK */
    CUcontext context;
    CUdeviceptr allocation;
    uintptr_t shift;       /* from the host's addresses to the GPU's */
    uintptr_t anchor;      /* of the last array that used it */
    unsigned char *before; /* what the GPU had, where it holds the bytes in part */
    struct rdx_stretch {
        uintptr_t end;
        enum rdx_holder holder;
    } * stretches; /* they cover the room, in order */
    size_t count, capacity;
    size_t fetch_size; /* that a touch by the host takes along */
    uint64_t last_use;
    bool has_only_reals; /* kernels have stored nothing but aligned floating values */
};

/* What this thread's copies between the two sides, and its look-ups, have taken: by a model that is the same
 * in every run, and by the clock. */
extern _Thread_local struct rdx_copying {
    double modelled_ns, measured_ns;
} rdx_copying;
double rdx_copy_ns(size_t bytes);
/* Rises whenever anything but floating values may change in this thread's copies on the GPU. */
extern _Thread_local uint64_t rdx_integer_changes;
/* Rises whenever bytes that were valid in those copies are left to the host. */
extern _Thread_local uint64_t rdx_host_takes;

static inline struct rdx_interval rdx_common(struct rdx_interval a, struct rdx_interval b)
{
    return (struct rdx_interval){RDX_MAX(a.start, b.start), RDX_MIN(a.end, b.end)};
}

static inline bool rdx_is_empty(struct rdx_interval interval)
{
    return interval.start >= interval.end;
}

static inline struct rdx_interval rdx_hull(struct rdx_interval a, struct rdx_interval b)
{
    return rdx_is_empty(a)   ? b
           : rdx_is_empty(b) ? a
                             : (struct rdx_interval){RDX_MIN(a.start, b.start), RDX_MAX(a.end, b.end)};
}

static inline bool rdx_meet(struct rdx_interval a, struct rdx_interval b)
{
    return !rdx_is_empty(rdx_common(a, b));
}

static inline bool rdx_within(struct rdx_interval inner, struct rdx_interval outer)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

/* The host holds all of a new mapping. Without a queue it is a stand-in. Returns null for lack of memory. */
struct rdx_mapping *rdx_mapping_create(const struct rdx_queue *queue, struct rdx_interval room);
void rdx_mapping_free(struct rdx_mapping *mapping);

/* The first run of bytes within `where` that one of these holders has; empty if there is none. */
struct rdx_interval rdx_mapping_find(const struct rdx_mapping *mapping, struct rdx_interval where,
                                     unsigned holders);
/* The widest interval around `clear` that has none of them. */
struct rdx_interval rdx_mapping_gap(const struct rdx_mapping *mapping, struct rdx_interval clear,
                                    unsigned holders);
redux_status rdx_mapping_mark(struct rdx_mapping *mapping, struct rdx_interval where, enum rdx_holder holder);

/* Takes all that the GPU has in a mapping within its room. If this fails, it may have taken a part. */
bool rdx_mapping_absorb(struct rdx_mapping *into, const struct rdx_mapping *from);

/* Makes these bytes current on the host. */
redux_status rdx_mapping_fetch(struct rdx_mapping *mapping, struct rdx_interval where);
/* Makes an array current on the GPU, if a kernel needs that. */
redux_status rdx_mapping_send(struct rdx_mapping *mapping, const struct rdx_array *array);
/* After that, and before the kernel that stores to it. */
redux_status rdx_mapping_lend(struct rdx_mapping *mapping, const struct rdx_array *array);

/* For a stand-in: takes an array as a kernel would have left it; and fails, with this consequence, if the
 * host has since changed bytes that these holders have. */
redux_status rdx_mapping_remember(struct rdx_mapping *mapping, const struct rdx_array *array);
redux_status rdx_mapping_compare(const struct rdx_mapping *mapping, struct rdx_interval where,
                                 unsigned holders, const char *so);

static inline struct rdx_interval rdx_interval_of(const struct rdx_array *array)
{
    return array->access & REDUX_UNBOUNDED ? (struct rdx_interval){0, UINTPTR_MAX}
                                           : (struct rdx_interval){array->start, rdx_array_end(array)};
}

#endif
