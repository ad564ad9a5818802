/* The maps of the 64-bit integer type TYPE. Products wrap. */

RDX_INLINE uint64_t T(map_ABS_DIFF)(T(term) x, T(term) y)
{
    return x > y ? (uint64_t)x - (uint64_t)y : (uint64_t)y - (uint64_t)x;
}

RDX_INLINE uint64_t T(map_ABS)(T(term) x)
{
    return T(map_ABS_DIFF)(x, 0);
}

RDX_INLINE uint64_t T(map_DOT)(T(term) x, T(term) y)
{
    return (uint64_t)x * (uint64_t)y;
}

RDX_INLINE uint64_t T(map_SQUARE)(T(term) x)
{
    return T(map_DOT)(x, x);
}

RDX_INLINE uint64_t T(map_SQ_DIFF)(T(term) x, T(term) y)
{
    const uint64_t difference = (uint64_t)x - (uint64_t)y;
    return difference * difference;
}

RDX_INLINE uint64_t T(map_NONZERO)(T(term) x)
{
    return x != 0;
}

#undef TYPE
