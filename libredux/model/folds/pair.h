/* A sum that is exact or else fails: word 1 holds all that rounding has left out of word 0, and becomes NaN
 * once it cannot, or a term is not finite. So a total that does not fail is the same in any order. */
#define KIND PAIR
#define WORDS 2
#define WORD0 double
#define WORD1 double
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = -0.0};
}

RDX_INLINE double F(add_exactly)(double a, double b)
{
    const double sum = a + b;
    return ((sum - a == b) & (sum - b == a)) ? sum : NAN;
}

RDX_INLINE F(state) F(add)(F(state) s, double x)
{
    const struct rdx_two total = rdx_add_two(s.w0, x);
    return (F(state)){.w0 = total.sum, .w1 = F(add_exactly)(s.w1, total.lost)};
}

RDX_INLINE F(state) F(step)(F(state) s, T(term) t, uint64_t position)
{
    (void)position;
    return F(add)(s, t);
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    a.w1 = F(add_exactly)(a.w1, b.w1);
    return F(add)(a, b.w0);
}

#include "end.h"
