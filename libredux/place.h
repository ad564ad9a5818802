/* Where a reduction's arrays live, and so where it runs. */
#ifndef RDX_PLACE_H
#define RDX_PLACE_H

#include "redux-loop.h"
#include "redux.h"

#include <stdbool.h>

enum rdx_memory {
    RDX_MEMORY_HOST,
    RDX_MEMORY_PINNED,
    RDX_MEMORY_REGION, /* host memory that a data region keeps a copy of on the GPU */
    RDX_MEMORY_MANAGED,
    RDX_MEMORY_DEVICE
};

/* A range of memory that one reduction touches. */
struct rdx_array {
    const char *name;
    uintptr_t start;
    size_t bytes;
    unsigned access;  /* as in struct redux_extent */
    uintptr_t anchor; /* the pointer that it is reached through, if that is not `start` */

    /* Set by rdx_place. */
    enum rdx_memory memory;
    void *context; /* the CUDA context that owns it, or has pinned its start */
    int ordinal;
    /* What to add to an address in it for use on the GPU. rdx_place sets it for a region, and rdx_copy_in or
     * rdx_map_pinned for other host memory. */
    uintptr_t shift;
};

static inline uintptr_t rdx_array_end(const struct rdx_array *array)
{
    return array->start + array->bytes;
}

static inline bool rdx_any_written(const struct rdx_array *arrays, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (arrays[i].access & REDUX_WRITES)
            return true;
    return false;
}

/* Addresses are kept as integers, since many are not the host's. */
static inline void *rdx_pointer(uintptr_t address)
{
    return (void *)address;
}

static inline struct rdx_array rdx_output_array(const char *name, void *start, size_t bytes)
{
    /* With every member named, gcc writes them in place instead of copying a temporary, which stalls. */
    return (struct rdx_array){
        name, (uintptr_t)start, bytes, REDUX_WRITES | REDUX_WRITES_ALL, 0, RDX_MEMORY_HOST, NULL, 0, 0};
}

/* An asynchronous call's status word; empty if it has none. */
static inline struct rdx_array rdx_status_array(const redux_options *options)
{
    return rdx_output_array("options.status", options->status, options->status ? sizeof *options->status : 0);
}

struct rdx_wish {
    /* REDUX_DEVICE_CPU here looks nothing up. The environment decides only for REDUX_DEVICE_AUTO. */
    redux_device device;
    bool prefer_gpu; /* if there is one */
    bool avoid_gpu;  /* unless the host cannot reach the data */
    bool async;
    /* If set, it is asked whether work on host data, which is free to move, would be quicker on the GPU. */
    bool (*repays_copy)(void *context);
    void *context;
};

enum rdx_place {
    RDX_ON_CPU,
    RDX_ON_GPU, /* by choice: if the GPU fails before it stores anything, the CPU can stand in */
    RDX_ONLY_GPU
};

/* Whether a GPU's outcome is a failure that the CPU can make good. */
static inline bool rdx_cpu_may_stand_in(enum rdx_place place, redux_status status)
{
    return place == RDX_ON_GPU && status != REDUX_OK && status != REDUX_ERROR_ARGUMENT &&
           status != REDUX_ERROR_DATA;
}

/* Finds each array's kind of memory, and chooses the device. */
redux_status rdx_place(const struct rdx_wish *wish, struct rdx_array *arrays, unsigned count,
                       enum rdx_place *place);

/* With CUDA active: whether the address is certainly in ordinary memory. It is quicker than rdx_place. */
bool rdx_on_host(const void *address);

/* Before the CPU does a blocking call's work on placed arrays: waits for any work on the call's stream that
 * could be using them, and brings back what data regions hold. */
redux_status rdx_before_host(const redux_options *options, const struct rdx_array *arrays, unsigned count);

/* Stores a value that the host holds into an output in any kind of memory, and waits until it is there. One
 * that came `from_gpu` already follows the stream's earlier work. */
redux_status rdx_deliver(const redux_options *options, struct rdx_array *output, const void *value,
                         bool from_gpu);

#endif
