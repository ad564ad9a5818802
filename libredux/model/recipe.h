/* A recipe says what is computed, whatever the shape and the device:
 *
 *   element --widen--> work --map--> term --fold--> state --finish--> result
 */
#ifndef RDX_RECIPE_H
#define RDX_RECIPE_H

#include "tables.h"

enum { RDX_MAX_RESULT_SIZE = 16 };

/* The passes over a result's terms; see range.h. */
enum rdx_pass { RDX_PASS_FIRST, RDX_PASS_HUGE, RDX_PASS_TINY, RDX_PASSES };

struct rdx_recipe {
    redux_op op;
    redux_map map;
    unsigned flags; /* only those of redux_options that have an effect on this result */
    redux_type element, work, term, result;
    const struct rdx_fold *fold;
    enum rdx_pass pass;
    int scale; /* widening multiplies by this power of two */
};

/* Works out the types and the fold, or says why the arguments do not go together. */
redux_status rdx_recipe_make(struct rdx_recipe *recipe, redux_op op, redux_type type, redux_map map,
                             unsigned flags);

static inline unsigned rdx_alignment(redux_type type)
{
    return rdx_types[rdx_types[type].part].size;
}

/* Bytes in one output. */
static inline size_t rdx_result_size(const struct rdx_recipe *recipe)
{
    return (size_t)rdx_types[recipe->result].size * rdx_ops[recipe->op].values;
}

static inline bool rdx_reads_y(const struct rdx_recipe *recipe)
{
    return rdx_maps[recipe->map].arrays == 2;
}

/* Whether each term is the modulus of a complex number, which is a long step. */
static inline bool rdx_takes_modulus(const struct rdx_recipe *recipe)
{
    return rdx_parts(recipe->work) == 2 &&
           (recipe->map == REDUX_MAP_ABS || recipe->map == REDUX_MAP_ABS_DIFF);
}

static inline bool rdx_gives_position(const struct rdx_recipe *recipe)
{
    return recipe->op == REDUX_ARGMIN || recipe->op == REDUX_ARGMAX;
}

/* Whether an input without elements has a result. */
static inline bool rdx_has_identity(const struct rdx_recipe *recipe)
{
    return rdx_ops[recipe->op].has_identity && !(recipe->flags & REDUX_MEAN);
}

/* A number that differs between any two recipes that do. */
static inline uint32_t rdx_recipe_key(const struct rdx_recipe *recipe)
{
    return (uint32_t)recipe->pass << 28 | recipe->flags << 16 | (uint32_t)recipe->op << 10 |
           (uint32_t)recipe->map << 5 | recipe->element;
}

/* A name without spaces, such as "sum.dot.f32", returned by value to suit printf. */
struct rdx_name {
    char text[96];
};
struct rdx_name rdx_recipe_name(const struct rdx_recipe *recipe);

/* Turns the state of `count` elements into one output, at any alignment. Where there were no terms it is the
 * identity, position -1, or a mean of NaN. Needs the default floating-point mode (base/fpmode.h). A later
 * pass finds the first one's output there, and replaces only the values that it improves. */
void rdx_finish(const struct rdx_recipe *recipe, const struct rdx_state *state, uint64_t count, void *result);

#endif
