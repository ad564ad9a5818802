/* Sets the variables that specialise ptx/state.ptx, term.ptx, result.ptx, map/ and fold/ for a recipe. */
#ifndef RDX_CUDA_BIND_H
#define RDX_CUDA_BIND_H

#include "expand.h"
#include "model/problem.h"

/* How a kernel may read its operands. */
enum rdx_layout {
    RDX_LAYOUT_DENSE,    /* consecutive elements, each aligned to its whole size */
    RDX_LAYOUT_STRIDED,  /* any step, with each part aligned */
    RDX_LAYOUT_UNALIGNED /* any step, byte by byte */
};

/* The quickest layout that both operands allow. y.at may be NULL. */
enum rdx_layout rdx_layout_of(const struct rdx_recipe *recipe, struct rdx_operand x, struct rdx_operand y);

/* The scope of the variables for the later passes of model/range.h. */
#define RDX_LATER_SCOPE "later"

/* Sets what state.ptx needs for a state of one fold, and what term.ptx, result.ptx and range.ptx need. */
void rdx_bind_recipe(struct rdx_variables *variables, const struct rdx_recipe *recipe,
                     enum rdx_layout layout);

/* For a state of several folds: sets its word number `word`, which is word `part` of fold number `fold`. */
void rdx_bind_word(struct rdx_variables *variables, unsigned word, unsigned fold, unsigned part,
                   unsigned size, uint64_t identity);
/* Sets the code and the constants of fold number `fold`. */
void rdx_bind_fold(struct rdx_variables *variables, unsigned fold, enum rdx_fold_kind kind, redux_type term);

/* The kernel parameters that result.ptx takes for options->empty, which may be NULL. */
struct rdx_empty_value {
    uint64_t scalar[2];
    uint32_t given;
};
struct rdx_empty_value rdx_empty_value(const struct rdx_recipe *recipe, const void *empty);

#endif
