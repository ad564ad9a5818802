/* Whole copies of host arrays on the GPU, for work that cannot be taken in pieces.
 *
 * Arrays that overlap share one copy, so they still do. Copying never faults on a guarded extent, and copying
 * back changes only the bytes that the kernel changed. */
#ifndef RDX_RUN_COPY_H
#define RDX_RUN_COPY_H

#include "cuda/lease.h"
#include "model/problem.h"

enum { RDX_MAX_ARRAYS = 128 };

/* How far into its allocation a copy starts. It keeps as much of its original's alignment as a load can need,
 * and no more, so that a warp's loads do not straddle cache lines. */
static inline size_t rdx_copy_padding(const struct rdx_array *array)
{
    return array->start % 16;
}

struct rdx_copies {
    unsigned count;
    struct rdx_span {
        struct rdx_array array;
        unsigned char *before; /* what was uploaded, if the kernel may write only part of it */
    } spans[RDX_MAX_ARRAYS];
    struct rdx_lease *lease;
    CUdeviceptr allocation;
};

/* Gives every placed array in ordinary or pinned host memory a copy, and sets its shift. Whatever the status,
 * the caller ends with rdx_copies_free. */
redux_status rdx_copy_in(const struct rdx_queue *queue, struct rdx_array *arrays, unsigned count,
                         struct rdx_copies *copies);
/* If any array is written: waits for the queue, and brings the host and the data regions up to date.
 * With `may_go_on`, it does not wait for work that touches nothing but a region's copies. */
redux_status rdx_copy_out(const struct rdx_queue *queue, const struct rdx_array *arrays, unsigned count,
                          const struct rdx_copies *copies, bool may_go_on);
void rdx_copies_free(const struct rdx_queue *queue, struct rdx_copies *copies);

static inline bool rdx_stores_reals(const struct rdx_array *array)
{
    return array->access & REDUX_STORES_REALS && array->anchor % 4 == 0;
}

/* Sets the shift of the pinned arrays, so that kernels use them where they are. Needs an open queue. */
redux_status rdx_map_pinned(struct rdx_array *arrays, unsigned count);

/* An operand in `array`, at the address that kernels use. */
static inline struct rdx_operand rdx_gpu_operand(struct rdx_operand operand, const struct rdx_array *array)
{
    return (struct rdx_operand){operand.at ? rdx_pointer((uintptr_t)operand.at + array->shift) : NULL,
                                operand.step};
}

/* Copies from the host into a placed array of device memory, and waits. */
redux_status rdx_copy_value(CUstream stream, const struct rdx_array *to, const void *value);
/* The other way, on the default stream. */
redux_status rdx_fetch_value(void *to, const struct rdx_array *array);

#endif
