#include "config.h"

#include "base/finite.h"
#include "range.h"
#include "scalar.h"

#include <float.h>

/* Fewer than 2^63 terms cannot overflow a sum once scaled by 2^-SUM_SCALE. Squares need more. */
enum { SUM_SCALE = 68, SQUARES_SCALE = 600 };

/* Above this, any deviation from a centre has a square that is in range. */
#define TINY_CENTRE 0x1p-300

static bool is_square(redux_map map)
{
    return map == REDUX_MAP_SQUARE || map == REDUX_MAP_SQ_DIFF;
}

static int degree(redux_map map)
{
    return is_square(map) || map == REDUX_MAP_DOT || map == REDUX_MAP_CONJ_DOT ? 2 : 1;
}

static bool is_single(const struct rdx_recipe *r)
{
    return rdx_types[r->work].part == REDUX_F32;
}

static double value_of(const struct rdx_recipe *r, union rdx_word word)
{
    return is_single(r) ? word.f32 : word.f64;
}

/* Elements of a narrower range than the arithmetic's are safe. Only a root can bring back into range what has
 * underflowed. */
bool rdx_range_needs(const struct rdx_recipe *r, enum rdx_pass pass)
{
    if ((r->op != REDUX_SUM && r->op != REDUX_MEANVAR) || r->pass != RDX_PASS_FIRST ||
        r->flags & REDUX_EXACT || rdx_is_integer(r->term) || r->element == REDUX_F16 ||
        rdx_types[r->element].work != r->work)
        return false;
    return pass == RDX_PASS_HUGE || (r->flags & REDUX_SQRT && (r->op == REDUX_MEANVAR || is_square(r->map)));
}

/* A plain sum is scaled no more than it must be, since small terms matter if the huge ones cancel. */
static int element_scale(const struct rdx_recipe *r)
{
    if (r->op == REDUX_MEANVAR)
        return SQUARES_SCALE / degree(r->map);
    return r->flags & REDUX_SQRT && degree(r->map) == 2 ? SQUARES_SCALE : SUM_SCALE / degree(r->map);
}

struct rdx_recipe rdx_range_recipe(const struct rdx_recipe *first, enum rdx_pass pass)
{
    struct rdx_recipe later = *first;
    later.pass = pass;
    later.scale = is_single(first) ? 0 : pass == RDX_PASS_HUGE ? -element_scale(first) : element_scale(first);
    later.work = rdx_parts(first->work) == 2 ? REDUX_C64 : REDUX_F64;
    later.term = rdx_parts(first->term) == 2 ? REDUX_C64 : REDUX_F64;
    later.fold = rdx_fold_find(first->fold->kind, later.term);
    return later;
}

int rdx_range_term_scale(const struct rdx_recipe *later)
{
    return later->scale * degree(later->map);
}

/* Rounding may have doubled each square, so the limit leaves room. */
double rdx_range_tiny_limit(const struct rdx_recipe *first)
{
    return 4 * (is_single(first) ? FLT_MIN : RDX_SQUARES_FLOOR);
}

double rdx_range_settle_limit(const struct rdx_recipe *later)
{
    return later->scale ? RDX_SQUARES_FLOOR * RDX_SCALE_UP * RDX_SCALE_UP : FLT_MIN;
}

static bool is_finite(const struct rdx_recipe *r, const struct rdx_state *state)
{
    const union rdx_word *word = &state->word[rdx_range_first_word(r)];
    return rdx_is_finite(word, is_single(r)) && rdx_is_finite(word + rdx_parts(r->term) - 1, is_single(r));
}

static bool is_tiny(const struct rdx_recipe *first, const struct rdx_state *state)
{
    const double squares = value_of(first, state->word[rdx_range_first_word(first)]);
    return isless(squares, rdx_range_tiny_limit(first)) &&
           (first->op == REDUX_MEANVAR ? isless(fabs(state->word[1].f64), TINY_CENTRE) : !signbit(squares));
}

enum rdx_pass rdx_range_examine(const struct rdx_recipe *first, const struct rdx_state *state)
{
    if (!rdx_range_needs(first, RDX_PASS_HUGE))
        return RDX_PASS_FIRST;
    if (!is_finite(first, state))
        return RDX_PASS_HUGE;
    return rdx_range_needs(first, RDX_PASS_TINY) && is_tiny(first, state) ? RDX_PASS_TINY : RDX_PASS_FIRST;
}

bool rdx_range_settles(const struct rdx_recipe *later, const struct rdx_state *state)
{
    return is_finite(later, state) &&
           (later->pass == RDX_PASS_HUGE ||
            isless(state->word[rdx_range_first_word(later)].f64, rdx_range_settle_limit(later)));
}

struct rdx_state rdx_range_convert(const struct rdx_recipe *first, const struct rdx_recipe *later,
                                   const struct rdx_state *state)
{
    struct rdx_state converted = *state;
    const int scale = rdx_range_term_scale(later);
    const bool moments = first->op == REDUX_MEANVAR;
    for (unsigned w = moments; w < (moments ? 4 : rdx_parts(first->term)); w++)
        converted.word[w].f64 = scale_F64(value_of(first, state->word[w]), w == 3 ? 2 * scale : scale);
    return converted;
}
