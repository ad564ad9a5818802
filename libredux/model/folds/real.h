/* The arithmetic folds of the real type TYPE. */

#define KIND SUM
#define WORD0 T(term)
#define IDENTITY (-(T(term))0)
#define APPLY(a, b) ((a) + (b))
#include "simple.h"

#define KIND TALLY
#define WORDS 2
#define WORD0 T(term)
#define WORD1 uint64_t
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = -(T(term))0};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    return (F(state)){.w0 = a.w0 + b.w0, .w1 = a.w1 + b.w1};
}

#define LIFT(t) ((F(state)){.w0 = (t), .w1 = 1})
#include "end.h"

/* Significands stay near 1, so no order of the factors can overflow on the way. */
#define KIND PROD
#define WORDS 2
#define WORD0 T(term)
#define WORD1 int64_t
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = 1};
}

RDX_INLINE F(state) F(normalise)(T(term) value, int64_t exponent)
{
    value = T(split)(value, &exponent);
    return (F(state)){.w0 = value, .w1 = exponent};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    return F(normalise)(a.w0 * b.w0, a.w1 + b.w1);
}

#define LIFT(t) F(normalise)(t, 0)
#include "end.h"

#define PART TYPE
#define SQUARES(s, t) F(add_square)(s, t)
#include "norm.h"
#undef PART
