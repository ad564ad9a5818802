/* Closes a fold: hands it to the template, and forgets its macros. */
#ifdef LIFT /* the fold's step is to combine with the state of one term */
RDX_INLINE F(state) F(step)(F(state) s, T(term) t, uint64_t position)
{
    (void)position;
    return F(combine)(s, LIFT(t));
}
#endif

#include RDX_FOLD_TMPL

#undef KIND
#undef WORDS
#undef WORD0
#undef WORD1
#undef WORD2
#undef WORD3
#undef LIFT
