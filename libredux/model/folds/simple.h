/* The fold KIND whose one word, a WORD0, starts as IDENTITY, takes WORD_OF(t), and combines by APPLY. */
#define WORDS 1
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){.w0 = IDENTITY};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    return (F(state)){.w0 = APPLY(a.w0, b.w0)};
}

#ifndef WORD_OF
#define WORD_OF(t) (t)
#endif
#define LIFT(t) ((F(state)){.w0 = WORD_OF(t)})
#include "end.h"

#undef IDENTITY
#undef APPLY
#undef WORD_OF
