/* Results that leave the range of their type on the way. Sums and moments keep no exponent of their own,
 * since that would slow every call. Instead a suspect result, one that may have overflowed or underflowed,
 * gets a later pass: the same terms in the same order, in f64, and scaled by a power of two if they were f64
 * already. That rounds as the first pass would have with room to spare. ptx/range.ptx makes the same
 * decisions on the GPU. */
#ifndef RDX_RANGE_H
#define RDX_RANGE_H

#include "base/finite.h"
#include "recipe.h"

#include <fenv.h>

/* Whether a recipe's results can need `pass`, which is a later one. No pass follows that. */
bool rdx_range_needs(const struct rdx_recipe *first, enum rdx_pass pass);

/* The recipe of a pass that is needed. */
struct rdx_recipe rdx_range_recipe(const struct rdx_recipe *first, enum rdx_pass pass);

enum rdx_pass rdx_range_examine(const struct rdx_recipe *first, const struct rdx_state *state);

/* The pass that the first one's state calls for, or RDX_PASS_FIRST if none. The commonest cases are decided
 * inline. */
static inline enum rdx_pass rdx_range_next_pass(const struct rdx_recipe *first, const struct rdx_state *state)
{
    const bool real_sum = first->op == REDUX_SUM && (first->term == REDUX_F32 || first->term == REDUX_F64);
    if (real_sum ? !(first->flags & REDUX_SQRT) && rdx_is_finite(state->word, first->term == REDUX_F32)
                 : first->op != REDUX_SUM && first->op != REDUX_MEANVAR)
        return RDX_PASS_FIRST;
    return rdx_range_examine(first, state);
}

/* Whether a later pass's state is a better one than the first: it is not, if the data itself is infinite or
 * NaN, or turns out not to be tiny. */
bool rdx_range_settles(const struct rdx_recipe *later, const struct rdx_state *state);

/* The state that a later pass would have, given one of the first that is not suspect. */
struct rdx_state rdx_range_convert(const struct rdx_recipe *first, const struct rdx_recipe *later,
                                   const struct rdx_state *state);

/* The power of two by which a pass's terms are scaled. It is even. */
int rdx_range_term_scale(const struct rdx_recipe *later);

/* The words of a state that show whether it is in range; for RDX_PASS_TINY, the one sum of squares. */
static inline unsigned rdx_range_first_word(const struct rdx_recipe *recipe)
{
    return recipe->op == REDUX_MEANVAR ? 3 : 0;
}

/* A sum of squares below the tiny limit is suspect. A later pass's is used if it is below the settle
 * limit. */
double rdx_range_tiny_limit(const struct rdx_recipe *first);
double rdx_range_settle_limit(const struct rdx_recipe *later);

/* On the CPU, `pass` can change nothing unless the first pass has raised this exception. */
static inline unsigned rdx_range_exception(enum rdx_pass pass)
{
    return pass == RDX_PASS_HUGE ? FE_OVERFLOW : FE_UNDERFLOW;
}

#endif
