/* The logarithms, and pow. With x = 2^k (1 + f) and s = f / (2 + f), log x is k ln 2 + 2 atanh s. */

struct F(factors) {
    real k, f;
};

/* 1 + f lies between the roots of 1/2 and of 2. Both parts are finite, whatever x is. */
REDUX_INLINE struct F(factors) F(factorise)(real x, int any)
{
    const int is_tiny = any & F(is_below)(x, LEAST_NORMAL);
    const word least = F(bits)(0.70703125f);
    const word u = F(bits)(any ? x * IF(is_tiny, POWER(FRACTION), 1) : x) + (F(bits)(1) - least);
    struct F(factors) parts;
    parts.k = F(exponent)(u) - IF(is_tiny, FRACTION, 0);
    parts.f = F(from_bits)((u & (((word)1 << FRACTION) - 1)) + least) - 1;
    return parts;
}

/* s, and twice what its rounding has lost. */
REDUX_INLINE PAIR F(atanh_argument)(real f)
{
    PAIR s;
    s.hi = f / (2 + f);
    s.lo = FMA(-s.hi, f, FMA(s.hi, -2, f));
    s.lo = FMA(-s.hi, s.lo, s.lo);
    return s;
}

/* log(1 + f) */
REDUX_INLINE PAIR F(log_near_one)(real f)
{
    const PAIR s = F(atanh_argument)(f);
    const real z = s.hi * s.hi;
    PAIR y;
    y.hi = s.hi + s.hi;
    y.lo = FMA(s.hi * z, F(log_series)(z), s.lo);
    return y;
}

/* k * (hi + lo) + y */
REDUX_INLINE PAIR F(add_multiple)(real k, real hi, real lo, PAIR y)
{
    PAIR total;
    total.hi = FMA(k, hi, y.hi);
    total.lo = FMA(k, lo, y.lo) + (FMA(k, hi, -total.hi) + y.hi);
    return total;
}

/* y * (hi + lo) */
REDUX_INLINE PAIR F(times)(PAIR y, real hi, real lo)
{
    PAIR product;
    product.hi = y.hi * hi;
    product.lo = FMA(y.lo, hi, FMA(y.hi, lo, FMA(y.hi, hi, -product.hi)));
    return product;
}

/* Any logarithm of x, which is y if x is positive and finite. */
REDUX_INLINE real F(finish_log)(real x, PAIR y, int any)
{
    const real special = IF(x == 0, -INFINITE, IF(x == INFINITE, x, NOT_A_NUMBER));
    return IF(!any || F(bits)(x) - 1 < F(bits)(INFINITE) - 1, y.hi + y.lo, special);
}

REDUX_INLINE int F(log_is_usual)(real x)
{
    return F(is_positive_normal)(x);
}

REDUX_INLINE real F(log)(real x, int any)
{
    const struct F(factors) parts = F(factorise)(x, any);
#if BY_TYPE(1, 0)
    const PAIR y = F(log_near_one)(parts.f);
#else /* for so few bits, a longer polynomial is quicker than a division */
    const PAIR y = {parts.f, parts.f * parts.f * F(log1p_series)(parts.f)};
#endif
    return F(finish_log)(x, F(add_multiple)(parts.k, F(ln2), F(ln2_lo), y), any);
}

REDUX_INLINE int F(log2_is_usual)(real x)
{
    return F(is_positive_normal)(x);
}

REDUX_INLINE real F(log2)(real x, int any)
{
    const struct F(factors) parts = F(factorise)(x, any);
    const PAIR y = F(times)(F(log_near_one)(parts.f), F(log2_e), F(log2_e_lo));
    return F(finish_log)(x, F(add_multiple)(parts.k, 1, 0, y), any);
}

REDUX_INLINE int F(log10_is_usual)(real x)
{
    return F(is_positive_normal)(x);
}

REDUX_INLINE real F(log10)(real x, int any)
{
    const struct F(factors) parts = F(factorise)(x, any);
    const PAIR y = F(times)(F(log_near_one)(parts.f), F(log10_e), F(log10_e_lo));
    return F(finish_log)(x, F(add_multiple)(parts.k, F(log10_2), F(log10_2_lo), y), any);
}

REDUX_INLINE int F(log1p_is_usual)(real x)
{
    return F(is_positive_normal)(1 + x);
}

/* Beyond the limit, what 1 + x has lost no longer shows. */
REDUX_INLINE real F(log1p)(real x, int any)
{
    const struct F(factors) parts = F(factorise)(1 + x, 0);
    const int is_near = parts.k == 0;
    const PAIR u = F(sum)(1, F(clamp)(x, POWER(FRACTION)));
    PAIR y = F(log_near_one)(IF(is_near, x, parts.f));
    y.lo = FMA(IF(is_near, 0, u.lo), F(rough_inverse)(u.hi), y.lo);
    return IF(x == 0, x, F(finish_log)(1 + x, F(add_multiple)(parts.k, F(ln2), F(ln2_lo), y), any));
}

/* log x to a dozen more bits than a `real` has, since pow multiplies its error by up to the logarithm of the
 * largest number. */
REDUX_INLINE PAIR F(long_log)(struct F(factors) parts)
{
    const PAIR s = F(atanh_argument)(parts.f);
    const real z = s.hi * s.hi, z_lo = FMA(s.hi, s.hi, -z), series = F(pow_series)(z);
    const real cube = s.hi * z, cube_lo = FMA(s.hi, z_lo, FMA(s.hi, z, -cube));
    const PAIR factor = F(product_plus)(z, series, F(two_thirds));
    PAIR y = F(product_plus)(cube, factor.hi, s.hi + s.hi);
    y.lo += FMA(FMA(z, z, z), s.lo, s.lo);
    y.lo = FMA(cube, FMA(z_lo, series, factor.lo + F(two_thirds_lo)), FMA(cube_lo, factor.hi, y.lo));
    return F(add_multiple)(parts.k, F(ln2), F(ln2_lo), y);
}

/* |y| rounded to an integer, plus whatever puts its units in the lowest bit. */
REDUX_INLINE real F(units_last)(real y)
{
    return ABS(y) + IF(F(is_below)(y, POWER(FRACTION)), POWER(FRACTION), 0);
}

REDUX_INLINE int F(is_whole)(real y)
{
    return (int)!F(is_below)(y, POWER(FRACTION)) | (F(units_last)(y) - POWER(FRACTION) == ABS(y));
}

/* The sign bit if y is an odd integer. */
REDUX_INLINE word F(sign_if_odd)(real y)
{
    const word lowest = F(bits)(F(units_last)(y)) << (8 * sizeof(word) - 1);
    return F(choose_bits)(F(is_whole)(y) & F(is_below)(y, POWER(FRACTION + 1)), lowest, 0);
}

REDUX_INLINE int F(pow_is_usual)(real x, real y)
{
    const struct F(factors) parts = F(factorise)(ABS(x), 0);
    const int is_modest = F(is_below)(y, POWER(FRACTION));
    const real most_bits = FMA(ABS(parts.f), 1.75f, ABS(parts.k)) * IF(is_modest, y, 0);
    return (F(is_positive_normal)(IF(F(is_whole)(y), ABS(x), x)) & F(is_below)(most_bits, BIAS - 2) &
            is_modest) |
           ((x == 0) & F(is_positive_normal)(y) & is_modest);
}

/* Where `is_special`, this is the magnitude. */
REDUX_INLINE real F(special_pow)(real x, real y, int *is_special)
{
    const real extreme = IF((x == 0) == ((signed_word)F(bits)(y) < 0), INFINITE, 0);
    const int is_extreme = (x == 0) | (ABS(x) == INFINITE), is_one = (x == 1) | (y == 0);
    const int is_invalid =
        (x != x) | (y != y) | (((signed_word)F(bits)(x) < 0) & !is_extreme & (int)!F(is_whole)(y));
    *is_special = is_extreme | is_invalid;
    return IF(is_one, 1, IF(is_invalid, NOT_A_NUMBER, extreme));
}

REDUX_INLINE real F(pow)(real x, real y, int any)
{
    int is_special = x == 0;
    const real special = any ? F(special_pow)(x, y, &is_special) : 0;
    const PAIR logarithm = F(long_log)(F(factorise)(ABS(x), any));
    const real factor = any ? IF(is_special, 0, F(clamp)(y, POWER(FRACTION + 12))) : y;
    PAIR product;
    product.hi = logarithm.hi * factor;
    product.lo = FMA(logarithm.lo, factor, FMA(logarithm.hi, factor, -product.hi));
    if (any) {
        product.lo = IF(F(is_below)(product.hi, BY_TYPE(750, 106)), product.lo, 0);
        product.hi = F(clamp)(product.hi, BY_TYPE(750, 106));
    }
    return F(flip)(IF(is_special, special, F(exp_of_pair)(product, any)), F(bits)(x) & F(sign_if_odd)(y));
}
