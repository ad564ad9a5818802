/* A tile of a loop that may call redux's libm. redux/tile.h includes this for each loop. REDUX_LIBM is the
 * quickest way in which its terms may take the functions, if that is not by calls.
 *
 * A vector cannot branch to a rare case. So where that is safe, a tile first takes every argument to be
 * usual, and is run again if one was not. One that stores is probed first, which the compiler reduces to
 * testing the arguments. */

#ifdef REDUX_LIBM
/* Returns the greatest of the lanes' notes. */
REDUX_INLINE unsigned redux_own_noted_tile(const void *redux_captures, redux_u64 redux_number,
                                           redux_u64 redux_first, unsigned redux_count,
                                           union redux_word *redux_words, int redux_masked,
                                           unsigned redux_way)
{
    unsigned redux_notes[32] __attribute__((__aligned__(64))) = {0}, redux_last = 0;
    int redux_lane;
#ifndef __clang__ /* knowing the first note, gcc would carry each next one round the loop, and not vectorise \
                     it */
    __asm__("" : "+m"(redux_notes));
#endif
    redux_own_tile(redux_captures, redux_number, redux_first, redux_count, redux_words, redux_masked,
                   redux_way, redux_notes REDUX_READ_ONLY(REDUX_READ_ONLY_ARGUMENT));
    for (redux_lane = 0; redux_lane < 32; redux_lane++)
        redux_last = redux_notes[redux_lane] > redux_last ? redux_notes[redux_lane] : redux_last;
    return redux_last;
}
#endif

REDUX_INLINE void redux_own_libm_tile(const void *redux_captures, redux_u64 redux_number,
                                      redux_u64 redux_first, unsigned redux_count,
                                      union redux_word *redux_words, int redux_masked, int redux_inlines)
{
#ifdef REDUX_LIBM
#define REDUX_TAKE(words, way)                                                                               \
    redux_own_noted_tile(redux_captures, redux_number, redux_first, redux_count, words, redux_masked, way)
    if (redux_inlines && REDUX_INLINES_LIBM) {
        const redux_u64 redux_raised = REDUX_LIBM >= REDUX_LIBM_SPECULATIVE ? redux_fp_status() : 0;
        union redux_word redux_unwanted[REDUX_WORDS];
        unsigned redux_last;
        if (REDUX_LIBM == REDUX_LIBM_SPECULATIVE ||
            (REDUX_LIBM == REDUX_LIBM_PROBING && !REDUX_TAKE(redux_unwanted, REDUX_LIBM))) {
            redux_last = REDUX_TAKE(redux_words, REDUX_LIBM_SPECULATIVE);
            if (REDUX_LIBM == REDUX_LIBM_PROBING || !redux_last)
                return;
        }
        if (REDUX_LIBM >= REDUX_LIBM_SPECULATIVE)
            redux_set_fp_status(redux_raised);
        redux_last = REDUX_TAKE(redux_words, REDUX_LIBM < REDUX_LIBM_LANES ? REDUX_LIBM : REDUX_LIBM_LANES);
        if (redux_last)
            redux_libm_fail(redux_last % (1 << REDUX_ERROR_BITS));
        return;
    }
#undef REDUX_TAKE
#endif
    redux_own_tile(redux_captures, redux_number, redux_first, redux_count, redux_words, redux_masked, 0,
                   0 REDUX_READ_ONLY(REDUX_READ_ONLY_ARGUMENT));
}
