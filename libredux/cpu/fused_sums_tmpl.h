/* The sums of fused_kernels.c whose totals have the real type TYPE. The 32 lanes stay in vector registers.
 * Offsets and counts here are in parts, of which a complex number has two. */

typedef T(term) T(vector) __attribute__((vector_size(VECTOR_SIZE)));
typedef T(bits) T(bit_vector) __attribute__((vector_size(VECTOR_SIZE)));
enum { T(WIDTH) = VECTOR_SIZE / sizeof(T(term)), T(MAX_VECTORS) = 2 * RDX_LANES / T(WIDTH) };
typedef float T(narrow_vector) __attribute__((vector_size(T(WIDTH) * sizeof(float))));

RDX_INLINE size_t T(part_size)(struct form form)
{
    return form.widen ? sizeof(float) : sizeof(T(term));
}

RDX_INLINE T(vector) T(load)(struct form form, const char *array, ptrdiff_t at)
{
    T(vector) v;
    T(narrow_vector) narrow;
    memcpy(form.widen ? (void *)&narrow : &v, array + at * (ptrdiff_t)T(part_size)(form),
           T(WIDTH) * T(part_size)(form));
#ifdef __AVX512F__ /* gcc would convert by halves */
    return form.widen ? (T(vector))_mm512_cvtps_pd(_mm256_loadu_ps((const float *)&narrow)) : v;
#else
    return form.widen ? __builtin_convertvector(narrow, T(vector)) : v;
#endif
}

RDX_INLINE T(vector) T(complex_product)(bool conjugate, T(vector) x, T(vector) y)
{
    const T(bit_vector) re = {T(PAIRS)(ONLY_RE)}, signs = (conjugate ? 1 - re : re)
                                                          << (8 * sizeof(T(bits)) - 1);
    return SHUFFLE(x, BOTH_RE) * y +
           (T(vector))((T(bit_vector))SHUFFLE(x, BOTH_IM) ^ signs) * SHUFFLE(y, SWAPPED);
}

RDX_INLINE T(vector) T(map)(struct form form, T(vector) x, T(vector) y)
{
    const redux_map map = form.map;
    if (map == REDUX_MAP_ABS_DIFF || map == REDUX_MAP_SQ_DIFF)
        x -= y;
    if (map == REDUX_MAP_ABS || map == REDUX_MAP_ABS_DIFF)
        return (T(vector))((T(bit_vector))x & (T(bits)) - 1 >> 1);
    if (map == REDUX_MAP_SQUARE || map == REDUX_MAP_SQ_DIFF)
        return x * x;
    if (map == REDUX_MAP_NONE)
        return x;
    return form.parts == 2 ? T(complex_product)(map == REDUX_MAP_CONJ_DOT, x, y) : x * y;
}

RDX_INLINE T(vector) T(terms)(struct form form, const char *x, const char *y, ptrdiff_t at)
{
    return T(map)(form, T(load)(form, x, at), T(load)(form, form.map >= REDUX_MAP_ABS_DIFF ? y : x, at));
}

#ifdef __AVX512F__
RDX_INLINE T(vector) T(load_some)(struct form form, const char *array, ptrdiff_t at, uint64_t mask)
{
    const void *from = array + at * (ptrdiff_t)T(part_size)(form);
    if (form.widen)
        return (T(vector))_mm512_cvtps_pd(_mm256_maskz_loadu_ps((__mmask8)mask, from));
    return T(WIDTH) == 8 ? (T(vector))_mm512_maskz_loadu_pd((__mmask8)mask, from)
                         : (T(vector))_mm512_maskz_loadu_ps((__mmask16)mask, from);
}

/* Adds the parts from `first` to before `end` of the row that starts at `at`, and touches no others. */
RDX_INLINE void T(add_some)(struct form form, const char *x, const char *y, ptrdiff_t at, size_t first,
                            size_t end, size_t vectors, T(vector) * sum)
{
    uint64_t mask = _bzhi_u64(UINT64_MAX << first, (unsigned)end);
    UNROLLED
    for (size_t v = 0; v < vectors; v++, at += T(WIDTH), mask >>= T(WIDTH)) {
        const T(vector) terms = T(map)(form, T(load_some)(form, x, at, mask),
                                       T(load_some)(form, form.map >= REDUX_MAP_ABS_DIFF ? y : x, at, mask));
        sum[v] = T(WIDTH) == 8 ? (T(vector))_mm512_mask_add_pd((__m512d)sum[v], (__mmask8)mask,
                                                               (__m512d)sum[v], (__m512d)terms)
                               : (T(vector))_mm512_mask_add_ps((__m512)sum[v], (__mmask16)mask,
                                                               (__m512)sum[v], (__m512)terms);
    }
}

/* A load that straddles two cache lines costs two, so rows start this many parts before the data does. That
 * rotates the lanes, which changes nothing: folding by halves still pairs the same ones. */
RDX_INLINE size_t T(lead)(struct form form, const char *x)
{
    return (uintptr_t)x / T(part_size)(form) % T(WIDTH) & ~(form.parts - 1);
}
#else
RDX_INLINE void T(add_some)(struct form form, const char *x, const char *y, ptrdiff_t at, size_t first,
                            size_t end, size_t vectors, T(vector) * sum)
{
    const size_t size = T(part_size)(form);
    T(vector) x_row[T(MAX_VECTORS)], y_row[T(MAX_VECTORS)];
    T(term) row[2 * RDX_LANES];
    (void)first;
    memcpy(memset(x_row, 0, vectors * VECTOR_SIZE), x + (size_t)at * size, end * size);
    if (form.map >= REDUX_MAP_ABS_DIFF)
        memcpy(memset(y_row, 0, vectors * VECTOR_SIZE), y + (size_t)at * size, end * size);
    for (size_t l = 0; l < vectors * T(WIDTH); l += T(WIDTH)) {
        const T(vector) terms = T(terms)(form, (const char *)x_row, (const char *)y_row, (ptrdiff_t)l);
        memcpy(row + l, &terms, sizeof terms);
    }
    for (unsigned l = 0; l < vectors * T(WIDTH); l++)
        row[l] = l < (unsigned)end ? row[l] : -(T(term))0;
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        sum[v] += T(load)((struct form){0}, (const char *)row, (ptrdiff_t)v * T(WIDTH));
}

RDX_INLINE size_t T(lead)(struct form form, const char *x)
{
    (void)form, (void)x;
    return 0;
}
#endif

RDX_INLINE void T(clear)(size_t vectors, T(vector) * sum)
{
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        sum[v] = -(T(vector)){0};
}

RDX_INLINE void T(add_row)(struct form form, const char *x, const char *y, ptrdiff_t at, size_t from,
                           size_t vectors, T(vector) * sum)
{
    UNROLLED
    for (size_t v = from; v < vectors; v++)
        sum[v] += T(terms)(form, x, y, at + (ptrdiff_t)v * T(WIDTH));
}

RDX_INLINE void T(fold_lanes)(size_t parts, size_t vectors, T(vector) * sum, T(term) * total)
{
    UNROLLED
    for (size_t half = vectors / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t v = 0; v < half; v++)
            sum[v] += sum[v + half];
    }
    typedef T(term) quarter __attribute__((vector_size(16)));
    quarter piece[VECTOR_SIZE / 16];
    const T(vector) folded = sum[0];
    memcpy(piece, &folded, sizeof piece);
    UNROLLED
    for (size_t half = VECTOR_SIZE / 32; half > 0; half /= 2) {
        UNROLLED
        for (size_t p = 0; p < half; p++)
            piece[p] += piece[p + half];
    }
    T(term) lane[16 / sizeof(T(term))];
    memcpy(lane, piece, sizeof lane);
    for (size_t l = 2; l < RDX_COUNT(lane); l++)
        lane[l - 2] += lane[l];
    total[0] = parts == 2 ? lane[0] : lane[0] + lane[1];
    if (parts == 2)
        total[1] = lane[1];
}

/* The totals of `together` whole tiles from `at` on. Working on two hides the latency of an addition. */
RDX_INLINE void T(whole_tiles)(struct form form, const char *x, const char *y, ptrdiff_t at, size_t together,
                               T(term) * totals)
{
    const size_t row = RDX_LANES * form.parts, vectors = row / T(WIDTH), lead = T(lead)(form, x);
    const ptrdiff_t tile = RDX_TILE * (ptrdiff_t)form.parts, masked = VECTOR_SIZE == 64;
    T(vector) sum[2][T(MAX_VECTORS)];
    at -= (ptrdiff_t)lead;
    UNROLLED
    for (size_t t = 0; t < together; t++) {
        T(clear)(vectors, sum[t]);
        if (masked)
            T(add_some)(form, x, y, at + (ptrdiff_t)t * tile, lead, T(WIDTH), 1, sum[t]);
        T(add_row)(form, x, y, at + (ptrdiff_t)t * tile, (size_t)masked, vectors, sum[t]);
    }
    for (ptrdiff_t i = at + (ptrdiff_t)row; i < at + tile; i += (ptrdiff_t)row) {
        UNROLLED
        for (size_t t = 0; t < together; t++)
            T(add_row)(form, x, y, i + (ptrdiff_t)t * tile, 0, vectors, sum[t]);
    }
    UNROLLED
    for (size_t t = 0; t < together; t++) {
        if (lead)
            T(add_some)(form, x, y, at + (ptrdiff_t)(t + 1) * tile, 0, lead, 1, sum[t]);
        T(fold_lanes)(form.parts, vectors, sum[t], totals + t * form.parts);
    }
}

RDX_INLINE void T(short_tile)(struct form form, const char *x, const char *y, ptrdiff_t at, size_t count,
                              T(term) * total)
{
    const size_t row = RDX_LANES * form.parts, vectors = row / T(WIDTH);
    T(vector) sum[T(MAX_VECTORS)];
    T(clear)(vectors, sum);
    for (; count >= row; count -= row, at += (ptrdiff_t)row)
        T(add_row)(form, x, y, at, 0, vectors, sum);
    if (count > 0)
        T(add_some)(form, x, y, at, 0, count, vectors, sum);
    T(fold_lanes)(form.parts, vectors, sum, total);
}

RDX_INLINE bool T(put_total)(size_t parts, const T(term) * total, struct rdx_state *state)
{
    for (size_t p = 0; p < parts; p++)
        memcpy(&state->word[p], &total[p], sizeof *total);
    return true;
}

RDX_INLINE bool T(sum)(struct form form, const char *x, const char *y, size_t count, struct rdx_state *state)
{
    const size_t parts = form.parts, whole = count / RDX_TILE,
                 tiles = whole + (count % RDX_TILE != 0 || !whole);
    const ptrdiff_t tile = RDX_TILE * (ptrdiff_t)parts;
    T(term) totals[2 * RDX_FUSED_MOST / RDX_TILE];
    size_t t = 0;
    /* Beyond the L1 cache, the prefetchers do better with fewer streams. */
    const bool in_pairs =
        RDX_LANES * parts / T(WIDTH) < 4 && whole <= (form.map >= REDUX_MAP_ABS_DIFF ? 4 : 8);
    for (; in_pairs && t + 2 <= whole; t += 2)
        T(whole_tiles)(form, x, y, (ptrdiff_t)t * tile, 2, totals + t * parts);
    for (; t < whole; t++)
        T(whole_tiles)(form, x, y, (ptrdiff_t)t * tile, 1, totals + t * parts);
    if (t < tiles)
        T(short_tile)(form, x, y, (ptrdiff_t)t * tile, count % RDX_TILE * parts, totals + t * parts);
    for (size_t gap = 1; gap < tiles; gap *= 2)
        for (size_t left = 0; left + gap < tiles; left += 2 * gap)
            for (size_t p = 0; p < parts; p++)
                totals[left * parts + p] += totals[(left + gap) * parts + p];
    return T(put_total)(parts, totals, state);
}

RDX_INLINE T(term) T(part)(struct form form, const void *array, size_t at)
{
    return form.widen ? ((const float *)array)[at] : ((const T(term) *)array)[at];
}

RDX_INLINE T(term) T(real_term)(redux_map map, T(term) x, T(term) y)
{
    switch (map) {
    case REDUX_MAP_ABS: return T(map_ABS)(x);
    case REDUX_MAP_SQUARE: return T(map_SQUARE)(x);
    case REDUX_MAP_ABS_DIFF: return T(map_ABS_DIFF)(x, y);
    case REDUX_MAP_SQ_DIFF: return T(map_SQ_DIFF)(x, y);
    case REDUX_MAP_DOT: return T(map_DOT)(x, y);
    default: return x;
    }
}

RDX_INLINE bool T(in_order)(struct form form, const void *x, const void *y, size_t count,
                            struct rdx_state *state)
{
    T(term) total[2] = {-(T(term))0, -(T(term))0};
    y = form.map >= REDUX_MAP_ABS_DIFF ? y : x;
    for (size_t i = 0; i < count && form.parts == 1; i++)
        total[0] += T(real_term)(form.map, T(part)(form, x, i), T(part)(form, y, i));
    for (size_t i = 0; i < count && form.parts == 2; i++) {
        const C(term) a = ((const C(term) *)x)[i], b = ((const C(term) *)y)[i];
        const C(term) term = form.map == REDUX_MAP_DOT        ? C(map_DOT)(a, b)
                             : form.map == REDUX_MAP_CONJ_DOT ? C(map_CONJ_DOT)(a, b)
                                                              : a;
        total[0] += term.re;
        total[1] += term.im;
    }
    return T(put_total)(form.parts, total, state);
}
