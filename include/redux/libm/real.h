/* All the functions for one type, `real`, and the arithmetic that they share. */

#define F(name) SUFFIXED(redux_m_##name)
#define FMA SUFFIXED(redux_fma)
#define IF F(choose)
#define ABS SUFFIXED(__builtin_fabs)
#define INFINITE SUFFIXED(__builtin_inf)()
#define NOT_A_NUMBER SUFFIXED(__builtin_nan)("")
#define FRACTION BY_TYPE(52, 23) /* bits */
#define BIAS BY_TYPE(1023, 127)
#define POWER(exponent) F(from_bits)((word)(BIAS + (exponent)) << FRACTION)
#define LEAST_NORMAL POWER(1 - BIAS)
/* Adding this rounds to an integer, which is then in the low bits of the sum. */
#define SHIFTER BY_TYPE(6755399441055744.0, 12582912.0f)
#define PAIR struct F(pair)

/* A number with more precision than one `real` has: hi + lo. */
PAIR
{
    real hi, lo;
};

REDUX_INLINE word F(bits)(real x)
{
    word u;
    __builtin_memcpy(&u, &x, sizeof u);
    return u;
}

REDUX_INLINE real F(from_bits)(word u)
{
    real x;
    __builtin_memcpy(&x, &u, sizeof x);
    return x;
}

/* gcc would turn a series of conditional expressions into a maze of branches, which it then cannot vectorise.
 */
REDUX_INLINE word F(choose_bits)(int condition, word yes, word no)
{
#ifdef __clang__
    return condition ? yes : no;
#else
    return no ^ ((yes ^ no) & -(word)(condition != 0));
#endif
}

REDUX_INLINE real F(choose)(int condition, real yes, real no)
{
#ifdef __clang__
    return condition ? yes : no;
#else
    return F(from_bits)(F(choose_bits)(condition, F(bits)(yes), F(bits)(no)));
#endif
}

/* Whether |x| < |limit|, where NaN is greatest and raises nothing. A GPU's fabs may leave a NaN its sign. */
REDUX_INLINE int F(is_below)(real x, real limit)
{
    const word magnitude = ~(word)0 >> 1;
    return (signed_word)(F(bits)(x) & magnitude) < (signed_word)(F(bits)(limit) & magnitude);
}

REDUX_INLINE int F(is_positive_normal)(real x)
{
    return F(bits)(x) - F(bits)(LEAST_NORMAL) < F(bits)(INFINITE) - F(bits)(LEAST_NORMAL);
}

/* Negates x if the top bit of `sign` is set. */
REDUX_INLINE real F(flip)(real x, word sign)
{
    return F(from_bits)(F(bits)(x) ^ (sign & ~(~(word)0 >> 1)));
}

/* Keeps a NaN. */
REDUX_INLINE real F(clamp)(real x, real limit)
{
    return IF(F(is_below)(x, limit) | (x != x), x, F(flip)(limit, F(bits)(x)));
}

/* a + b, where b is the smaller. */
REDUX_INLINE PAIR F(sum)(real a, real b)
{
    PAIR s;
    s.hi = a + b;
    s.lo = (a - s.hi) + b;
    return s;
}

/* a * b + c, where the product is the smaller. */
REDUX_INLINE PAIR F(product_plus)(real a, real b, real c)
{
    PAIR s;
    s.hi = FMA(a, b, c);
    s.lo = FMA(a, b, c - s.hi);
    return s;
}

/* 1 / x to eight bits, which is enough for a correction. */
REDUX_INLINE real F(rough_inverse)(real x)
{
    const real y = F(from_bits)(F(bits)(1) + F(bits)(0.94921875f) - F(bits)(x));
    return FMA(FMA(-x, y, 1), y, y);
}

/* The low parts must be within the last places of the high ones. */
REDUX_INLINE PAIR F(quotient)(PAIR a, PAIR b)
{
    PAIR q;
    q.hi = a.hi / b.hi;
    q.lo = FMA(-q.hi, b.lo, FMA(-q.hi, b.hi, a.hi) + a.lo);
    q.lo = FMA(q.lo, F(rough_inverse)(b.hi), 0);
    return q;
}

/* The exponent of a positive x, without its bias. Not all vectors can convert wide integers. */
REDUX_INLINE real F(exponent)(word x)
{
    return F(from_bits)(x >> FRACTION | F(bits)(POWER(FRACTION))) - (POWER(FRACTION) + BIAS);
}

#include "exp.h"

#include "log.h"

#include "roots.h"
#include "trig.h"

#include "calls.h"

#undef F
#undef FMA
#undef IF
#undef ABS
#undef INFINITE
#undef NOT_A_NUMBER
#undef FRACTION
#undef BIAS
#undef POWER
#undef LEAST_NORMAL
#undef SHIFTER
#undef PAIR
