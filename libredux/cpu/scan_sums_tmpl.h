/* The prefix sums of a row of the real type TYPE, in vectors of WIDTH lanes. */

typedef T(term) T(vector) __attribute__((vector_size(VECTOR_SIZE)));
typedef T(key) T(lane_numbers) __attribute__((vector_size(VECTOR_SIZE)));

/* Returns the last. */
RDX_INLINE T(term) T(sum_row)(T(term) carry, const void *terms, void *prefixes)
{
    enum { VECTORS = RDX_LANES / WIDTH };
    const T(vector) nothing = -(T(vector)){0};
    T(vector) v[VECTORS];
    UNROLLED
    for (size_t k = 0; k < VECTORS; k++) {
        memcpy(&v[k], (const char *)terms + k * VECTOR_SIZE, VECTOR_SIZE);
        v[k] += SHUFFLE(v[k], nothing, EACH_LANE(WIDTH, 1));
#if WIDTH > 2
        v[k] += SHUFFLE(v[k], nothing, EACH_LANE(WIDTH, 2));
#endif
#if WIDTH > 4
        v[k] += SHUFFLE(v[k], nothing, EACH_LANE(WIDTH, 4));
#endif
#if WIDTH > 8
        v[k] += SHUFFLE(v[k], nothing, EACH_LANE(WIDTH, 8));
#endif
    }
    UNROLLED
    for (size_t level = 0; level < (size_t)__builtin_ctz(VECTORS); level++) {
        UNROLLED
        for (size_t k = 0; k < VECTORS; k++)
            if (k >> level & 1)
                v[k] += v[(k >> level << level) - 1][WIDTH - 1];
    }
    UNROLLED
    for (size_t k = 0; k < VECTORS; k++) {
        const T(vector) sums = carry + v[k];
        memcpy((char *)prefixes + k * VECTOR_SIZE, &sums, VECTOR_SIZE);
    }
    return carry + v[VECTORS - 1][WIDTH - 1];
}

#undef TYPE
#undef WIDTH
