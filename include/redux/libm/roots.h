/* cbrt and hypot. Each corrects a good guess by the exact remainder that it leaves. */

REDUX_INLINE int F(cbrt_is_usual)(real x)
{
    return F(is_positive_normal)(ABS(x)) | (x == 0);
}

/* Triples the correct bits of y = 1 / cbrt m. */
REDUX_INLINE real F(refine_cbrt)(real m, real y)
{
    const real error = FMA(-m * y, y * y, 1);
    return FMA(y * error, FMA(error, (real)2 / 9, (real)1 / 3), y);
}

/* |x| = 2^3k m, where m is between 1/2 and 4. */
REDUX_INLINE real F(cbrt)(real x, int any)
{
    const int is_tiny = any & F(is_below)(x, LEAST_NORMAL);
    const word u = F(bits)(any ? ABS(x) * IF(is_tiny, POWER(54), 1) : ABS(x));
    const word k = F(bits)(FMA(F(exponent)(u), (real)1 / 3, SHIFTER)) << FRACTION;
    const real m = F(from_bits)(u - 3 * k), guess = F(refine_cbrt)(m, F(cbrt_series)(m));
    const real y = BY_TYPE(F(refine_cbrt)(m, guess), guess), root = m * (y * y), square = root * root;
    const real left = FMA(-root, FMA(root, root, -square), FMA(-root, square, m));
    const word scaled = F(bits)(FMA(left, y * y * ((real)1 / 3), root)) + k -
                        F(choose_bits)(is_tiny, (word)18 << FRACTION, 0);
    return IF((x == 0) | (any & !F(is_below)(x, INFINITE)), x, F(flip)(F(from_bits)(scaled), F(bits)(x)));
}

/* The larger of two magnitudes, or a NaN if there is one; and the other. */
REDUX_INLINE real F(larger)(real x, real y)
{
    return IF(F(is_below)(x, y), ABS(y), ABS(x));
}

REDUX_INLINE real F(smaller)(real x, real y)
{
    return IF(F(is_below)(x, y), ABS(x), ABS(y));
}

REDUX_INLINE int F(hypot_is_usual)(real x, real y)
{
    const real a = F(larger)(x, y);
    return F(is_below)(a, POWER(BY_TYPE(500, 60))) & (!F(is_below)(a, POWER(BY_TYPE(-450, -40))) | (a == 0));
}

REDUX_INLINE real F(hypot)(real x, real y, int any)
{
    const real large = F(larger)(x, y), small = F(smaller)(x, y);
    const real up = POWER(BY_TYPE(700, 100)), down = POWER(BY_TYPE(-700, -100));
    const real scale = any ? IF(F(hypot_is_usual)(x, y), 1, IF(F(is_below)(large, 1), up, down)) : 1;
    const real a = large * scale, b = small * scale, aa = a * a;
    const real root = SUFFIXED(redux_sqrt)(FMA(b, b, aa)), square = root * root;
    const real left = FMA(b, b, aa - square) + (FMA(a, a, -aa) - FMA(root, root, -square));
    const real result = FMA(0.5f * left, F(rough_inverse)(root), root);
    if (!any)
        return result;
    return IF((large == INFINITE) | (small == INFINITE), INFINITE,
              result * F(from_bits)(2 * F(bits)(1) - F(bits)(scale)));
}
