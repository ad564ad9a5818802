/* The CPU's inner loops for segments. */
#ifndef RDX_SEGMENTS_KERNELS_H
#define RDX_SEGMENTS_KERNELS_H

#include "cpu/kernels.h"

/* Loops over the indices from number `first` on. */
struct rdx_index_loops {
    bool (*sorted)(const void *indices, uint64_t first, uint64_t count);
    void (*widen)(const void *indices, uint64_t first, uint64_t count, uint64_t *restrict wide);
    /* rdx_segment_ends, for parents that run up to number `end`. It reads one in every `spacing`, a power of
     * two, and searches between those. It asks for what lies `ahead` bytes after each. */
    void (*find_ends)(const void *indices, uint64_t end, uint64_t spacing, uint64_t first, unsigned count,
                      size_t ahead, uint64_t *restrict bounds);
};

struct rdx_index_table {
    struct rdx_index_loops of_width[2]; /* 32 and 64 bits */
};
RDX_ISA_DECLARE(struct rdx_index_table, rdx_index_table);

/* Consecutive segments, and the dense terms of at most a tile of elements from bounds[0] on. */
struct rdx_segment_span {
    const uint64_t *bounds;
    unsigned count;
    const void *terms;
    unsigned term_count;
    /* The length of every segment but a shorter last one, if it is fixed and at most a row; else 0. */
    unsigned length;
    rdx_fold_fn *tile; /* for segments of more than a row */
};

/* Leaves the states of the segments that lie wholly among the terms, and returns how many they are. */
typedef unsigned rdx_span_fn(const struct rdx_segment_span *span, struct rdx_state *restrict states);

/* By kind, term type, and whether NaN is skipped. The loops are scalar, so one instruction set serves. */
extern rdx_span_fn *const rdx_span_kernels[RDX_FOLD_KINDS][RDX_TYPES][2];

/* Quicker kernels for real sums that skip nothing, by term type. They take any number of terms below 2^31,
 * and only as many segments as suit them, which may be none. */
struct rdx_segment_sums {
    rdx_span_fn *of[RDX_TYPES];
};
RDX_ISA_DECLARE(struct rdx_segment_sums, rdx_segment_sums);

#endif
