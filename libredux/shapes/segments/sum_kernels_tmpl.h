/* The kernel of sum_kernels.c for terms of TYPE. */

typedef T(term) T(vector) __attribute__((vector_size(VECTOR_SIZE)));
typedef T(bits) T(mask) __attribute__((vector_size(VECTOR_SIZE)));
enum { T(WIDTH) = VECTOR_SIZE / sizeof(T(term)), T(VECTORS) = RDX_LANES / T(WIDTH) };

RDX_INLINE T(vector) T(choose)(T(mask) mask, T(vector) yes, T(vector) no)
{
    return (T(vector))(((T(mask))yes & mask) | ((T(mask))no & ~mask));
}

/* Adds the terms whose positions are below the length. */
RDX_INLINE T(vector) T(add_some)(T(vector) sum, const T(term) * terms, T(vector) positions, T(term) length)
{
    T(vector) next;
    memcpy(&next, terms, sizeof next);
#ifdef __AVX512F__ /* gcc would turn the mask into a vector */
    if (T(WIDTH) == 8)
        return (T(vector))_mm512_mask_add_pd(
            (__m512d)sum, _mm512_cmp_pd_mask((__m512d)positions, _mm512_set1_pd(length), _CMP_LT_OQ),
            (__m512d)sum, (__m512d)next);
    return (T(vector))_mm512_mask_add_ps(
        (__m512)sum, _mm512_cmp_ps_mask((__m512)positions, _mm512_set1_ps((float)length), _CMP_LT_OQ),
        (__m512)sum, (__m512)next);
#else
    return sum + T(choose)((T(mask))(positions < length), next, -(T(vector)){0});
#endif
}

RDX_INLINE void T(transpose)(T(vector) * v)
{
    UNROLLED
    for (size_t step = 1; step < T(WIDTH); step *= 2) {
        T(vector) zipped[T(WIDTH)];
        UNROLLED
        for (size_t i = 0; i < T(WIDTH) / 2; i++) {
            zipped[2 * i] = ZIP(v[i], v[i + T(WIDTH) / 2], 0);
            zipped[2 * i + 1] = ZIP(v[i], v[i + T(WIDTH) / 2], T(WIDTH) / 2);
        }
        UNROLLED
        for (size_t i = 0; i < T(WIDTH); i++)
            v[i] = zipped[i];
    }
}

/* Leaves the totals of a vector's width of lanes from `lane` on, over the first `reach` terms of each
 * segment. */
RDX_INLINE void T(sum_lanes)(const T(term) * terms, const uint32_t *begins, const T(term) * lengths,
                             size_t lane, size_t reach, T(vector) * totals)
{
    static const T(term) counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const T(vector) identity = -(T(vector)){0};
    T(vector) sum[T(WIDTH)], positions;
    memcpy(&positions, counting, sizeof positions);
    positions += (T(term))(int)lane;
    UNROLLED
    for (size_t s = 0; s < T(WIDTH); s++)
        sum[s] = identity;
    for (; lane < reach; lane += RDX_LANES, positions += (T(term))RDX_LANES) {
        UNROLLED
        for (size_t s = 0; s < T(WIDTH); s++)
            sum[s] = T(add_some)(sum[s], terms + lane + begins[s], positions, lengths[s]);
        __asm__("" ::: "memory"); /* or the operands of every row would be hoisted, and spilled */
    }
    T(transpose)(sum);
    UNROLLED
    for (size_t l = 0; l < T(WIDTH); l++)
        totals[l] = sum[l];
}

/* Not inline, since it is quicker to take single numbers from the arrays than from vector registers. */
__attribute__((noinline)) static void T(sum_group)(const T(term) * terms, const uint32_t *begins,
                                                   const T(term) * lengths, size_t reach, T(term) * sums)
{
    T(vector) lanes[RDX_LANES], in_order = -(T(vector)){0}, length;
    for (size_t lane = 0; lane < RDX_MIN(reach, RDX_LANES); lane += T(WIDTH)) {
        T(sum_lanes)(terms, begins, lengths, lane, reach, lanes + lane);
        UNROLLED
        for (size_t l = 0; l < T(WIDTH); l++)
            in_order += lanes[lane + l];
    }
    if (reach > RDX_LANES) {
        UNROLLED
        for (size_t half = RDX_LANES / 2; half > 0; half /= 2) {
            UNROLLED
            for (size_t l = 0; l < half; l++)
                lanes[l] += lanes[l + half];
        }
        memcpy(&length, lengths, sizeof length);
        in_order = T(choose)((T(mask))(length <= (T(term))RDX_LANES), in_order, lanes[0]);
    }
    memcpy(sums, &in_order, sizeof in_order);
}

static unsigned T(sums)(const struct rdx_segment_span *span, struct rdx_state *restrict states)
{
    enum { LONGEST = MOST_ROWS * RDX_LANES };
    rdx_fused_fn *const sum_alone =
        RDX_ISA_NAME(rdx_fused_kernels).of[RDX_FOLD_SUM][REDUX_MAP_NONE][T(REDUX)][0]->run;
    const T(term) *terms = span->terms;
    const uint64_t origin = span->bounds[0];
    unsigned done = 0;
    for (; done + T(WIDTH) <= span->count &&
           span->bounds[done + T(WIDTH)] - origin + LONGEST <= span->term_count;
         done += T(WIDTH)) {
        const uint64_t *bounds = span->bounds + done;
        uint32_t begins[T(WIDTH)], longest = 0, reach = 0;
        T(term) lengths[T(WIDTH)];
        for (size_t s = 0; s < T(WIDTH); s++) {
            const uint32_t length = (uint32_t)(bounds[s + 1] - bounds[s]);
            begins[s] = (uint32_t)(bounds[s] - origin);
            lengths[s] = (T(term))(int32_t)length;
            longest = RDX_MAX(longest, length);
            const uint32_t shared = length & -(uint32_t)(length <= LONGEST);
            reach = RDX_MAX(reach, shared);
        }
        if (longest > RDX_TILE)
            break;
        const size_t end = RDX_MIN(bounds[T(WIDTH)] - origin + READ_AHEAD / sizeof *terms, span->term_count);
        for (size_t at = begins[0] + READ_AHEAD / sizeof *terms; at < end; at += LINE / sizeof *terms)
            __builtin_prefetch(terms + at);
        T(term) sum[T(WIDTH)];
        T(sum_group)(terms, begins, lengths, reach, sum);
        UNROLLED
        for (size_t s = 0; s < T(WIDTH); s++)
            memcpy(states[done + s].word, &sum[s], sizeof *sum);
        for (size_t s = 0; longest > LONGEST && s < T(WIDTH); s++)
            if (lengths[s] > LONGEST)
                sum_alone(terms + begins[s], NULL, (unsigned)lengths[s], &states[done + s]);
    }
    return done;
}

#undef TYPE
