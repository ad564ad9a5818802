/* The extremes of fused_kernels.c for the real type TYPE. A first pass finds only each block's best key, and
 * a position is then looked for in the winning block alone. A NaN shows as a key beyond the infinities. */

typedef struct {
    T(key) low, high;
} T(span);

RDX_INLINE T(key) T(key_of)(bool absolute, T(term) x)
{
    return absolute ? (T(key))(T(to_bits)(x) & (T(bits)) - 1 >> 1) : T(to_key)(x);
}

typedef T(key) T(keys) __attribute__((vector_size(VECTOR_SIZE)));
enum { T(KEYS) = VECTOR_SIZE / sizeof(T(key)) };

RDX_INLINE T(keys) T(load_keys)(bool absolute, const T(term) * x)
{
    const T(key) magnitude = (T(key))((T(bits)) - 1 >> 1);
    T(keys) bits;
    memcpy(&bits, x, sizeof bits);
    return absolute ? bits & magnitude : bits ^ (bits >> (8 * sizeof magnitude - 1) & magnitude);
}

RDX_INLINE T(keys) T(pick)(bool greater, T(keys) a, T(keys) b)
{
#ifdef __AVX512F__
    if (T(KEYS) == 8)
        return (T(keys))(greater ? _mm512_max_epi64((__m512i)a, (__m512i)b)
                                 : _mm512_min_epi64((__m512i)a, (__m512i)b));
    return (T(keys))(greater ? _mm512_max_epi32((__m512i)a, (__m512i)b)
                             : _mm512_min_epi32((__m512i)a, (__m512i)b));
#else
    const T(keys) first = greater ? a > b : b > a;
    return (a & first) | (b & ~first);
#endif
}

/* The best keys of the row of four vectors at x. */
RDX_INLINE T(keys) T(pick_in_row)(bool greater, bool absolute, const T(term) * x)
{
    return T(pick)(
        greater, T(pick)(greater, T(load_keys)(absolute, x), T(load_keys)(absolute, x + T(KEYS))),
        T(pick)(greater, T(load_keys)(absolute, x + 2 * T(KEYS)), T(load_keys)(absolute, x + 3 * T(KEYS))));
}

RDX_INLINE T(span) T(include)(bool absolute, T(span) span, T(key) low, T(key) high)
{
    return (T(span)){absolute ? 0 : RDX_MIN(span.low, low), RDX_MAX(span.high, high)};
}

/* Seeing an element twice does no harm, so all rows but the first and the last can be aligned. */
RDX_INLINE T(span) T(span_of)(bool absolute, const T(term) * x, size_t count)
{
    const size_t row = 4 * T(KEYS);
    T(span) span = {T(key_of)(absolute, x[0]), T(key_of)(absolute, x[0])};
    if (count < row) {
        for (size_t i = 0; i < count; i++)
            span = T(include)(absolute, span, T(key_of)(absolute, x[i]), T(key_of)(absolute, x[i]));
        return span;
    }
    const T(term) *last = x + count - row;
    T(keys) low = T(pick)(false, T(pick_in_row)(false, absolute, x), T(pick_in_row)(false, absolute, last));
    T(keys) high = T(pick)(true, T(pick_in_row)(true, absolute, x), T(pick_in_row)(true, absolute, last));
    for (x += row - (uintptr_t)x % VECTOR_SIZE / sizeof *x; x < last; x += row) {
        low = T(pick)(false, low, T(pick_in_row)(false, absolute, x));
        high = T(pick)(true, high, T(pick_in_row)(true, absolute, x));
    }
    T(key) lows[T(KEYS)], highs[T(KEYS)];
    memcpy(lows, &low, sizeof lows);
    memcpy(highs, &high, sizeof highs);
    for (size_t l = 0; l < T(KEYS); l++)
        span = T(include)(absolute, span, lows[l], highs[l]);
    return span;
}

/* The first of the blocks of `size` from `at` on that holds the key, or else the short block at the end. */
RDX_INLINE size_t T(find_block)(bool absolute, const T(term) * x, size_t at, size_t end, size_t size,
                                T(key) key)
{
    for (; at + size < end; at += size) {
        T(key) found = 0;
        for (size_t i = 0; i < size; i++)
            found |= -(T(key))(T(key_of)(absolute, x[at + i]) == key);
        if (found)
            break;
    }
    return at;
}

RDX_INLINE bool T(extreme)(enum rdx_fold_kind kind, bool absolute, const T(term) * x, size_t count,
                           struct rdx_state *state)
{
    const bool least = kind == RDX_FOLD_MIN || kind == RDX_FOLD_ARGMIN;
    /* In a short array, searching a whole tile would take longer than the first pass. */
    const size_t block = count <= 2 * RDX_TILE ? 8 * RDX_LANES : RDX_TILE;
    T(key) best = 0;
    size_t at = 0;
    for (size_t first = 0; first < count; first += block) {
        const T(span) span = T(span_of)(absolute, x + first, RDX_MIN(count - first, block));
        if (span.high > T(to_key)(INFINITY) || span.low < T(to_key)(-INFINITY))
            return false;
        if (first == 0 || (least ? span.low < best : span.high > best))
            best = least ? span.low : span.high, at = first;
    }
    memcpy(&state->word[0], &best, sizeof best);
    if (kind == RDX_FOLD_ARGMIN || kind == RDX_FOLD_ARGMAX) {
        count = RDX_MIN(count, at + block);
        at = T(find_block)(absolute, x, at, count, 8 * RDX_LANES, best);
        at = T(find_block)(absolute, x, at, count, RDX_LANES, best);
        state->word[1].u64 = T(find_block)(absolute, x, at, count, 1, best);
    }
    return count > 0;
}
