/* The maps of the real type TYPE. */

RDX_INLINE T(term) T(map_ABS)(T(term) x)
{
    return T(abs)(x);
}

RDX_INLINE T(term) T(map_SQUARE)(T(term) x)
{
    return x * x;
}

RDX_INLINE T(term) T(map_ABS_DIFF)(T(term) x, T(term) y)
{
    return T(abs)(x - y);
}

RDX_INLINE T(term) T(map_SQ_DIFF)(T(term) x, T(term) y)
{
    return (x - y) * (x - y);
}

RDX_INLINE T(term) T(map_DOT)(T(term) x, T(term) y)
{
    return x * y;
}

RDX_INLINE uint64_t T(map_NONZERO)(T(term) x)
{
    return x != 0;
}

#undef TYPE
