/* The maps of the complex type TYPE, whose parts are of type PART. */

RDX_INLINE P(term) T(map_ABS)(T(term) x)
{
    return (P(term))rdx_magnitude(x.re, x.im);
}

RDX_INLINE P(term) T(map_ABS_PARTS)(T(term) x)
{
    return P(abs)(x.re) + P(abs)(x.im);
}

RDX_INLINE P(term) T(map_SQUARE)(T(term) x)
{
    return x.re * x.re + x.im * x.im;
}

RDX_INLINE P(term) T(map_ABS_DIFF)(T(term) x, T(term) y)
{
    return T(map_ABS)((T(term)){x.re - y.re, x.im - y.im});
}

RDX_INLINE P(term) T(map_SQ_DIFF)(T(term) x, T(term) y)
{
    return T(map_SQUARE)((T(term)){x.re - y.re, x.im - y.im});
}

RDX_INLINE T(term) T(map_DOT)(T(term) x, T(term) y)
{
    return (T(term)){x.re * y.re + P(minus)(x.im) * y.im, x.re * y.im + x.im * y.re};
}

RDX_INLINE T(term) T(map_CONJ_DOT)(T(term) x, T(term) y)
{
    return (T(term)){x.re * y.re + x.im * y.im, x.re * y.im + P(minus)(x.im) * y.re};
}

RDX_INLINE uint64_t T(map_NONZERO)(T(term) x)
{
    return (x.re != 0) | (x.im != 0);
}

#undef TYPE
#undef PART
