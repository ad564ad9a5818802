/* The fold KIND that finds the first term whose key, WORD_OF(t), no other BEATS. */
#define WORDS 2
#define WORD0 T(key)
#define WORD1 uint64_t
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = IDENTITY, .w1 = RDX_NO_POSITION};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    const bool take = BEATS(b.w0, a.w0) | ((b.w0 == a.w0) & (b.w1 < a.w1));
    return (F(state)){.w0 = take ? b.w0 : a.w0, .w1 = take ? b.w1 : a.w1};
}

#define LIFT(t) ((F(state)){.w0 = WORD_OF(t), .w1 = position})
#include "end.h"

#undef IDENTITY
#undef BEATS
#undef WORD_OF
