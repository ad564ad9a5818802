/* Bins: the accumulators that a loop keeps in memory. Its terms go to private copies of them, which
 * are merged into the real one at the end; a loop that runs as written updates the real one. */
#ifndef RDX_LOOP_BINS_H
#define RDX_LOOP_BINS_H

#include "cuda/expand.h"
#include "cuda/queue.h"
#include "exact/sum.h"
#include "loop.h"

enum { RDX_LOOP_MAX_BINNED = 64, RDX_MAX_NEAR_SECTIONS = 16 };

struct rdx_exact_cell {
    struct rdx_exact_sum sum;
    uint32_t started; /* the starting value is among the terms */
    uint32_t watched;
    unsigned char left[sizeof(double)]; /* if watched: the variable, after its latest update */
};

/* The private copies of one accumulator's bins. */
struct rdx_cells_copies {
    const struct redux_bins *bins;
    struct redux_storage real;
    unsigned count;
    size_t stride;
    char *host;
    uintptr_t device;
};

static inline struct redux_storage *rdx_storage_of(const struct redux_bins *bins, void *captures)
{
    return (struct redux_storage *)((char *)captures + bins->redux_capture);
}

/* Copies share no cache line. */
static inline size_t rdx_cells_stride(size_t bytes)
{
    return (bytes / 128 + 1) * 128;
}

static inline bool rdx_has_bins(const struct rdx_run *run)
{
    return run->loop->redux_binned_count > 0;
}

/* Whether the bits of some bins depend on how their terms are grouped. */
static inline bool rdx_cells_round(const struct redux_bins *bins)
{
    return bins->redux_merge && bins->redux_type >= REDUX_WORD_F32 && bins->redux_fold <= REDUX_FOLD_PROD;
}

/* Allocates, but does not clear, `count` copies on the host. They are scratch (cpu/scratch.h). */
redux_status rdx_cells_allocate(const struct redux_bins *bins, void *captures, unsigned count,
                                struct rdx_cells_copies *copies);
void rdx_cells_clear(const struct rdx_cells_copies *copies, unsigned copy);
/* Merges all the copies, in order, into cells on the host. */
void rdx_cells_merge(const struct rdx_cells_copies *copies, void *cells, unsigned threads);

/* Room for the terms that a loop's CPU code leaves in slots. */
size_t rdx_cells_slot_bytes(const struct redux_loop *loop);
void rdx_cells_give_slots(const struct redux_loop *loop, void *captures, double *slots);

/* As rdx_loop_cpu, for a loop with bins that is not to run as written. A `limit` of 0 threads is none. */
redux_status rdx_bins_on_cpu(struct rdx_run *run, void *captures, unsigned limit, union redux_word *state);

struct rdx_gpu_cells {
    unsigned count;
    struct rdx_cells_copies copies[RDX_LOOP_MAX_BINNED];
    struct rdx_lease *lease;
    uintptr_t allocation;
    unsigned near,
        near_bytes; /* a bit for each accumulator that warps keep in shared memory, and a warp's bytes */
};

/* Sets the variables of ptx/loop-bins.ptx. */
void rdx_gpu_cells_bind(struct rdx_variables *variables, const struct redux_loop *loop, unsigned near);

/* Points captures that are ready for the GPU at fresh copies there. Whatever the status, the caller ends with
 * rdx_gpu_cells_close, which points them back. */
redux_status rdx_gpu_cells_open(const struct rdx_queue *queue, const struct rdx_run *run, void *captures,
                                struct rdx_gpu_cells *binned);
redux_status rdx_gpu_cells_merge(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned);
void rdx_gpu_cells_close(const struct rdx_queue *queue, void *captures, struct rdx_gpu_cells *binned);

#endif
