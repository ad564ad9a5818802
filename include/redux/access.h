/* How the code around a loop reaches memory that may be missing, or on the GPU. redux/inline.h includes
 * this. */

/* Asks the library to prepare any data regions for a loop that runs in place. Returns 0. */
REDUX_INLINE int redux_run_in_place(const struct redux_loop *redux_l, const void *redux_captures,
                                    redux_u64 redux_trips, union redux_word *redux_words)
{
    struct redux_call redux_c = {0, 0, 0, REDUX_CALL_IN_PLACE, 0, 0, 0, 0, 0};
    redux_c.redux_captures = redux_captures;
    redux_c.redux_rows = redux_trips != 0;
    redux_c.redux_length = redux_trips;
    return redux_loop_run(redux_l, &redux_c, redux_words);
}

/* Reads a value ahead of the loop. If `sure` is zero, the loop might not have read it, or it may be on the
 * GPU. */
REDUX_INLINE void redux_fetch(void *redux_to, const void *redux_base, redux_i64 redux_offset,
                              unsigned redux_size, int redux_sure)
{
    if (!redux_base)
        __builtin_memset(redux_to, 0, redux_size);
    else if (redux_sure)
        __builtin_memcpy(redux_to, (const char *)redux_base + redux_offset, redux_size);
    else
        redux_loop_fetch(redux_to, (const char *)redux_base + redux_offset, redux_size);
}

/* Whether two addresses are so close that if one can be read, so can the other. */
REDUX_INLINE int redux_same_page(const void *redux_base, redux_i64 redux_a, redux_i64 redux_b)
{
    const redux_u64 redux_start = (redux_u64)(__UINTPTR_TYPE__)redux_base;
    return ((redux_start + (redux_u64)redux_a) ^ (redux_start + (redux_u64)redux_b)) < 4096;
}

/* Whether an object that the loop might never reach can be read. */
#define REDUX_EXISTS(object) redux_loop_readable(&(object), sizeof(__typeof__(object)))

#include "versions.h"

/* Whether all these bytes exist. Asking takes a system call, which a small loop would not repay. */
REDUX_INLINE int redux_can_read(const void *redux_base, struct redux_span redux_offsets, int redux_direct)
{
    const redux_i64 redux_size = redux_offsets.redux_high - redux_offsets.redux_low + 1;
    return redux_base && !(redux_direct && redux_size < 65536) &&
           redux_loop_readable((const char *)redux_base + redux_offsets.redux_low, redux_size);
}

/* The bytes of a real number that are not padding. */
#define REDUX_VALUE_BYTES(size) ((size) > 8 && __LDBL_MANT_DIG__ == 64 ? 10 : (size))

/* Writes a result back. */
REDUX_INLINE void redux_deliver(void *redux_base, redux_i64 redux_offset, const void *redux_value,
                                unsigned redux_size, int redux_sure)
{
    if (!redux_base)
        return;
    if (redux_sure)
        __builtin_memcpy((char *)redux_base + redux_offset, redux_value, redux_size);
    else
        redux_loop_store((char *)redux_base + redux_offset, redux_value, redux_size);
}
