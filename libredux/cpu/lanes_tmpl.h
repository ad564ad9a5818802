/* A row of one fold's states, stored word by word so that loops over the lanes vectorise. */

typedef struct {
    WORD0 w0[RDX_LANES];
    WORD1 w1[RDX_LANES];
    WORD2 w2[RDX_LANES];
    WORD3 w3[RDX_LANES];
} F(lanes);

RDX_INLINE F(state) F(get)(const F(lanes) * lanes, size_t l)
{
    F(state) s = {.w0 = lanes->w0[l]};
    if (WORDS > 1)
        s.w1 = lanes->w1[l];
    if (WORDS > 2)
        s.w2 = lanes->w2[l];
    if (WORDS > 3)
        s.w3 = lanes->w3[l];
    return s;
}

RDX_INLINE void F(put)(F(lanes) * lanes, size_t l, F(state) s)
{
    lanes->w0[l] = s.w0;
    if (WORDS > 1)
        lanes->w1[l] = s.w1;
    if (WORDS > 2)
        lanes->w2[l] = s.w2;
    if (WORDS > 3)
        lanes->w3[l] = s.w3;
}

/* F(step), unless the term is a NaN to be skipped. */
RDX_INLINE F(state) F(take)(F(state) s, T(term) t, uint64_t position, bool skip_nan)
{
    const F(state) next = F(step)(s, t, position);
    const bool skip = skip_nan && T(is_nan)(t);
    return (F(state)){skip ? s.w0 : next.w0, skip ? s.w1 : next.w1, skip ? s.w2 : next.w2,
                      skip ? s.w3 : next.w3};
}

/* Combines each of the first `half` lanes with the one `half` above it. */
RDX_INLINE void F(halve)(F(lanes) * lanes, size_t half)
{
    RDX_LANE_LOOP
    for (size_t l = 0; l < half; l++)
        F(put)(lanes, l, F(combine)(F(get)(lanes, l), F(get)(lanes, l + half)));
}

RDX_INLINE F(state) F(fold_lanes)(F(lanes) * lanes)
{
    F(halve)(lanes, 16);
    F(halve)(lanes, 8);
    F(halve)(lanes, 4);
    F(halve)(lanes, 2);
    return F(combine)(F(get)(lanes, 0), F(get)(lanes, 1));
}
