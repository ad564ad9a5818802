/* Staging: operands in ordinary host memory reach the GPU in pieces of any number. The CPU's threads pack one
 * piece into pinned memory while a kernel reads the one before it across the bus. */
#ifndef RDX_RUN_STAGING_H
#define RDX_RUN_STAGING_H

#include "cuda/queue.h"
#include "model/problem.h"

enum { RDX_PIECE_BYTES = 8 << 20 };

struct rdx_staging {
    const struct rdx_queue *queue;
    const struct rdx_problem *problem;
    uint64_t length; /* elements in a piece: a power of two of tiles, or all of them if nothing is staged */
    struct rdx_operand operand[2];
    bool staged[2];
    uintptr_t shift; /* from the pinned memory's host address to the GPU's */
};

/* `arrays` are the problem's, placed. On success the caller ends with rdx_staging_close. */
redux_status rdx_staging_open(struct rdx_staging *staging, const struct rdx_queue *queue,
                              const struct rdx_problem *problem, struct rdx_array *arrays, unsigned inputs);
/* Packs a piece, if there is such a one, over the one two before it. */
void rdx_staging_fill(const struct rdx_staging *staging, uint64_t piece);
/* Gives a piece's operands as the GPU sees them, and returns its length. */
uint64_t rdx_staging_piece(const struct rdx_staging *staging, uint64_t piece, struct rdx_operand *x,
                           struct rdx_operand *y);
void rdx_staging_close(struct rdx_staging *staging);

/* Sees to it that the pinned memory has so many bytes. The caller holds its lock. */
CUresult rdx_staging_grow(struct rdx_gpu *gpu, size_t size);

#endif
