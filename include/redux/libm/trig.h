/* sin, cos, tan, atan and atan2. */

/* n quarter turns and r radians, where |r| is hardly more than pi/4. Only the low bits of n count. */
struct F(angle) {
    word n;
    PAIR r;
};

/* For these, three numbers hold enough of pi. */
REDUX_INLINE int F(is_near)(real x)
{
    return F(is_below)(x, POWER(BY_TYPE(40, 17)));
}

/* `first` is exact. So is its difference from r.hi, since the second product is rounded before it is
 * subtracted. */
REDUX_INLINE struct F(angle) F(near_angle)(real x)
{
    const real shifted = FMA(x, F(two_over_pi), SHIFTER), k = shifted - SHIFTER;
    const real first = FMA(k, -F(half_pi), x);
    struct F(angle) angle;
    angle.n = F(bits)(shifted);
    angle.r.hi = first - FMA(k, F(half_pi_lo), 0);
    angle.r.lo = FMA(k, -F(half_pi_least), FMA(k, -F(half_pi_lo), first - angle.r.hi));
    return angle;
}

#if BY_TYPE(1, 0)
/* Multiplies the digits of x by the 192 bits of 2/pi that give neither whole turns nor too little to count.
 */
REDUX_INLINE struct F(angle) F(far_angle)(real x)
{
    __extension__ typedef unsigned __int128 twice;
    static const word table[] = {REDUX_TWO_OVER_PI_BITS};
    const word digits = (F(bits)(x) & (((word)1 << FRACTION) - 1)) | (word)1 << FRACTION;
    const unsigned start = (unsigned)(F(bits)(x) >> FRACTION) - (BIAS + FRACTION + 2 - 64),
                   shift = start % 64;
    const word *const at = table + start / 64;
    const word first = at[0] << shift | at[1] >> 1 >> (63 - shift),
               second = at[1] << shift | at[2] >> 1 >> (63 - shift),
               third = at[2] << shift | at[3] >> 1 >> (63 - shift);
    const twice turns =
        ((twice)(digits * first) << 64) + (twice)digits * second + ((twice)digits * third >> 64);
    const word high = (word)(turns >> 62), low = (word)turns << 2;
    PAIR part =
        F(sum)((real)(signed_word)(high >> 11 << 11), (real)(high << 53 >> 11 | low >> 22) * POWER(-42));
    struct F(angle) angle;
    part.lo = FMA((real)(low << 42), POWER(-106), part.lo);
    angle.n = (word)(turns >> 126) + (high >> 63);
    angle.r = F(times)(part, F(half_pi) * POWER(-64), F(half_pi_lo) * POWER(-64));
    angle.r = F(sum)(angle.r.hi, angle.r.lo);
    return angle;
}
#endif

REDUX_INLINE PAIR F(small_cos)(PAIR r)
{
    const real z = r.hi * r.hi;
    PAIR y = F(product_plus)(-0.5f * r.hi, r.hi, 1);
    y.lo = FMA(z * z, F(cos_series)(z), FMA(-r.hi, r.lo, y.lo));
    return y;
}

REDUX_INLINE real F(sine)(struct F(angle) angle, word sign)
{
    const real r = angle.r.hi, z = r * r, sine = r + FMA(r * z, F(sin_series)(z), angle.r.lo);
    const PAIR cosine = F(small_cos)(angle.r);
    return F(flip)(IF((angle.n & 1) != 0, cosine.hi + cosine.lo, sine),
                   angle.n << (8 * sizeof(word) - 2) ^ sign);
}

/* These three are of x, whose magnitude is the angle. */
REDUX_INLINE real F(sin_of)(struct F(angle) angle, real x)
{
    return F(sine)(angle, F(bits)(x));
}

REDUX_INLINE real F(cos_of)(struct F(angle) angle, real x)
{
    (void)x;
    angle.n++;
    return F(sine)(angle, 0);
}

REDUX_INLINE real F(tan_of)(struct F(angle) angle, real x)
{
    const real r = angle.r.hi, z = r * r;
    const PAIR loose = F(small_cos)(angle.r), cosine = F(sum)(loose.hi, loose.lo);
    const real rest =
        FMA(F(tan_series)(z), FMA(r, FMA(r, r, -z), FMA(r, z, -(r * z))), angle.r.lo * cosine.hi);
    const PAIR most = F(product_plus)(r * z, F(tan_series)(z), r), sine = F(sum)(most.hi, most.lo + rest);
    const int is_odd = (angle.n & 1) != 0;
    PAIR above, below, q;
    above.hi = IF(is_odd, cosine.hi, sine.hi);
    above.lo = IF(is_odd, cosine.lo, sine.lo);
    below.hi = IF(is_odd, sine.hi, cosine.hi);
    below.lo = IF(is_odd, sine.lo, cosine.lo);
    q = F(quotient)(above, below);
    return F(flip)(q.hi + q.lo, angle.n << (8 * sizeof(word) - 1) ^ F(bits)(x));
}

/* A float that is far takes the way of a double. */
#define CIRCULAR(name)                                                                                       \
    REDUX_INLINE int F(name##_is_usual)(real x)                                                              \
    {                                                                                                        \
        return F(is_near)(x);                                                                                \
    }                                                                                                        \
    REDUX_INLINE real F(name)(real x, int any)                                                               \
    {                                                                                                        \
        if (!any || F(is_near)(x))                                                                           \
            return F(name##_of)(F(near_angle)(ABS(x)), x);                                                   \
        return F(is_below)(x, INFINITE) ? FAR(name, x) : NOT_A_NUMBER;                                       \
    }
#if BY_TYPE(1, 0)
#define FAR(name, x) F(name##_of)(F(far_angle)(ABS(x)), x)
#else
#define FAR(name, x) (float)redux_m_##name((double)(x), 1)
#endif
CIRCULAR(sin)
CIRCULAR(cos)
CIRCULAR(tan)
#undef FAR
#undef CIRCULAR

/* The angle of the point (x, y), given magnitudes whose larger is neither near zero nor near overflow. It is
 * some eighths of a turn, plus or minus the arctangent of at most 1/2. */
REDUX_INLINE real F(direction)(real y, real x, int is_left)
{
    const real large = F(larger)(x, y), small = F(smaller)(x, y);
    const int is_steep = F(is_below)(x, y), is_diagonal = F(is_below)(large, small + small);
    const word sign = -(word)(is_steep ^ is_left);
    const real start = IF(is_steep, 1, IF(is_left, 2, 0));
    const real turns = start + F(flip)(IF(is_diagonal, 0.5f, 0), sign);
    PAIR above, q;
    real z;
    above.hi = F(flip)(IF(is_diagonal, small - large, small), sign);
    above.lo = 0;
    q = F(quotient)(above, F(sum)(large, IF(is_diagonal, small, 0)));
    z = q.hi * q.hi;
    q.lo = IF(F(is_below)(q.hi, POWER(-FRACTION - 4)), 0, q.lo); /* the remainder may have underflowed */
    q.lo = FMA(q.hi * z, F(atan_series)(z), FMA(-0.875f * z, q.lo, q.lo));
    q = F(add_multiple)(turns, F(half_pi), F(half_pi_lo), q);
    return q.hi + q.lo;
}

REDUX_INLINE int F(atan_is_usual)(real x)
{
    return (void)x, 1;
}

REDUX_INLINE real F(atan)(real x, int any)
{
    (void)any;
    return F(flip)(F(direction)(F(clamp)(ABS(x), POWER(FRACTION + 8)), 1, 0), F(bits)(x));
}

/* The angle cannot underflow. */
REDUX_INLINE int F(atan2_is_usual)(real y, real x)
{
    const real large = F(larger)(x, y), small = F(smaller)(x, y), limit = POWER(BIAS / 2 - 4);
    return F(is_below)(large, limit) & (!F(is_below)(small, 1 / limit) | (small == 0)) &
           !F(is_below)(large, 1 / limit);
}

REDUX_INLINE real F(atan2)(real y, real x, int any)
{
    const real large = F(larger)(x, y), limit = POWER(BIAS / 2 - 4);
    real a = ABS(y), b = ABS(x);
    if (any) {
        const real scale =
            IF(F(is_below)(large, 1 / limit), limit * 256, IF(F(is_below)(large, limit), 1, 0.0625f));
        a = IF(large == INFINITE, IF(a == INFINITE, 1, 0), a * scale);
        b = IF(large == INFINITE, IF(b == INFINITE, 1, 0), IF(large == 0, 1, b * scale));
    }
    return F(flip)(F(direction)(a, b, (signed_word)F(bits)(x) < 0), F(bits)(y));
}
