/* The classic GPU reduction kernels, for study and comparison. Include redux.h, which includes this.
 *
 * options.variant forces one by name, with blocks of options.block threads (default 256) and options.grid of
 * them. A block takes a chunk of the input: an element for each thread, or two in the variants that add while
 * loading. With fewer blocks than chunks, block b takes chunks b, b + grid, and so on.
 * Each variant adds floats in its own order, so its bits are not those of the default kernel. */
#ifndef REDUX_VARIANTS_H
#define REDUX_VARIANTS_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The names in the order that they improve on one another, from index 0; NULL after the last. */
REDUX_API const char *redux_variant_name(unsigned index);

/* How many blocks of `block` threads a variant runs for n elements, unless told otherwise. Needs no GPU. */
REDUX_API redux_status redux_variant_blocks(const char *variant, unsigned block, size_t n, size_t *blocks);

/* Runs options->variant on the GPU with `blocks` blocks, and stores each block's own result in partials[],
 * which is aligned and in any kind of memory. options->grid must be 0 or `blocks`. Positions count from x[0].
 * A block without terms gives options->empty, or else the identity, position -1, or a mean of NaN. */
REDUX_API redux_status redux_reduce_partials(redux_op op, redux_type type, const void *x, size_t n,
                                             void *partials, size_t blocks, const redux_options *options);

#ifdef __cplusplus
}
#endif

#endif
