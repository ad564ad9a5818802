#include "config.h"

#include "numbers.h"
#include "pool.h"
#include "tree.h"

#include <string.h>

/* The stack holds one finished subtree for each set bit of the number of leaves seen, largest first. */
void rdx_tree_serial(const struct rdx_tree *tree, uint64_t first, uint64_t count, void *state)
{
    if (count == 1) {
        tree->leaf(tree->context, first, state);
        return;
    }
    uint64_t stack[rdx_log2_up(count) + 1][tree->state_size / 8];
    unsigned depth = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (rdx_pool_abandoned())
            return;
        tree->leaf(tree->context, first + i, stack[depth++]);
        for (uint64_t carry = i; carry & 1; carry >>= 1, depth--)
            tree->combine(tree->context, stack[depth - 2], stack[depth - 1]);
    }
    for (; depth > 1; depth--)
        tree->combine(tree->context, stack[depth - 2], stack[depth - 1]);
    memcpy(state, stack[0], tree->state_size);
}

void rdx_tree_join(const struct rdx_tree *tree, void *states, size_t stride, uint64_t count)
{
    for (uint64_t gap = 1; gap < count; gap *= 2)
        for (uint64_t left = 0; left + gap < count; left += 2 * gap)
            tree->combine(tree->context, (char *)states + left * stride,
                          (char *)states + (left + gap) * stride);
}

/* An aligned power-of-two run of leaves is a subtree, so any thread may take it. */
struct runs {
    struct rdx_tree tree;
    uint64_t leaves, length, count, tasks;
    char *states;
};

static void reduce_runs(void *context, uint64_t task, unsigned worker)
{
    const struct runs *runs = context;
    (void)worker;
    for (uint64_t run = task * runs->count / runs->tasks; run < (task + 1) * runs->count / runs->tasks;
         run++) {
        const uint64_t first = run * runs->length;
        rdx_tree_serial(&runs->tree, first, RDX_MIN(runs->length, runs->leaves - first),
                        runs->states + run * runs->tree.state_size);
    }
}

/* Short work gets one task for each thread, but still several runs, so that the tasks come out even. Beyond
 * that tasks are small, since a core that shares its hardware with another can take twice as long. */
unsigned rdx_tree_parallel(const struct rdx_tree *tree, uint64_t count, unsigned threads, double work_ns,
                           void *state)
{
    enum { TASK_NS = 2500, LEAST_RUNS = 4, MOST_RUNS = 16, STATES_SIZE = 64 * RDX_MAX_STATE_SIZE };
    if (threads <= 1 || count == 1) {
        rdx_tree_serial(tree, 0, count, state);
        return 1;
    }
    const size_t size = tree->state_size;
    const uint64_t tasks_each =
        RDX_MIN((uint64_t)RDX_MIN(work_ns, 0x1p62) / threads / TASK_NS + 1, MOST_RUNS);
    const uint64_t most = RDX_MIN(threads * RDX_MAX(tasks_each, LEAST_RUNS), STATES_SIZE / size);
    const uint64_t length = UINT64_C(1) << rdx_log2_up(rdx_divide_up(count, most));
    const uint64_t run_count = rdx_divide_up(count, length);
    uint64_t states[run_count][size / 8];
    struct runs runs = {*tree,         count, length, run_count, RDX_MIN(threads * tasks_each, run_count),
                        (char *)states};
    threads = rdx_pool_run(threads, runs.tasks, reduce_runs, &runs);
    rdx_tree_join(tree, states, size, run_count);
    memcpy(state, states[0], size);
    return threads;
}
