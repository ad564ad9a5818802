/* Sums of many short rows of TYPE, for bank_kernels.c. A call for each row would cost more than its terms. */

typedef T(term) T(vector) __attribute__((vector_size(VECTOR_SIZE)));
enum { T(WIDTH) = VECTOR_SIZE / sizeof(T(term)), T(VECTORS) = RDX_LANES / T(WIDTH) };

/* With a constant length, the compiler vectorises this across the rows. */
RDX_INLINE void T(sum_tiny_rows)(T(term) *restrict sums, size_t count, const T(term) *restrict terms,
                                 size_t length)
{
    for (size_t i = 0; i < count; i++) {
        T(term) sum = terms[i * length];
        UNROLLED
        for (size_t j = 1; j < length; j++)
            sum += terms[i * length + j];
        sums[i] = sum;
    }
}

/* Left to right, each addition waits for the last, so several rows go side by side. */
RDX_INLINE void T(sum_in_order)(T(term) * sums, size_t rows, const T(term) * terms, size_t length)
{
    T(term) sum[8];
    UNROLLED
    for (size_t i = 0; i < rows; i++)
        sum[i] = terms[i * length];
    for (size_t j = 1; j < length; j++) {
        UNROLLED
        for (size_t i = 0; i < rows; i++)
            sum[i] += terms[i * length + j];
    }
    UNROLLED
    for (size_t i = 0; i < rows; i++)
        sums[i] = sum[i];
}

/* Goes through a narrower vector, so that the halves stay in registers. */
RDX_INLINE T(term) T(sum_by_halves)(T(vector) all)
{
    typedef T(term) narrow __attribute__((vector_size(16)));
    narrow part[VECTOR_SIZE / 16];
    memcpy(part, &all, sizeof all);
    UNROLLED
    for (size_t half = VECTOR_SIZE / 32; half > 0; half /= 2) {
        UNROLLED
        for (size_t p = 0; p < half; p++)
            part[p] += part[p + half];
    }
    T(term) lane[4] = {0};
    memcpy(lane, part, sizeof *part);
    return sizeof *lane == 8 ? lane[0] + lane[1] : (lane[0] + lane[2]) + (lane[1] + lane[3]);
}

/* The last, short row of lanes is read whole, and `absent` turns the lanes beyond it into the identity. */
RDX_INLINE T(term)
    T(sum_tile)(const T(term) * terms, size_t whole_rows, const T(term) * last, const bit_vector *absent)
{
    const bit_vector identity = (bit_vector)(-(T(vector)){0});
    T(vector) sum[T(VECTORS)], next;
    UNROLLED
    for (size_t v = 0; v < T(VECTORS); v++)
        memcpy(&sum[v], terms + v * T(WIDTH), sizeof next);
    for (size_t row = 1; row < whole_rows; row++) {
        UNROLLED
        for (size_t v = 0; v < T(VECTORS); v++) {
            memcpy(&next, terms + row * RDX_LANES + v * T(WIDTH), sizeof next);
            sum[v] += next;
        }
    }
    if (last) {
        UNROLLED
        for (size_t v = 0; v < T(VECTORS); v++) {
            memcpy(&next, last + v * T(WIDTH), sizeof next);
            sum[v] += (T(vector))(((bit_vector)next & ~absent[v]) | (identity & absent[v]));
        }
    }
    UNROLLED
    for (size_t half = T(VECTORS) / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t v = 0; v < half; v++)
            sum[v] += sum[v + half];
    }
    return T(sum_by_halves)(sum[0]);
}

static void T(sum_tiles)(T(term) * sums, size_t count, const T(term) * terms, size_t length)
{
    const size_t whole_rows = length / RDX_LANES, rest = length % RDX_LANES;
    bit_vector absent[T(VECTORS)];
    T(term) padded[RDX_LANES] = {0}; /* for the last row of all, which nothing may follow in memory */
    memset(absent, 0xff, sizeof absent);
    memset(absent, 0, rest * sizeof *terms);
    memcpy(padded, terms + count * length - rest, rest * sizeof *terms);
    for (size_t i = 0; i < count; i++, terms += length) {
        read_ahead(terms, length * sizeof *terms);
        sums[i] = T(sum_tile)(terms, whole_rows,
                              !rest           ? NULL
                              : i + 1 < count ? terms + length - rest
                                              : padded,
                              absent);
    }
}

static void T(row_sums)(void *all_sums, size_t count, const void *all_terms, size_t length)
{
    T(term) *sums = all_sums;
    const T(term) *terms = all_terms;
    if (length > RDX_LANES) {
        T(sum_tiles)(sums, count, terms, length);
    } else if (length == 2) {
        T(sum_tiny_rows)(sums, count, terms, 2);
    } else if (length == 3) {
        T(sum_tiny_rows)(sums, count, terms, 3);
    } else if (length == 4) {
        T(sum_tiny_rows)(sums, count, terms, 4);
    } else {
        for (; count >= 8; count -= 8, sums += 8, terms += 8 * length) {
            read_ahead(terms, 8 * length * sizeof *terms);
            T(sum_in_order)(sums, 8, terms, length);
        }
        for (; count > 0; count--, sums++, terms += length)
            T(sum_in_order)(sums, 1, terms, length);
    }
}

#undef TYPE
