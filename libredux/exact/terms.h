/* What the terms of an exact recipe are. Those of dot products and squares are sums of unrounded products of
 * the elements' parts; any other map's terms are rounded as usual. */
#ifndef RDX_EXACT_TERMS_H
#define RDX_EXACT_TERMS_H

#include "model/recipe.h"

/* One part of x times one part of y, or of x again if the map reads no y. */
struct rdx_exact_product {
    unsigned part; /* of the term that it adds to */
    unsigned left, right;
    bool negated;
};

/* The products in one term, which take the term's parts in turn. Returns how many: 0 for rounded terms. */
unsigned rdx_exact_products(const struct rdx_recipe *recipe, const struct rdx_exact_product **products);

/* Whether every part of every element has an f32 value. */
static inline bool rdx_exact_is_narrow(const struct rdx_recipe *recipe)
{
    return rdx_types[rdx_types[recipe->element].work].part == REDUX_F32;
}

#endif
