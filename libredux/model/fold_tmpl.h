/* One fold's row of the table in fold.c. */
static void F(set_identity)(struct rdx_state *state)
{
    *state = (struct rdx_state){0};
    F(pack)(state, F(identity)());
}

static void F(combine_states)(struct rdx_state *a, const struct rdx_state *b)
{
    F(pack)(a, F(combine)(F(unpack)(a), F(unpack)(b)));
}

static const struct rdx_fold F(description) = {
    .kind = RDX_PASTE(RDX_FOLD, KIND),
    .term = RDX_PASTE(REDUX, TYPE),
    .words = WORDS,
    .word_size = {sizeof(WORD0), sizeof(WORD1), sizeof(WORD2), sizeof(WORD3)},
    .identity = F(set_identity),
    .combine = F(combine_states),
};
