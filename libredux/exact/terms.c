#include "config.h"

#include "terms.h"

unsigned rdx_exact_products(const struct rdx_recipe *recipe, const struct rdx_exact_product **products)
{
    static const struct rdx_exact_product square[] = {{0, 0, 0, false}, {0, 1, 1, false}};
    static const struct rdx_exact_product dot[] = {
        {0, 0, 0, false}, {1, 0, 1, false}, {0, 1, 1, true}, {1, 1, 0, false}};
    static const struct rdx_exact_product conjugated[] = {
        {0, 0, 0, false}, {1, 0, 1, false}, {0, 1, 1, false}, {1, 1, 0, true}};
    const unsigned parts = rdx_parts(recipe->element);
    switch (recipe->map) {
    case REDUX_MAP_SQUARE: *products = square; return parts;
    case REDUX_MAP_DOT: *products = dot; return parts * parts;
    case REDUX_MAP_CONJ_DOT: *products = conjugated; return parts * parts;
    default: *products = NULL; return 0;
    }
}
