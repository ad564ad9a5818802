/* exp, exp2, expm1, tanh and erf. With x = k ln 2 + r, e^x is 2^k times a polynomial in r. */

/* p * 2^k, where k is in the low bits of `shifted`. A result that is sure to be zero is not made by an
 * underflow, which some processors are slow at. */
REDUX_INLINE real F(scale)(real p, real shifted, int any)
{
    const word k = F(bits)(shifted) << FRACTION, half = F(bits)(shifted) >> 1 << FRACTION;
    const int vanishes = F(bits)(shifted) < F(bits)(SHIFTER - (BIAS + FRACTION));
    if (!any)
        return F(from_bits)(F(bits)(p) + k);
    return p * F(from_bits)(F(bits)(1) + half) * IF(vanishes, 0, F(from_bits)(F(bits)(1) + k - half));
}

REDUX_INLINE int F(exp_is_usual)(real x)
{
    return F(is_below)(x, BY_TYPE(708, 87));
}

REDUX_INLINE real F(exp)(real given, int any)
{
    const real x = any ? F(clamp)(given, BY_TYPE(750, 106)) : given;
    const real shifted = FMA(x, F(log2_e), SHIFTER), k = shifted - SHIFTER;
    const real r = FMA(k, -F(ln2_lo), FMA(k, -F(ln2), x));
    return F(scale)(FMA(FMA(F(exp_series)(r), r, 1), r, 1), shifted, any);
}

/* The same for a pair in that range, and a little more closely. */
REDUX_INLINE real F(exp_of_pair)(PAIR x, int any)
{
    const real shifted = FMA(x.hi, F(log2_e), SHIFTER), k = shifted - SHIFTER;
    const real hi = FMA(k, -F(ln2), x.hi), lo = FMA(k, -F(ln2_lo), x.lo), r = hi + lo;
    const PAIR p = F(sum)(1, hi);
    return F(scale)(p.hi + FMA(r * r, F(exp_series)(r), p.lo + lo), shifted, any);
}

REDUX_INLINE int F(exp2_is_usual)(real x)
{
    return F(is_below)(x, BIAS - 1);
}

REDUX_INLINE real F(exp2)(real given, int any)
{
    const real x = any ? F(clamp)(given, BIAS + FRACTION + 4) : given;
    const real shifted = x + SHIFTER, r = x - (shifted - SHIFTER);
    return F(scale)(FMA(F(exp2_series)(r), r, 1), shifted, any);
}

/* (e^x - 1) * unit, where that is a power of two which keeps it in range. */
REDUX_INLINE PAIR F(expm1_pair)(real x, real unit)
{
    const real shifted = FMA(x, F(log2_e), SHIFTER), k = shifted - SHIFTER;
    const real power = F(from_bits)(F(bits)(unit) + (F(bits)(shifted) << FRACTION));
    const PAIR r = F(product_plus)(k, -F(ln2_lo), FMA(k, -F(ln2), x)), whole = F(sum)(power, -unit);
    const PAIR first = F(product_plus)(r.hi, 0.5f * r.hi, r.hi);
    const real rest = FMA(r.hi * r.hi * r.hi, F(expm1_series)(r.hi), FMA(r.lo, first.hi, r.lo) + first.lo);
    PAIR y = F(product_plus)(power, first.hi, whole.hi);
    y.lo = FMA(power, rest, y.lo + whole.lo);
    return y;
}

REDUX_INLINE int F(expm1_is_usual)(real x)
{
    return F(exp_is_usual)(x);
}

REDUX_INLINE real F(expm1)(real given, int any)
{
    const real x = any ? F(clamp)(given, BY_TYPE(710, 89)) : given;
    const PAIR half = F(expm1_pair)(IF(x < -40, -40, x), 0.5f);
    const real y = half.hi + half.lo;
    return IF(F(is_below)(x, POWER(-FRACTION - 2)), x, y + y);
}

REDUX_INLINE int F(tanh_is_usual)(real x)
{
    return (void)x, 1;
}

/* t / (t + 2), where t = e^2x - 1. */
REDUX_INLINE real F(tanh)(real x, int any)
{
    const real a = F(clamp)(ABS(x), 20);
    const PAIR loose = F(expm1_pair)(a + a, 1), t = F(sum)(loose.hi, loose.lo);
    PAIR below = F(sum)(IF(t.hi > 2, t.hi, 2), IF(t.hi > 2, 2, t.hi)), q;
    (void)any;
    below.lo += t.lo;
    q = F(quotient)(t, below);
    return F(flip)(q.hi + q.lo, F(bits)(x));
}

REDUX_INLINE int F(erf_is_usual)(real x)
{
    return (void)x, 1;
}

REDUX_INLINE real F(erf_near)(real x)
{
    const real z = x * x;
    const PAIR first = F(product_plus)(z, F(erf_1), F(erf_0));
    const real rest = FMA(z * z, F(erf_series)(z), FMA(FMA(x, x, -z), F(erf_1), first.lo + F(erf_0_lo)));
    return FMA(x, first.hi, x * rest);
}

REDUX_INLINE real F(erf_far)(real x)
{
    const PAIR y = F(expm1_pair)(-FMA(x, x, F(erfc_series)(x - 1)), 1);
    return -(y.hi + y.lo);
}

REDUX_INLINE real F(erf)(real x, int any)
{
    const real a = F(clamp)(ABS(x), BY_TYPE(6, 4));
    (void)any;
    return F(flip)(F(is_below)(a, 1) ? F(erf_near)(a) : F(erf_far)(a), F(bits)(x));
}
