/* Exact sums with many outputs. Segments and axes both come down to this: numbered elements,
 * each of which belongs to one output or to none.
 *
 * Where the recipe's fold is RDX_FOLD_PAIR the shape's own kernels go first, and only the outputs that they
 * leave as NaN are made again here. */
#ifndef RDX_EXACT_GROUPS_H
#define RDX_EXACT_GROUPS_H

#include "base/status.h"
#include "run/shape.h"
#include "sum.h"

/* ptx/exact/groups.ptx has the same numbers. */
enum rdx_grouping {
    RDX_GROUP_BY_LENGTH,  /* output j has `length` elements from j * length on, or as many as are left */
    RDX_GROUP_BY_OFFSETS, /* output j has those from indices[j] up to indices[j + 1] */
    RDX_GROUP_BY_PARENTS  /* element i belongs to output indices[i], and those do not decrease */
};

/* Turns a number into byte offsets, as the turns of nested loops: innermost first, the last without end. */
struct rdx_walk {
    uint64_t depth;
    struct rdx_walk_loop {
        uint64_t extent;
        int64_t step[2];
    } loop[2 * REDUX_MAX_RANK];
};

struct rdx_groups {
    const struct rdx_problem *problem; /* of its operands, only the addresses count */
    const struct rdx_work *shape;      /* set by rdx_exact_run_groups; NULL if its kernels do not go first */
    enum rdx_grouping grouping;
    uint64_t elements, outputs, length;
    struct rdx_walk element_walk; /* into x and y; deeper than 1 only by length */
    struct rdx_walk output_walk;  /* into the results */
    unsigned index_width;         /* in bytes; indices are read as unsigned */
    uint64_t index_count, index_bound;
    /* These point among the work's arrays. Those that the call lacks are empty. */
    const struct rdx_array *x, *y, *indices, *results, *status;
};

/* For indices on the host. */
static inline struct rdx_indices rdx_groups_indices(const struct rdx_groups *groups)
{
    return (struct rdx_indices){rdx_pointer(groups->indices->start), groups->index_count, groups->index_bound,
                                groups->index_width};
}

/* Elements at the problem's strides, and dense results. */
struct rdx_groups rdx_flat_groups(const struct rdx_problem *problem, enum rdx_grouping grouping,
                                  uint64_t outputs);
/* For an exact recipe a shape describes itself as groups, and calls this instead of rdx_run_shape. */
redux_status rdx_exact_run_groups(const struct rdx_work *work, struct rdx_groups *groups);

/* The back ends. The work's context is a struct rdx_groups. */
redux_status rdx_exact_groups_cpu(const struct rdx_work *work, struct rdx_record *record);
redux_status rdx_exact_groups_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                                  struct rdx_record *record);

/* Fails with REDUX_ERROR_DATA. */
redux_status rdx_groups_bad_indices(const struct rdx_groups *groups);

/* The text of the module for a float sum's exact form, as it is loaded. The caller frees it. */
redux_status rdx_exact_groups_text(const struct rdx_recipe *recipe, unsigned layout, char **text);

#endif
