/* One fold's entries in scatter.c. A slot is shorter than a struct rdx_state, but has every word in use. */

RDX_INLINE F(state) F(load)(const union rdx_word *slot)
{
    return F(unpack)((const struct rdx_state *)slot);
}

RDX_INLINE void F(take)(union rdx_word *slot, struct rdx_batch batch, size_t i)
{
    const uint64_t position = batch.position + (batch.offsets ? batch.offsets[i] : i);
    F(pack)((struct rdx_state *)slot, F(step)(F(load)(slot), ((const T(term) *)batch.terms)[i], position));
}

static bool F(scatter)(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *batch)
{
    return take_each(bins, table, *batch, F(take), WORDS, WORDS == 1 ? sizeof(T(term)) : NOT_UNROLLED);
}

static bool F(scatter_counting)(struct rdx_bins *bins, union rdx_word *table, const struct rdx_batch *given)
{
    const struct rdx_batch batch = *given;
    const uint32_t limit = bins->keyed->limit;
    const bool skip_nan = bins->skip_nan;
    for (size_t i = 0; i < batch.count; i++) {
        if (batch.unchecked && batch.index[i] >= limit)
            return false;
        union rdx_word *slot = table + (size_t)batch.index[i] * (WORDS + 1);
        if (__builtin_expect(!skip_nan, true) || !T(is_nan)(((const T(term) *)batch.terms)[i]))
            F(take)(slot, batch, i);
        slot[WORDS].u64++;
    }
    return true;
}

static void F(merge)(union rdx_word *to, const union rdx_word *from, size_t count, bool counted)
{
    for (; count > 0; count--, to += WORDS + counted, from += WORDS + counted) {
        F(pack)((struct rdx_state *)to, F(combine)(F(load)(to), F(load)(from)));
        if (counted)
            to[WORDS].u64 += from[WORDS].u64;
    }
}
