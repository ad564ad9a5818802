/* One fold's entries in bank_kernels.c. */
#include "cpu/lanes_tmpl.h"

RDX_INLINE F(state) F(load)(struct rdx_bank bank, size_t i)
{
    return (F(state)){((WORD0 *)bank.word[0])[i], WORDS > 1 ? ((WORD1 *)bank.word[1])[i] : 0,
                      WORDS > 2 ? ((WORD2 *)bank.word[2])[i] : 0, WORDS > 3 ? ((WORD3 *)bank.word[3])[i] : 0};
}

RDX_INLINE void F(store)(struct rdx_bank bank, size_t i, F(state) s)
{
    ((WORD0 *)bank.word[0])[i] = s.w0;
    if (WORDS > 1)
        ((WORD1 *)bank.word[1])[i] = s.w1;
    if (WORDS > 2)
        ((WORD2 *)bank.word[2])[i] = s.w2;
    if (WORDS > 3)
        ((WORD3 *)bank.word[3])[i] = s.w3;
}

static void F(clear)(const struct rdx_bank *bank, size_t count)
{
    const struct rdx_bank states = *bank;
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        F(store)(states, i, F(identity)());
}

RDX_INLINE void F(take_each)(struct rdx_bank states, size_t count, const T(term) * terms, uint64_t position,
                             bool skip_nan)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        F(store)(states, i, F(take)(F(load)(states, i), terms[i], position, skip_nan));
}

static void F(take_all)(const struct rdx_bank *bank, size_t count, const void *terms, uint64_t position)
{
    F(take_each)(*bank, count, terms, position, false);
}

static void F(take_numbers)(const struct rdx_bank *bank, size_t count, const void *terms, uint64_t position)
{
    HAS_NAN ? F(take_each)(*bank, count, terms, position, true) : F(take_all)(bank, count, terms, position);
}

static void F(combine_banks)(const struct rdx_bank *left, const struct rdx_bank *right, size_t count)
{
    const struct rdx_bank a = *left, b = *right;
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        F(store)(a, i, F(combine)(F(load)(a, i), F(load)(b, i)));
}
