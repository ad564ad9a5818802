/* The folds of the complex type TYPE, whose parts are of type PART. */

RDX_INLINE bool T(is_nan)(T(term) t)
{
    return (t.re != t.re) | (t.im != t.im);
}

#define KIND SUM
#define WORDS 2
#define WORD0 P(term)
#define WORD1 P(term)
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = -(P(term))0, .w1 = -(P(term))0};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    return (F(state)){.w0 = a.w0 + b.w0, .w1 = a.w1 + b.w1};
}

#define LIFT(t) ((F(state)){.w0 = (t).re, .w1 = (t).im})
#include "end.h"

#define KIND TALLY
#define WORDS 3
#define WORD0 P(term)
#define WORD1 P(term)
#define WORD2 uint64_t
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = -(P(term))0, .w1 = -(P(term))0};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    return (F(state)){.w0 = a.w0 + b.w0, .w1 = a.w1 + b.w1, .w2 = a.w2 + b.w2};
}

#define LIFT(t) ((F(state)){.w0 = (t).re, .w1 = (t).im, .w2 = 1})
#include "end.h"

/* The larger part stays near 1. */
#define KIND PROD
#define WORDS 3
#define WORD0 P(term)
#define WORD1 P(term)
#define WORD2 int64_t
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = 1};
}

RDX_INLINE F(state) F(normalise)(P(term) re, P(term) im, int64_t exponent)
{
    int64_t shift = 0;
    P(split)(P(abs)(im) > P(abs)(re) ? im : re, &shift);
    return (F(state)){.w0 = P(scale)(re, -shift), .w1 = P(scale)(im, -shift), .w2 = exponent + shift};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    /* Multiplying by 1 + 0i would change infinities and the sign of zeros, so it is not done. */
    const bool keep = (b.w0 == 1) & (b.w1 == 0), take = (a.w0 == 1) & (a.w1 == 0);
    const F(state) both = F(normalise)(a.w0 * b.w0 + P(minus)(a.w1) * b.w1, a.w0 * b.w1 + a.w1 * b.w0, 0);
    return (F(state)){.w0 = keep   ? a.w0
                            : take ? b.w0
                                   : both.w0,
                      .w1 = keep   ? a.w1
                            : take ? b.w1
                                   : both.w1,
                      .w2 = a.w2 + b.w2 + ((keep | take) ? 0 : both.w2)};
}

#define LIFT(t) F(normalise)((t).re, (t).im, 0)
#include "end.h"

#define SQUARES(s, t) F(add_square)(F(add_square)(s, (t).re), (t).im)
#include "norm.h"
