/* The fused kernels for elements of the narrow integer type TYPE, whose order is free. ELEMENT is its C type,
 * TOTAL holds the sum of RDX_FUSED_MOST of them, and WORK is the type of the folds of their extremes. */

static bool T(sum)(const void *x, const void *y, unsigned count, struct rdx_state *state)
{
    TOTAL total = 0;
    (void)y;
    for (size_t i = 0; i < count; i++)
        total += ((const ELEMENT *)x)[i];
    state->word[0].u64 = (uint64_t)total;
    return true;
}

/* Counters as narrow as the elements fill the same vectors. */
static bool T(count)(const void *x, const void *y, unsigned count, struct rdx_state *state)
{
    enum { WIDTH = VECTOR_SIZE / sizeof(ELEMENT), MOST_ROWS = 127 };
    typedef ELEMENT vector __attribute__((vector_size(VECTOR_SIZE), aligned(1), may_alias));
    const ELEMENT *at = x, *const end = at + count;
    uint32_t zeros = 0;
    (void)y;
    while (end - at >= WIDTH) {
        vector counters = {0};
        for (int row = 0; row < MOST_ROWS && end - at >= WIDTH; row++, at += WIDTH)
            counters -= (vector)(*(const vector *)at == 0);
        for (unsigned lane = 0; lane < WIDTH; lane++)
            zeros += (uint8_t)counters[lane];
    }
    for (; at < end; at++)
        zeros += *at == 0;
    state->word[0].u64 = count - zeros;
    return true;
}

RDX_INLINE bool T(count_reaches)(unsigned least, const void *x, unsigned count, struct rdx_state *state)
{
    T(count)(x, NULL, count, state);
    state->word[0].u64 = state->word[0].u64 >= least;
    return count > 0;
}

RDX_INLINE ELEMENT T(best)(const ELEMENT *x, size_t count, bool greatest)
{
    ELEMENT best = x[0];
    for (size_t i = 0; i < count; i++)
        best = (greatest ? x[i] > best : x[i] < best) ? x[i] : best;
    return best;
}

/* For a position, only the first stretch that has the extreme is searched. The fold makes the state. */
RDX_INLINE bool T(extreme)(enum rdx_fold_kind kind, const ELEMENT *x, size_t count, struct rdx_state *state)
{
    const bool greatest = kind == RDX_FOLD_MAX || kind == RDX_FOLD_ARGMAX,
               is_ranked = kind == RDX_FOLD_ARGMIN || kind == RDX_FOLD_ARGMAX;
    const size_t stretch = is_ranked ? 2048 / sizeof *x : count;
    size_t at = 0;
    if (count == 0)
        return false;
    ELEMENT best = x[0];
    for (size_t first = 0; first < count; first += stretch) {
        const ELEMENT own = T(best)(x + first, RDX_MIN(count - first, stretch), greatest);
        if (greatest ? own > best : own < best) {
            best = own;
            at = first;
        }
    }
    while (is_ranked && x[at] != best)
        at++;
    const uint32_t term = (uint32_t)best;
    RDX_ISA_NAME(rdx_fold_kernels).in_order[kind][RDX_PASTE(REDUX, WORK)][0](&term, 1, at, state);
    return true;
}

KERNEL(T(all), T(count_reaches)(count, x, count, state))
KERNEL(T(any), T(count_reaches)(1, x, count, state))
KERNEL(T(MIN), T(extreme)(RDX_FOLD_MIN, x, count, state))
KERNEL(T(MAX), T(extreme)(RDX_FOLD_MAX, x, count, state))
KERNEL(T(ARGMIN), T(extreme)(RDX_FOLD_ARGMIN, x, count, state))
KERNEL(T(ARGMAX), T(extreme)(RDX_FOLD_ARGMAX, x, count, state))

#undef TYPE
#undef ELEMENT
#undef TOTAL
#undef WORK
