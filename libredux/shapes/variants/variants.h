/* The classic variants. One launch leaves a state for each block; a second, common to all, combines those. */
#ifndef RDX_VARIANTS_H
#define RDX_VARIANTS_H

#include "cuda/bind.h"
#include "cuda/grid.h"

#include <string.h>

/* A row of variants.def, which explains the members. */
struct rdx_variant {
    const char *name;
    unsigned chunk;
    bool by_block, resident;
};

enum { RDX_VARIANTS = 8 };
extern const struct rdx_variant rdx_variants[RDX_VARIANTS];

/* Whether the options ask for anything but the library's own kernel. */
static inline bool rdx_variant_forced(const redux_options *options)
{
    return options->variant && strcmp(options->variant, "tile") != 0;
}

struct rdx_variant_shape {
    const struct rdx_variant *variant;
    unsigned block, blocks;
};

/* Finds the options' variant, and how it is launched for n elements. */
redux_status rdx_variant_shape(const redux_options *options, uint64_t n, struct rdx_variant_shape *shape);

/* Addresses are the GPU's. */
struct rdx_variant_pass {
    struct rdx_operand x, y;
    uint64_t n, position;
    CUdeviceptr result, status; /* either may be 0 */
};

/* Queues the reduction by the problem's variant. On success `grid` is as rdx_grid_start leaves it. */
redux_status rdx_variant_start(const struct rdx_queue *queue, const struct rdx_problem *problem,
                               struct rdx_variant_pass pass, struct rdx_grid *grid,
                               struct rdx_record *record);

/* Queues the first launch alone. Each block stores its state in `states`, or if that is 0, its result in
 * pass.result. */
redux_status rdx_variant_launch(const struct rdx_queue *queue, const struct rdx_problem *problem,
                                struct rdx_variant_shape shape, struct rdx_variant_pass pass,
                                CUdeviceptr states, struct rdx_record *record);

/* For `redux ptx`: the module of variant number `index`, or for RDX_VARIANTS, that of the second launch. */
redux_status rdx_variant_text(const struct rdx_recipe *recipe, unsigned index, char **text);

#endif
