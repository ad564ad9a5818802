/* The tree of adjacent pairs, over states of any size. */
#ifndef RDX_CPU_TREE_H
#define RDX_CPU_TREE_H

#include <stddef.h>
#include <stdint.h>

enum { RDX_MAX_STATE_SIZE = 1024 };

struct rdx_tree {
    size_t state_size; /* a multiple of 8, up to RDX_MAX_STATE_SIZE; states are aligned to 8 */
    void (*leaf)(const void *context, uint64_t index, void *state);
    void (*combine)(const void *context, void *left, const void *right);
    const void *context;
};

/* Combines `count` leaves, at least one, from leaf `first` on, in this thread. */
void rdx_tree_serial(const struct rdx_tree *tree, uint64_t first, uint64_t count, void *state);

/* The same bits for the leaves from 0 on, on at most `threads` threads, one of which would take about
 * work_ns. Returns how many it had. */
unsigned rdx_tree_parallel(const struct rdx_tree *tree, uint64_t count, unsigned threads, double work_ns,
                           void *state);

#endif
