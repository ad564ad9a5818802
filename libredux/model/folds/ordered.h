/* The folds that compare terms of TYPE, by keys that run from LOWEST to HIGHEST. A NaN takes the key that
 * wins, and so propagates. */

RDX_INLINE bool T(is_nan)(T(term) t)
{
#if HAS_NAN
    return t != t;
#else
    (void)t;
    return false;
#endif
}

#if HAS_NAN
#define KEY(t, nan) (T(is_nan)(t) ? (nan) : T(to_key)(t))
#define TOP T(to_key)(INFINITY)
#define BOTTOM T(to_key)(-INFINITY)
#else
#define KEY(t, nan) (t)
#define TOP HIGHEST
#define BOTTOM LOWEST
#endif
#define LOW_KEY(t) KEY(t, LOWEST)
#define HIGH_KEY(t) KEY(t, HIGHEST)

#define KIND MIN
#define WORD0 T(key)
#define IDENTITY TOP
#define APPLY(a, b) ((b) < (a) ? (b) : (a))
#define WORD_OF LOW_KEY
#include "simple.h"

#define KIND MAX
#define WORD0 T(key)
#define IDENTITY BOTTOM
#define APPLY(a, b) ((b) > (a) ? (b) : (a))
#define WORD_OF HIGH_KEY
#include "simple.h"

#define KIND MINMAX
#define WORDS 2
#define WORD0 T(key)
#define WORD1 T(key)
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = TOP, .w1 = BOTTOM};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    return (F(state)){.w0 = b.w0 < a.w0 ? b.w0 : a.w0, .w1 = b.w1 > a.w1 ? b.w1 : a.w1};
}

#define LIFT(t) ((F(state)){.w0 = LOW_KEY(t), .w1 = HIGH_KEY(t)})
#include "end.h"

#define KIND ARGMIN
#define IDENTITY TOP
#define BEATS(a, b) ((a) < (b))
#define WORD_OF LOW_KEY
#include "position.h"

#define KIND ARGMAX
#define IDENTITY BOTTOM
#define BEATS(a, b) ((a) > (b))
#define WORD_OF HIGH_KEY
#include "position.h"

#undef KEY
#undef TOP
#undef BOTTOM
#undef LOW_KEY
#undef HIGH_KEY
#undef LOWEST
#undef HIGHEST
