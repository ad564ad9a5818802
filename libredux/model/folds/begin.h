/* Opens a fold: declares its state from WORDS and WORD0, WORD1, ... */
#if WORDS < 2
#define WORD1 char
#endif
#if WORDS < 3
#define WORD2 char
#endif
#if WORDS < 4
#define WORD3 char
#endif

typedef struct {
    WORD0 w0;
    WORD1 w1;
    WORD2 w2;
    WORD3 w3;
} F(state);

RDX_INLINE void F(pack)(struct rdx_state *to, F(state) s)
{
    memcpy(&to->word[0], &s.w0, sizeof s.w0);
    if (WORDS > 1)
        memcpy(&to->word[1], &s.w1, sizeof s.w1);
    if (WORDS > 2)
        memcpy(&to->word[2], &s.w2, sizeof s.w2);
    if (WORDS > 3)
        memcpy(&to->word[3], &s.w3, sizeof s.w3);
}

RDX_INLINE F(state) F(unpack)(const struct rdx_state *from)
{
    F(state) s = {0};
    memcpy(&s.w0, &from->word[0], sizeof s.w0);
    if (WORDS > 1)
        memcpy(&s.w1, &from->word[1], sizeof s.w1);
    if (WORDS > 2)
        memcpy(&s.w2, &from->word[2], sizeof s.w2);
    if (WORDS > 3)
        memcpy(&s.w3, &from->word[3], sizeof s.w3);
    return s;
}
