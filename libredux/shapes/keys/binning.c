#include "config.h"

#include "exact/terms.h"
#include "keyed.h"
#include "model/range.h"

#include <float.h>

static void plan_totals(struct rdx_binning *b)
{
    const struct rdx_recipe *r = &b->recipe;
    const struct rdx_exact_product *products;
    const bool exact = r->flags & REDUX_EXACT, single_terms = rdx_types[r->term].part == REDUX_F32;
    b->has_sums = r->op != REDUX_NORM;
    b->has_squares = r->op != REDUX_SUM;
    b->counted |= exact || r->op == REDUX_MEANVAR;
    b->unrounded = exact && rdx_exact_products(r, &products);
    b->recomputes = r->map != REDUX_MAP_NONE && rdx_range_needs(r, RDX_PASS_HUGE);
    if (r->op == REDUX_SUM && rdx_range_needs(r, RDX_PASS_TINY))
        b->tiny = single_terms ? FLT_MIN : DBL_MIN;

    const bool single = (single_terms && !b->unrounded) ||
                        (rdx_exact_is_narrow(r) && (b->unrounded || r->map == REDUX_MAP_NONE));
    const struct rdx_exponents own = rdx_exponents_of(single);
    const struct rdx_exponents span = b->unrounded || b->recomputes ? rdx_exponents_squared(own) : own;
    const enum rdx_addend of_terms = single ? RDX_ADD_SINGLES : RDX_ADD_DOUBLES,
                          of_products = single ? RDX_ADD_DOUBLES : RDX_ADD_PAIRS;
    for (unsigned p = 0; p < rdx_parts(r->term) && b->has_sums; p++)
        b->total[b->totals++] = (struct rdx_column_kind){b->unrounded ? of_products : of_terms, span,
                                                         exact ? RDX_SIGNED_ZEROS : RDX_UNSIGNED_ZEROS};
    if (b->has_squares)
        b->total[b->totals++] =
            (struct rdx_column_kind){of_products, rdx_exponents_squared(span), RDX_UNSIGNED_ZEROS};
}

struct rdx_binning rdx_binning_make(const struct rdx_recipe *recipe, bool has_values, unsigned key_size,
                                    bool has_empty)
{
    const redux_op op = recipe->op;
    struct rdx_binning binning = {.recipe = *recipe,
                                  .has_values = has_values,
                                  .counted = has_values && !rdx_gives_position(recipe) &&
                                             (has_empty || recipe->flags & REDUX_MEAN),
                                  .key_size = key_size};
    if (!rdx_is_integer(recipe->term) && (op == REDUX_SUM || op == REDUX_NORM || op == REDUX_MEANVAR))
        plan_totals(&binning);
    return binning;
}

double rdx_most_spread(const struct rdx_recipe *recipe)
{
    return recipe->map == REDUX_MAP_NONE && (recipe->flags & (REDUX_SQRT | REDUX_SAMPLE)) == REDUX_SQRT
               ? DBL_MAX
               : INFINITY;
}

/* These numbers fix the bits of products. */
unsigned rdx_product_slices(const struct rdx_keyed *keyed)
{
    enum { LEAST_LENGTH = 8192, ELEMENTS_PER_BIN = 8, FEWEST = 4, MOST = 1024 };
    const uint64_t n = keyed->problem.n;
    const uint64_t repaid = n / (ELEMENTS_PER_BIN * (uint64_t)RDX_MAX(keyed->bins, 1));
    return repaid < FEWEST ? 1 : (unsigned)RDX_MAX(RDX_MIN(RDX_MIN(repaid, n / LEAST_LENGTH), MOST), 1);
}
