/* A tile of a loop that may call redux's libm. redux/tile.h includes this for each loop. REDUX_LIBM is the
 * quickest way in which its terms may take the functions, if that is not by calls.
 *
 * A vector cannot branch to a rare case. So where that is safe, a tile first takes every argument to be
 * usual, and is run again if one was not. */

#ifdef REDUX_LIBM
/* Returns the greatest of the lanes' notes. */
REDUX_INLINE unsigned redux_own_noted_tile(const void *redux_captures, redux_u64 redux_number,
                                           redux_u64 redux_first, unsigned redux_count,
                                           union redux_word *redux_words, int redux_masked,
                                           unsigned redux_way)
{
    unsigned redux_notes[32] __attribute__((__aligned__(64))) = {0}, redux_last = 0;
    int redux_lane;
    redux_own_tile(redux_captures, redux_number, redux_first, redux_count, redux_words, redux_masked,
                   redux_way, redux_notes);
    for (redux_lane = 0; redux_lane < 32; redux_lane++)
        redux_last = redux_notes[redux_lane] > redux_last ? redux_notes[redux_lane] : redux_last;
    return redux_last;
}
#endif

/* Under a flag that changes the width of constants or of arithmetic, inlined code would have other bits. */
REDUX_INLINE void redux_own_libm_tile(const void *redux_captures, redux_u64 redux_number,
                                      redux_u64 redux_first, unsigned redux_count,
                                      union redux_word *redux_words, int redux_masked, int redux_inlines)
{
#ifdef REDUX_LIBM
    if (redux_inlines && __FLT_EVAL_METHOD__ % 16 == 0 && sizeof(1.0) == sizeof(double)) {
        const redux_u64 redux_raised = REDUX_LIBM == REDUX_LIBM_HASTY ? redux_fp_status() : 0;
        unsigned redux_last;
        if (REDUX_LIBM == REDUX_LIBM_HASTY) {
            if (!redux_own_noted_tile(redux_captures, redux_number, redux_first, redux_count, redux_words,
                                      redux_masked, REDUX_LIBM_HASTY))
                return;
            redux_set_fp_status(redux_raised);
        }
        redux_last = redux_own_noted_tile(redux_captures, redux_number, redux_first, redux_count, redux_words,
                                          redux_masked, REDUX_LIBM_LANES);
        if (redux_last)
            redux_libm_fail(redux_last % (1 << REDUX_ERROR_BITS));
        return;
    }
#endif
    redux_own_tile(redux_captures, redux_number, redux_first, redux_count, redux_words, redux_masked, 0, 0);
}
