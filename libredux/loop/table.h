/* Tables: the accumulators that a loop keeps in memory. Its terms go to private copies of each table, which
 * are merged into the real one at the end; a loop that runs as written updates the real one. */
#ifndef RDX_LOOP_TABLE_H
#define RDX_LOOP_TABLE_H

#include "cuda/expand.h"
#include "cuda/queue.h"
#include "exact/sum.h"
#include "loop.h"

enum { RDX_LOOP_MAX_TABLES = 64, RDX_MAX_NEAR_TABLES = 16 };

struct rdx_exact_cell {
    struct rdx_exact_sum sum;
    uint32_t started; /* the starting value is among the terms */
    uint32_t watched;
    unsigned char left[sizeof(double)]; /* if watched: the variable, after its latest update */
};

/* The private copies of one table. */
struct rdx_table_copies {
    const struct redux_table *table;
    struct redux_table_place real;
    unsigned count;
    size_t stride;
    char *host;
    uintptr_t device;
};

static inline struct redux_table_place *rdx_table_place(const struct redux_table *table, void *captures)
{
    return (struct redux_table_place *)((char *)captures + table->redux_capture);
}

/* Copies share no cache line. */
static inline size_t rdx_table_stride(size_t bytes)
{
    return (bytes / 128 + 1) * 128;
}

static inline bool rdx_has_tables(const struct rdx_run *run)
{
    return run->loop->redux_table_count > 0;
}

/* Whether a table's bits depend on how its terms are grouped. */
static inline bool rdx_table_rounds(const struct redux_table *table)
{
    return table->redux_merge && table->redux_type >= REDUX_WORD_F32 && table->redux_fold <= REDUX_FOLD_PROD;
}

/* Allocates, but does not clear, `count` copies on the host. They are scratch (cpu/scratch.h). */
redux_status rdx_table_allocate(const struct redux_table *table, void *captures, unsigned count,
                                struct rdx_table_copies *copies);
void rdx_table_clear(const struct rdx_table_copies *copies, unsigned copy);
/* Merges all the copies, in order, into cells on the host. */
void rdx_table_merge(const struct rdx_table_copies *copies, void *cells, unsigned threads);

/* Room for the terms that a loop's CPU code leaves in slots. */
size_t rdx_table_slot_bytes(const struct redux_loop *loop);
void rdx_table_give_slots(const struct redux_loop *loop, void *captures, double *slots);

/* As rdx_loop_cpu, for a loop with tables that is not to run as written. A `limit` of 0 threads is none. */
redux_status rdx_tables_on_cpu(struct rdx_run *run, void *captures, unsigned limit, union redux_word *state);

struct rdx_gpu_tables {
    unsigned count;
    struct rdx_table_copies copies[RDX_LOOP_MAX_TABLES];
    struct rdx_lease *lease;
    uintptr_t allocation;
    unsigned near, near_bytes; /* a bit for each table that warps keep in shared memory, and a warp's bytes */
};

/* Sets the variables of ptx/tables.ptx. */
void rdx_gpu_tables_bind(struct rdx_variables *variables, const struct redux_loop *loop, unsigned near);

/* Points captures that are ready for the GPU at fresh copies there. Whatever the status, the caller ends with
 * rdx_gpu_tables_close, which points them back. */
redux_status rdx_gpu_tables_open(const struct rdx_queue *queue, const struct rdx_run *run, void *captures,
                                 struct rdx_gpu_tables *tables);
redux_status rdx_gpu_tables_merge(const struct rdx_queue *queue, const struct rdx_gpu_tables *tables);
void rdx_gpu_tables_close(const struct rdx_queue *queue, void *captures, struct rdx_gpu_tables *tables);

#endif
