/* Bins: the accumulators that a loop keeps in memory. Its terms go to private copies of them, which
 * are merged into the real one at the end; a loop that runs as written updates the real one. The terms of a
 * section of float sums go instead to the exact sums of bins/. */
#ifndef RDX_LOOP_BINS_H
#define RDX_LOOP_BINS_H

#include "bins/gpu.h"
#include "bins/piles.h"
#include "dense.h"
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
};

static inline struct redux_storage *rdx_storage_of(const struct redux_bins *bins, void *captures)
{
    return (struct redux_storage *)((char *)captures + bins->redux_capture);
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

/* Allocates, but does not clear, `count` copies on the host. They are scratch (base/scratch.h). */
redux_status rdx_cells_allocate(const struct redux_bins *bins, void *captures, unsigned count,
                                struct rdx_cells_copies *copies);
void rdx_cells_clear(const struct rdx_cells_copies *copies, unsigned copy);
/* Merges all the copies, in order, into cells on the host. */
void rdx_cells_merge(const struct rdx_cells_copies *copies, void *cells, unsigned threads);

/* The real numbers in a section of float sums. */
static inline uint64_t rdx_sums_count(const struct redux_bins *bins, struct redux_storage real)
{
    return real.redux_bytes / (bins->redux_type == REDUX_WORD_F32 ? sizeof(float) : sizeof(double));
}

/* Whether a run's sections of float sums take exact totals. If not, it updates them as written. */
bool rdx_sums_exactly(const struct rdx_run *run);
/* Whether a loop must run as written on a GPU, where the order of its updates would vary. */
bool rdx_bins_need_order(const struct rdx_run *run);

/* One section of float sums on the CPU. */
struct rdx_section_sums {
    const struct redux_bins *bins;
    char *elements;
    size_t count;
    struct rdx_column column;
    struct rdx_piles *piles; /* if the threads share one slice */
    bool is_cleared[RDX_MAX_THREADS], failed;
    size_t listed, list_room; /* terms that have not reached the column; see bins_sums.c */
    uint32_t *listed_index, *named;
    char *listed_terms;
};

/* Whatever the result, the caller ends with rdx_section_sums_close. */
bool rdx_section_sums_open(struct rdx_section_sums *sums, const struct redux_bins *bins,
                           struct redux_storage real, unsigned threads, bool is_shared);
/* Once the queues are drained. Returns false if memory has run out. */
bool rdx_section_sums_settle(struct rdx_section_sums *sums);
/* After that, adds the totals to the elements. */
void rdx_section_sums_finish(struct rdx_section_sums *sums, unsigned limit);
void rdx_section_sums_close(struct rdx_section_sums *sums);

/* Room for the terms that a loop's CPU code leaves in slots and queues. The queues start with no sums to go
 * to. */
size_t rdx_cells_slot_bytes(const struct redux_loop *loop);
void rdx_cells_give_slots(const struct redux_loop *loop, void *captures, double *slots);

/* As rdx_loop_cpu, for a loop with bins. A `limit` of 0 threads is none. */
redux_status rdx_bins_on_cpu(struct rdx_run *run, void *captures, unsigned limit, union redux_word *state);

struct rdx_gpu_cells {
    const struct redux_loop *loop;
    enum rdx_loop_walk walk;
    struct rdx_module *module;
    unsigned count;
    struct rdx_dense_shape dense; /* it has no runs unless the sections are dense */
    struct redux_storage real[RDX_LOOP_MAX_BINNED];
    CUdeviceptr copy[RDX_LOOP_MAX_BINNED];
    struct rdx_gpu_columns columns;
    struct rdx_lease *lease;
    CUdeviceptr allocation, start;
    unsigned near; /* a bit for each accumulator that blocks keep in shared memory */
    unsigned shared_bytes, shared_room;
    uint64_t spread_bytes; /* for the copies of an exact sum */
};

/* Sets the variables of ptx/loop-bins.ptx. */
void rdx_gpu_cells_bind(struct rdx_variables *variables, const struct redux_loop *loop,
                        enum rdx_loop_walk walk, unsigned near);

/* Finds the loop's module, and points captures that are ready for the GPU at fresh bins there. The captures
 * must have RDX_LOOP_MAX_CAPTURES bytes. Whatever the status, the caller ends with rdx_gpu_cells_close, which
 * points them back. */
redux_status rdx_gpu_cells_open(const struct rdx_queue *queue, const struct rdx_run *run,
                                enum rdx_loop_walk walk, bool unfailing, void *captures,
                                struct rdx_gpu_cells *binned);
/* Whether the kernel has lost terms for want of ledgers, which it cannot if `unfailing`. */
redux_status rdx_gpu_cells_ran_out(const struct rdx_queue *queue, const struct rdx_gpu_cells *binned,
                                   bool *ran_out);
redux_status rdx_gpu_cells_merge(const struct rdx_queue *queue, struct rdx_gpu_cells *binned);
void rdx_gpu_cells_close(const struct rdx_queue *queue, void *captures, struct rdx_gpu_cells *binned);

#endif
