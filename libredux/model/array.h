/* The memory that a reduction touches. */
#ifndef RDX_ARRAY_H
#define RDX_ARRAY_H

#include "base/numbers.h"
#include "redux.h"
#include "redux/loop.h"

#include <stdbool.h>

enum rdx_memory {
    RDX_MEMORY_HOST,
    RDX_MEMORY_PINNED,
    RDX_MEMORY_REGION, /* host memory that a data region keeps a copy of on the GPU */
    RDX_MEMORY_MANAGED,
    RDX_MEMORY_DEVICE
};

/* Beside the bits of struct redux_extent: no data region may keep it. */
enum { RDX_NEVER_KEPT = 1 << 16 };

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
    /* What to add to an address in it for use on the GPU. rdx_region_admit sets it for a region, and
     * rdx_copy_in or rdx_map_pinned for other host memory. */
    uintptr_t shift;
};

static inline uintptr_t rdx_array_end(const struct rdx_array *array)
{
    return array->start + array->bytes;
}

/* Where kernels find a placed array; 0 if it is empty. */
static inline uintptr_t rdx_gpu_address(const struct rdx_array *array)
{
    return array->bytes ? array->start + array->shift : 0;
}

static inline bool rdx_overlap(const struct rdx_array *a, const struct rdx_array *b)
{
    return a->start < rdx_array_end(b) && b->start < rdx_array_end(a);
}

static inline bool rdx_any_written(const struct rdx_array *arrays, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (arrays[i].access & REDUX_WRITES)
            return true;
    return false;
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
    void *word = options->flags & REDUX_ASYNC ? options->status : NULL;
    return rdx_output_array("options.status", word, word ? sizeof *options->status : 0);
}

#endif
