/* redux's own exp, log, pow, sin and their kin: one text for vectors, scalar code and the GPU. It uses only
 * operations that IEEE 754 defines to the bit, and no tables, which vectors would have to gather from. A
 * product that feeds a sum is an explicit fma, so nothing is left for a compiler to fuse. Every result is one
 * of the two numbers nearest to the true one, and so is exact if it can be.
 *
 * Each function NAME has two parts. F(NAME_is_usual) tests the arguments. F(NAME) is the value: for usual
 * arguments only, or with `any` for all, and with the same bits either way.
 *
 * Unlike the other headers this one has plain names. A rewritten file includes it after the user's text, and
 * first undefines any macro that has one of them. */
#ifndef REDUX_LIBM_H
#define REDUX_LIBM_H

#include "inline.h"
#include "libm/list.h"
#include "libm/plain.h"

#ifndef redux_fma
#define redux_fma __builtin_fma
#define redux_fmaf __builtin_fmaf
#endif

#include "libm/constants.h"

/* Under a flag that changes the width of constants or of arithmetic, inlined code would have other bits. */
#define REDUX_INLINES_LIBM (__FLT_EVAL_METHOD__ % 16 == 0 && sizeof(1.0) == sizeof(double))

/* Whether a speculative term has met an unusual argument. */
REDUX_INLINE unsigned redux_is_wrong(const unsigned *error)
{
    redux_u64 wide;
    __builtin_memcpy(&wide, error + 2, sizeof wide);
    return *error | (unsigned)wide;
}

/* Adds what a term has reported to its lane's note. Of two errors, the greater note is the later term's. */
REDUX_INLINE void redux_note_term(const struct redux_row *row, int lane, redux_i64 column, unsigned *error)
{
    const unsigned note = ((unsigned)column % 1024 << REDUX_ERROR_BITS | *error) & -(unsigned)(*error != 0);
    if (row->redux_libm >= REDUX_LIBM_LANES) {
        unsigned *const kept = row->redux_notes + (REDUX_ON_GPU ? 0 : lane);
        const unsigned earlier = *kept;
        *kept = row->redux_libm != REDUX_LIBM_LANES ? earlier | redux_is_wrong(error)
                : note > earlier                    ? note
                                                    : earlier;
        *error = 0;
    }
}

#define real double
#define word redux_u64
#define signed_word redux_i64
#define SUFFIXED(name) name
#define BY_TYPE(for_double, for_float) (for_double)
#include "libm/real.h"
#undef real
#undef word
#undef signed_word
#undef SUFFIXED
#undef BY_TYPE

#define real float
#define word unsigned
#define signed_word int
#define SUFFIXED(name) name##f
#define BY_TYPE(for_double, for_float) (for_float)
#include "libm/real.h"
#undef real
#undef word
#undef signed_word
#undef SUFFIXED
#undef BY_TYPE

#endif
