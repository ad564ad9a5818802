/* The kernels of fused_kernels.c for the real type TYPE. The 32 lanes stay in vector registers. */

typedef T(term) T(vector) __attribute__((vector_size(VECTOR_SIZE)));
typedef T(bits) T(bit_vector) __attribute__((vector_size(VECTOR_SIZE)));
enum { T(WIDTH) = VECTOR_SIZE / sizeof(T(term)), T(VECTORS) = RDX_LANES / T(WIDTH) };

RDX_INLINE T(vector) T(load)(const T(term) * from)
{
    T(vector) v;
    memcpy(&v, from, sizeof v);
    return v;
}

RDX_INLINE T(vector) T(terms)(redux_map map, const T(term) * x, const T(term) * y)
{
    T(vector) v = T(load)(x);
    if (map == REDUX_MAP_ABS_DIFF || map == REDUX_MAP_SQ_DIFF)
        v -= T(load)(y);
    if (map == REDUX_MAP_ABS || map == REDUX_MAP_ABS_DIFF)
        return (T(vector))((T(bit_vector))v & (T(bits)) - 1 >> 1);
    if (map == REDUX_MAP_SQUARE || map == REDUX_MAP_SQ_DIFF)
        return v * v;
    return map == REDUX_MAP_DOT ? v * T(load)(y) : v;
}

/* The last, short row: lanes beyond `count` get the identity. */
RDX_INLINE void T(add_short_row)(redux_map map, const T(term) * x, const T(term) * y, size_t count,
                                 T(vector) * sum)
{
    T(term) x_row[RDX_LANES] = {0}, y_row[RDX_LANES] = {0}, row[RDX_LANES];
    memcpy(x_row, x, count * sizeof *x);
    if (map >= REDUX_MAP_ABS_DIFF)
        memcpy(y_row, y, count * sizeof *y);
    for (size_t l = 0; l < RDX_LANES; l += T(WIDTH)) {
        const T(vector) terms = T(terms)(map, x_row + l, y_row + l);
        memcpy(row + l, &terms, sizeof terms);
    }
    for (unsigned l = 0; l < RDX_LANES; l++)
        row[l] = l < (unsigned)count ? row[l] : -(T(term))0;
    _Pragma("GCC unroll 16") for (size_t v = 0; v < T(VECTORS); v++) sum[v] += T(load)(row + v * T(WIDTH));
}

RDX_INLINE T(term) T(fold_lanes)(T(vector) * sum)
{
    _Pragma("GCC unroll 4") for (size_t half = T(VECTORS) / 2; half > 0; half /= 2)
        _Pragma("GCC unroll 8") for (size_t v = 0; v < half; v++) sum[v] += sum[v + half];
    T(term) lane[T(WIDTH)];
    memcpy(lane, sum, sizeof lane);
    _Pragma("GCC unroll 4") for (size_t half = T(WIDTH) / 2; half > 0;
                                 half /= 2) for (size_t l = 0; l < half; l++) lane[l] += lane[l + half];
    return lane[0];
}

RDX_INLINE void T(sum)(redux_map map, const T(term) * x, const T(term) * y, size_t count,
                       struct rdx_state *state)
{
    T(vector) sum[T(VECTORS)];
    _Pragma("GCC unroll 16") for (size_t v = 0; v < T(VECTORS); v++) sum[v] = -(T(vector)){0};
    size_t i = 0;
    for (; i + RDX_LANES <= count; i += RDX_LANES) {
        _Pragma("GCC unroll 16") for (size_t v = 0; v < T(VECTORS); v++) sum[v] +=
            T(terms)(map, x + i + v * T(WIDTH), y + i + v * T(WIDTH));
    }
    if (i < count)
        T(add_short_row)(map, x + i, y + i, count - i, sum);
    const T(term) total = T(fold_lanes)(sum);
    memcpy(&state->word[0], &total, sizeof total);
}

#define ENTRY(map, second)                                                                                   \
    static void T(sum_##map)(const void *x, const void *y, unsigned count, struct rdx_state *state)          \
    {                                                                                                        \
        (void)y;                                                                                             \
        T(sum)(REDUX_MAP_##map, x, second, count, state);                                                    \
    }
ENTRY(NONE, x)
ENTRY(ABS, x)
ENTRY(SQUARE, x)
ENTRY(ABS_DIFF, y)
ENTRY(SQ_DIFF, y)
ENTRY(DOT, y)
#undef ENTRY
#undef TYPE
