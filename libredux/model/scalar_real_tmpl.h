/* The helpers of scalar.h for the real type TYPE. */

RDX_INLINE T(bits) T(to_bits)(T(term) x)
{
    T(bits) bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

RDX_INLINE T(term) T(from_bits)(T(bits) bits)
{
    T(term) x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

RDX_INLINE T(term) T(abs)(T(term) x)
{
    return _Generic(x, float : fabsf, double : fabs)(x);
}

/* -x, in a form that the compiler does not recognise. Where one lane adds products and its neighbour
 * subtracts them, gcc fuses both into one instruction even under -ffp-contract=off, so complex products only
 * add. */
RDX_INLINE T(term) T(minus)(T(term) x)
{
    return T(from_bits)(T(to_bits)(x) ^ T(to_bits)(-(T(term))0));
}

/* Inverting the magnitude of negative numbers makes the bits sort as integers, with -0 below +0. */
RDX_INLINE T(bits) T(flip_negative)(T(bits) bits)
{
    return bits ^ (T(bits))((T(key))bits >> (8 * sizeof bits - 1)) >> 1;
}

RDX_INLINE T(key) T(to_key)(T(term) x)
{
    return (T(key))T(flip_negative)(T(to_bits)(x));
}

RDX_INLINE T(term) T(from_key)(T(key) key)
{
    const T(term) x = T(from_bits)(T(flip_negative)((T(bits))key));
    return x != x ? (T(term))NAN : x;
}

/* Moves x's exponent into *exponent, leaving a magnitude in [1, 2). Zero, infinity and NaN are unchanged. */
RDX_INLINE T(term) T(split)(T(term) x, int64_t *exponent)
{
    const T(bits) mask = 2 * T(BIAS) + 1;
    const bool subnormal = (T(to_bits)(x) >> T(FRACTION) & mask) == 0;
    const T(bits) bits = T(to_bits)(x * (subnormal ? (T(term))0x1p64 : 1));
    const T(bits) field = bits >> T(FRACTION) & mask;
    const bool ordinary = (field != 0) & (field != mask);
    *exponent += ordinary ? (T(key))field - T(BIAS) - (subnormal ? 64 : 0) : 0;
    return ordinary ? T(from_bits)((bits & ~(mask << T(FRACTION))) | (T(bits))T(BIAS) << T(FRACTION)) : x;
}

/* x * 2^exponent, in two halves because the power itself may not be representable. */
RDX_INLINE T(term) T(scale)(T(term) x, int64_t exponent)
{
    const int64_t limit = 2 * (T(BIAS) - 1);
    const T(key) whole = (T(key))(exponent < -limit ? -limit : exponent > limit ? limit : exponent);
    const T(key) half = whole >> 1;
    x *= T(from_bits)((T(bits))(half + T(BIAS)) << T(FRACTION));
    return x * T(from_bits)((T(bits))(whole - half + T(BIAS)) << T(FRACTION));
}

#undef TYPE
