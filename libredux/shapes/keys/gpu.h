/* Unsorted keys on the GPU. */
#ifndef RDX_KEYS_GPU_H
#define RDX_KEYS_GPU_H

#include "cuda/bind.h"
#include "cuda/module.h"
#include "keyed.h"
#include "run/shape.h"

/* The work's context is a struct rdx_keyed. */
redux_status rdx_keys_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                          struct rdx_record *record);

/* Elements that a thread of `scatter` loads at once, and 16-byte vectors that one of `histogram` does. A
 * plain float sum has registers for only half as many threads, so each loads twice as many. */
static inline unsigned rdx_key_rows(const struct rdx_binning *binning)
{
    return binning->totals == 1 && binning->recipe.map == REDUX_MAP_NONE && binning->has_sums ? 8 : 4;
}

struct rdx_keys_kernels {
    const struct rdx_binning *binning;
    enum rdx_layout layout;
};

/* The source refers to *kernels. */
struct rdx_module_source rdx_keys_module(const struct rdx_keys_kernels *kernels);
/* Copies the kinds of a float sum's columns, the last of which may be its count, and returns their number. */
enum { RDX_KEY_COLUMNS = 3 };
unsigned rdx_keys_columns(const struct rdx_binning *binning, struct rdx_column_kind *kinds);
/* Bytes in one bin of a table. */
unsigned rdx_keys_slot_size(const struct rdx_binning *binning);

/* For `redux ptx`. The first is for 32-bit keys; the second's keys are of the recipe's element type. */
redux_status rdx_keys_text(const struct rdx_recipe *recipe, unsigned has_empty, char **text);
redux_status rdx_histogram_text(const struct rdx_recipe *recipe, unsigned unused, char **text);

#endif
