/* The tree of adjacent pairs, over states of any size. */
#ifndef RDX_BASE_TREE_H
#define RDX_BASE_TREE_H

#include <stddef.h>
#include <stdint.h>

enum { RDX_MAX_STATE_SIZE = 1024 };

struct rdx_tree {
    /* A multiple of 8, and for threads at most RDX_MAX_STATE_SIZE. States are aligned to 8. */
    size_t state_size;
    void (*leaf)(const void *context, uint64_t index, void *state);
    void (*combine)(const void *context, void *left, const void *right);
    const void *context;
};

/* Combines `count` leaves, at least one, from leaf `first` on, in this thread. */
void rdx_tree_serial(const struct rdx_tree *tree, uint64_t first, uint64_t count, void *state);

/* Combines the states of `count` subtrees, `stride` bytes apart, into the first. All but the last have the
 * same number of leaves. */
void rdx_tree_join(const struct rdx_tree *tree, void *states, size_t stride, uint64_t count);

/* The same bits as rdx_tree_serial for the leaves from 0 on, on at most `threads` threads, one of which would
 * take about work_ns. Returns how many threads it used. */
unsigned rdx_tree_parallel(const struct rdx_tree *tree, uint64_t count, unsigned threads, double work_ns,
                           void *state);

#endif
