/* One fold's scanner, in scan_kernels.c. */
#define SIZE (WORDS == 1 ? sizeof(WORD0) : WORDS * sizeof(union rdx_word))
#define ROUNDS _Generic((WORD0)0, float : true, double : true, default : false)

RDX_INLINE F(state) F(read)(const void *states, size_t index)
{
    F(state) s = {0};
    if (WORDS > 1)
        return F(unpack)((const void *)((const char *)states + index * SIZE));
    s.w0 = ((const WORD0 *)states)[index];
    return s;
}

RDX_INLINE void F(write)(void *states, size_t index, F(state) s)
{
    if (WORDS == 1)
        ((WORD0 *)states)[index] = s.w0;
    else
        F(pack)((void *)((char *)states + index * SIZE), s);
}

static void F(lift)(const void *terms, unsigned count, bool skip_nan, void *restrict states)
{
    for (size_t i = 0; i < count; i++) {
        const T(term) term = ((const T(term) *)terms)[i];
        F(write)(states, i, (skip_nan & T(is_nan)(term)) ? F(identity)() : F(step)(F(identity)(), term, 0));
    }
}

static void F(prepend)(const void *carry, unsigned count, void *prefixes)
{
    const F(state) before = F(read)(carry, 0);
    for (size_t i = 0; i < count; i++)
        F(write)(prefixes, i, F(combine)(before, F(read)(prefixes, i)));
}

/* Each block of 2, 4, 8, 16 and 32 states gives the total of its first half to each prefix in its second. */
static void F(scan_row)(void *row, unsigned count, uint32_t heads)
{
    for (unsigned half = 1; half < count; half *= 2)
        for (unsigned middle = half; middle < count; middle += 2 * half) {
            const F(state) before = F(read)(row, middle - 1);
            for (unsigned i = middle; i < RDX_MIN(middle + half, count) && !(heads >> i & 1); i++)
                F(write)(row, i, F(combine)(before, F(read)(row, i)));
        }
}

RDX_INLINE void F(scan_from)(F(state) s, const void *states, unsigned count, const uint32_t *heads,
                             void *prefixes)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        s = heads && heads[i / RDX_LANES] >> i % RDX_LANES & 1 ? F(identity)() : s;
        s = F(combine)(s, F(read)(states, i));
        F(write)(prefixes, i, s);
    }
}

static void F(in_order)(const void *carry, unsigned count, const uint32_t *heads, void *states)
{
    if (ROUNDS)
        F(scan_from)(F(read)(carry, 0), states, count, heads, states);
}

/* A state whose words are wider than its terms has range to spare, so none of them is tested. */
static bool F(has_large)(const void *states, unsigned count)
{
    const size_t words = ROUNDS ? sizeof(T(term)) / sizeof(WORD0) : 0;
    unsigned found = 0;
    for (size_t at = 0; at != words; at++)
        for (size_t i = 0; i < count; i++)
            found |= is_large((const char *)states + i * SIZE + at * sizeof(union rdx_word), sizeof(WORD0));
    return found;
}

/* Where nothing rounds, every order gives the same bits. */
static void F(scan_tile)(const void *states, unsigned count, const uint32_t *heads, void *prefixes)
{
    const bool is_sum = WORDS == 1 && IS_SUM(KIND);
    if (!ROUNDS || (WORDS == 1 && IS_PICK(KIND))) {
        heads ? F(scan_from)(F(identity)(), states, count, heads, prefixes)
              : F(scan_from)(F(identity)(), states, count, NULL, prefixes);
        return;
    }
    F(state) carry = F(identity)();
    for (unsigned done = 0; done < count; done += RDX_LANES) {
        const unsigned length = RDX_MIN(count - done, RDX_LANES);
        const uint32_t starts = heads ? heads[done / RDX_LANES] : 0;
        const char *from = (const char *)states + done * SIZE;
        char *row = (char *)prefixes + done * SIZE;
        if (is_sum && !starts && length == RDX_LANES) {
            carry.w0 = SIZE == sizeof(float) ? (WORD0)sum_row_F32((float)carry.w0, from, row)
                                             : (WORD0)sum_row_F64((double)carry.w0, from, row);
            continue;
        }
        memmove(row, from, length * SIZE);
        F(scan_row)(row, length, starts);
        for (unsigned i = 0; i < length && !(starts >> i & 1); i++)
            F(write)(row, i, F(combine)(carry, F(read)(row, i)));
        carry = F(read)(row, length - 1);
    }
}

static void F(to_state)(const void *from, struct rdx_state *to)
{
    F(pack)(to, F(read)(from, 0));
}

static void F(clear)(void *state)
{
    F(write)(state, 0, F(identity)());
}

static const struct rdx_scanner F(scanner) = {SIZE,        F(lift),    F(scan_tile), F(has_large),
                                              F(in_order), F(prepend), F(to_state),  F(clear)};

#undef SIZE
#undef ROUNDS
