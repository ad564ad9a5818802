/* The Euclidean norm of terms with parts of type PART; SQUARES(s, t) adds each part of t.
 * f32 squares are safe in f64. f64 terms also feed a sum of the huge ones scaled down and a sum of the tiny
 * ones scaled up, which serve when the plain sum overflows or is too small to trust. */
#define KIND NORM
#define WORD0 double
#define NEEDS_SCALING_F32 0
#define NEEDS_SCALING_F64 1
#if P(NEEDS_SCALING)
#define WORDS 3
#define WORD1 double
#define WORD2 double
#else
#define WORDS 1
#endif
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){0};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    a.w0 += b.w0;
#if P(NEEDS_SCALING)
    a.w1 += b.w1;
    a.w2 += b.w2;
#endif
    return a;
}

RDX_INLINE F(state) F(add_square)(F(state) s, double x)
{
    s.w0 += x * x;
#if P(NEEDS_SCALING)
    const double huge = (fabs(x) > RDX_HUGE ? x : 0) * RDX_SCALE_DOWN;
    const double tiny = (fabs(x) < RDX_TINY ? x : 0) * RDX_SCALE_UP;
    s.w1 += huge * huge;
    s.w2 += tiny * tiny;
#endif
    return s;
}

RDX_INLINE F(state) F(step)(F(state) s, T(term) t, uint64_t position)
{
    (void)position;
    return SQUARES(s, t);
}

#include "end.h"
#undef SQUARES
