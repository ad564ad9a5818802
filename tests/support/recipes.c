/* Which reductions exist, stated apart from the library's tables. */
#include "config.h"

#include "recipes.h"
#include "tap.h"

static bool has_complex_terms(struct reduction r)
{
    return is_complex(r.type) &&
           (r.map == REDUX_MAP_NONE || r.map == REDUX_MAP_DOT || r.map == REDUX_MAP_CONJ_DOT);
}

static bool suits_operator(struct reduction r)
{
    switch (r.op) {
    case REDUX_SUM:
    case REDUX_PROD: return true;
    case REDUX_AND:
    case REDUX_OR: return r.map == REDUX_MAP_NONZERO;
    case REDUX_BITAND:
    case REDUX_BITOR:
    case REDUX_BITXOR: return r.map == REDUX_MAP_NONZERO || (is_integer(r.type) && !(r.flags & REDUX_WIDE));
    case REDUX_NORM: return r.map != REDUX_MAP_NONZERO;
    case REDUX_MEANVAR: return r.map != REDUX_MAP_NONZERO && r.type != REDUX_C32 && !has_complex_terms(r);
    default: return !has_complex_terms(r);
    }
}

static unsigned allowed_flags(struct reduction r)
{
    const unsigned harmless = is_integer(r.type) ? REDUX_SKIP_NAN : 0;
    if (r.map == REDUX_MAP_NONZERO)
        return harmless | REDUX_EXACT;
    unsigned flags = REDUX_SKIP_NAN | (is_complex(r.type) ? 0 : REDUX_WIDE);
    if (is_integer(r.type) && !(r.flags & REDUX_WIDE) && r.op != REDUX_NORM && r.op != REDUX_MEANVAR)
        flags |= REDUX_EXACT; /* integer terms are exact anyway */
    if (r.op == REDUX_SUM)
        flags |= REDUX_MEAN | REDUX_EXACT | (has_complex_terms(r) ? 0 : REDUX_SQRT);
    return r.op == REDUX_MEANVAR ? flags | REDUX_SAMPLE | REDUX_SQRT : flags;
}

static bool exists(struct reduction r)
{
    if ((r.op == REDUX_AND || r.op == REDUX_OR) && r.map == REDUX_MAP_NONE)
        r.map = REDUX_MAP_NONZERO;
    return suits_operator(r) && !(r.flags & ~allowed_flags(r));
}

bool make_recipe(struct rdx_recipe *recipe, struct reduction r)
{
    const bool made = rdx_recipe_make(recipe, r.op, r.type, r.map, r.flags) == REDUX_OK;
    if (made != exists(r))
        tap_ok(false, "%s is %s", rdx_recipe_name(recipe).text, made ? "accepted" : "refused");
    return made;
}
