/* One tile of a loop's terms, for each instruction set of the CPU. redux/cpu.h includes this.
 *
 * The terms are the user's scalar C, so the loops over lanes are shaped for the compiler's vectoriser. */

#ifndef REDUX_TILE_NAMES
#define REDUX_TILE_NAMES
#define redux_own_all_lanes REDUX_(all_lanes)
#define redux_own_catch_up REDUX_(catch_up)
#define redux_own_next_row REDUX_(next_row)
#define redux_own_end_lane REDUX_(end_lane)
#define redux_own_finish_lanes REDUX_(finish_lanes)
#define redux_own_fold REDUX_(fold)
#define redux_own_get REDUX_(get)
#define redux_own_half_lanes REDUX_(half_lanes)
#define redux_own_lanes REDUX_(lanes)
#define redux_own_libm_tile REDUX_(libm_tile)
#define redux_own_noted_tile REDUX_(noted_tile)
#define redux_own_one_lane REDUX_(one_lane)
#define redux_own_reduce_lanes REDUX_(reduce_lanes)
#define redux_own_set REDUX_(set)
#define redux_own_strayed REDUX_(strayed)
#define redux_own_sweep REDUX_(sweep)
#define redux_own_sweep_rows REDUX_(sweep_rows)
#define redux_own_tile REDUX_(tile)

/* An array for each member of the state, so that neighbouring lanes fill a vector. */
#define REDUX_LANE_ARRAY(type, name, op) type name[32] __attribute__((__aligned__(64)));
#define REDUX_GET_LANE(type, name, op) redux_a->name = redux_lanes->name[redux_lane];
#define REDUX_SET_LANE(type, name, op) redux_lanes->name[redux_lane] = redux_a->name;

/* No pragma can keep clang's linker from warning of each loop that fails to take the width. */
#ifdef REDUX_OPTIMISES_IN_LINK
#define REDUX_WIDTH(width)
#else
#define REDUX_WIDTH(width) vectorize_width(width)
#endif

/* A loop that was unrolled would not be vectorised. */
#ifdef __clang__
#define REDUX_AS_VECTOR(width) _Pragma(REDUX_EXPANSION(clang loop REDUX_WIDTH(width) unroll(disable)))
#else
#define REDUX_AS_VECTOR(width) _Pragma("GCC unroll 1")
#endif

#define REDUX_FOLD_LANES(half)                                                                               \
    REDUX_AS_VECTOR(half)                                                                                    \
    for (redux_lane = 0; redux_lane < (half); redux_lane++)                                                  \
    redux_own_fold(redux_lanes, redux_lane, half)

/* Merges as vectors: clang would take a loop over the lanes through memory, which costs a short sum more than
 * its terms do. */
#define REDUX_MERGE_LANES(type, name, op)                                                                    \
    {                                                                                                        \
        typedef type redux_vector __attribute__((__ext_vector_type__(16)));                                  \
        redux_vector redux_low, redux_high;                                                                  \
        __builtin_memcpy(&redux_low, redux_lanes->name, sizeof redux_low);                                   \
        __builtin_memcpy(&redux_high, redux_lanes->name + 16, sizeof redux_high);                            \
        if (redux_count == 32)                                                                               \
            redux_low = redux_low op redux_high;                                                             \
        {                                                                                                    \
            __auto_type redux_eight = redux_low.lo op redux_low.hi;                                          \
            __auto_type redux_four = redux_eight.lo op redux_eight.hi;                                       \
            __auto_type redux_two = redux_four.lo op redux_four.hi;                                          \
            redux_a->name = redux_two.lo op redux_two.hi;                                                    \
        }                                                                                                    \
    }
#endif

#if !REDUX_VECTORISE
#define REDUX_INDEPENDENT(width)
#elif defined __clang__ /* its assume_safety would also make guarded loads unconditional */
#define REDUX_INDEPENDENT(width) _Pragma(REDUX_EXPANSION(clang loop REDUX_WIDTH(width) interleave_count(1)))
#else
#define REDUX_INDEPENDENT(width) _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

struct redux_own_lanes {
    REDUX_FIELDS(REDUX_LANE_ARRAY)
};

REDUX_INLINE void redux_own_get(const struct redux_own_lanes *redux_lanes, int redux_lane,
                                struct redux_own_state *redux_a){REDUX_FIELDS(REDUX_GET_LANE)}

REDUX_INLINE void redux_own_set(struct redux_own_lanes *redux_lanes, int redux_lane,
                                const struct redux_own_state *redux_a){REDUX_FIELDS(REDUX_SET_LANE)}

/* Gives the first `width` lanes one term each. With `masked` all lanes are stored, as whole vectors: a vector
 * load that follows narrower stores has to wait for them. */
REDUX_INLINE
    void redux_own_sweep(const struct redux_own_captures *redux_c,
                         struct redux_own_lanes *__restrict redux_lanes, const struct redux_row *redux_row,
                         redux_u64 redux_first, int redux_width, int redux_masked, const short *redux_widened)
{
    const int redux_end = redux_masked ? 32 : redux_width;
    int redux_lane;
#if REDUX_VECTORISE && !defined __clang__
#pragma GCC ivdep
#else
    REDUX_INDEPENDENT(32)
#endif
    for (redux_lane = 0; redux_lane < redux_end; redux_lane++) {
        struct redux_own_state redux_a;
        redux_own_get(redux_lanes, redux_lane, &redux_a);
        if (redux_lane < redux_width)
            redux_own_term(redux_c, &redux_a, redux_row, redux_first, redux_lane, 0, redux_widened);
        redux_own_set(redux_lanes, redux_lane, &redux_a);
    }
}

/* A separate function, so that clang sees `restrict` cover the loop, and keeps the lanes in registers. */
REDUX_INLINE void redux_own_sweep_rows(const struct redux_own_captures *redux_c,
                                       struct redux_own_lanes *__restrict redux_lanes,
                                       const struct redux_row *redux_row, redux_u64 redux_first,
                                       unsigned redux_rows)
{
#ifdef REDUX_LANE_BY_LANE /* two at a time, whose states then stay in registers */
    int redux_lane;
    unsigned redux_at;
    for (redux_lane = 0; redux_lane < 32; redux_lane += 2) {
        struct redux_own_state redux_a, redux_b;
        redux_own_get(redux_lanes, redux_lane, &redux_a);
        redux_own_get(redux_lanes, redux_lane + 1, &redux_b);
        for (redux_at = 0; redux_at < 32 * redux_rows; redux_at += 32) {
            redux_own_term(redux_c, &redux_a, redux_row, redux_first + redux_at, redux_lane, 0, 0);
            redux_own_term(redux_c, &redux_b, redux_row, redux_first + redux_at, redux_lane + 1, 0, 0);
        }
        redux_own_set(redux_lanes, redux_lane, &redux_a);
        redux_own_set(redux_lanes, redux_lane + 1, &redux_b);
    }
#elif defined REDUX_BYTE_LOADS && !defined __clang__
    /* 32 bytes do not fill the widest vectors, so gcc would use narrower ones or none. */
    short redux_widened[REDUX_BYTE_LOADS * REDUX_BYTES_AT_ONCE] __attribute__((__aligned__(64)));
    while (redux_rows) {
        const int redux_count =
            32 * redux_rows < REDUX_BYTES_AT_ONCE ? (int)(32 * redux_rows) : REDUX_BYTES_AT_ONCE;
        int redux_at;
        for (redux_at = 0; redux_at < redux_count; redux_at++)
            REDUX_(widen)(redux_c, redux_row, (redux_i64)redux_first + redux_at, redux_widened + redux_at);
        for (redux_at = 0; redux_at < redux_count; redux_at += 32, redux_rows--, redux_first += 32)
            redux_own_sweep(redux_c, redux_lanes, redux_row, redux_first, 32, 0, redux_widened + redux_at);
    }
#else
#ifdef __clang__
#pragma nounroll
#endif
    for (; redux_rows; redux_rows--, redux_first += 32)
        redux_own_sweep(redux_c, redux_lanes, redux_row, redux_first, 32, 0, 0);
#endif
}

REDUX_INLINE void redux_own_end_lane(const struct redux_row *redux_row, struct redux_own_state *redux_a)
{
#if REDUX_DEFERS_SCALING
    if (redux_row->redux_unscaled)
        redux_own_catch_up(redux_a);
#endif
    redux_own_close(redux_a);
}

/* Moves on, if the tile has another row; `left` is what remains of its count. */
REDUX_INLINE int redux_own_next_row(const struct redux_own_captures *redux_c, struct redux_row *redux_row,
                                    unsigned *redux_left)
{
    if (!(REDUX_TRAITS & REDUX_ROWS_IN_TILES) || *redux_left <= redux_c->redux_length)
        return 0;
    *redux_left -= (unsigned)redux_c->redux_length;
    redux_own_find_row(redux_c, redux_row->redux_number + 1, redux_row);
    return 1;
}

/* Takes a tile's terms into all 32 lanes, and applies REDUX_(close) to each. */
REDUX_INLINE void redux_own_all_lanes(const struct redux_own_captures *redux_c,
                                      struct redux_own_lanes *redux_lanes, struct redux_row *redux_row,
                                      redux_u64 redux_first, unsigned redux_left, int redux_masked)
{
    struct redux_own_state redux_a;
    int redux_lane;
    redux_own_begin(redux_c, &redux_a);
    for (redux_lane = 0; redux_lane < 32; redux_lane++)
        redux_own_set(redux_lanes, redux_lane, &redux_a);
    do {
        const unsigned redux_count = redux_own_clip(redux_row, redux_first, redux_left);
        redux_own_sweep_rows(redux_c, redux_lanes, redux_row, redux_first, redux_count / 32);
        if (redux_count % 32)
            redux_own_sweep(redux_c, redux_lanes, redux_row, redux_first + (redux_count & ~31u),
                            (int)(redux_count % 32), redux_masked, 0);
    } while (redux_own_next_row(redux_c, redux_row, &redux_left));
    for (redux_lane = 0; redux_lane < 32; redux_lane++) {
        redux_own_get(redux_lanes, redux_lane, &redux_a);
        redux_own_end_lane(redux_row, &redux_a);
        redux_own_set(redux_lanes, redux_lane, &redux_a);
    }
}

/* Just past 32 terms the plain loop is hardest to beat. This takes `whole` terms, 32 or 48, and up to 16
 * extra, without a branch. It leaves 16 lanes, folded once. */
REDUX_INLINE void redux_own_half_lanes(const struct redux_own_captures *redux_c,
                                       struct redux_own_lanes *__restrict redux_lanes,
                                       const struct redux_row *redux_row, redux_u64 redux_first,
                                       int redux_whole, int redux_extra)
{
    int redux_lane;
    REDUX_INDEPENDENT(16)
    for (redux_lane = 0; redux_lane < 16; redux_lane++) {
        struct redux_own_state redux_a, redux_b;
        redux_own_begin(redux_c, &redux_a);
        redux_own_begin(redux_c, &redux_b);
        redux_own_term(redux_c, &redux_a, redux_row, redux_first, redux_lane, 0, 0);
        redux_own_term(redux_c, &redux_b, redux_row, redux_first + 16, redux_lane, 0, 0);
        if (redux_whole == 48 || redux_lane < redux_extra)
            redux_own_term(redux_c, &redux_a, redux_row, redux_first + 32, redux_lane, 0, 0);
        if (redux_whole == 48 && redux_lane < redux_extra)
            redux_own_term(redux_c, &redux_b, redux_row, redux_first + 48, redux_lane, 0, 0);
        redux_own_end_lane(redux_row, &redux_a);
        redux_own_end_lane(redux_row, &redux_b);
        redux_own_merge(&redux_a, &redux_b);
        redux_own_set(redux_lanes, redux_lane, &redux_a);
    }
}

REDUX_INLINE void redux_own_fold(struct redux_own_lanes *redux_lanes, int redux_lane, int redux_half)
{
    struct redux_own_state redux_a, redux_b;
    redux_own_get(redux_lanes, redux_lane, &redux_a);
    redux_own_get(redux_lanes, redux_lane + redux_half, &redux_b);
    redux_own_merge(&redux_a, &redux_b);
    redux_own_set(redux_lanes, redux_lane, &redux_a);
}

/* Folds 16 or 32 lanes into one state. */
REDUX_INLINE void redux_own_finish_lanes(struct redux_own_lanes *redux_lanes, int redux_count,
                                         struct redux_own_state *redux_a)
{
#if REDUX_PLAIN_MERGE && defined __clang__
    REDUX_FIELDS(REDUX_MERGE_LANES)
#else
    int redux_lane;
    if (redux_count == 32) {
        REDUX_FOLD_LANES(16);
    }
    REDUX_FOLD_LANES(8);
    REDUX_FOLD_LANES(4);
    REDUX_FOLD_LANES(2);
    redux_own_fold(redux_lanes, 0, 1);
    redux_own_get(redux_lanes, 0, redux_a);
#endif
}

REDUX_INLINE void redux_own_one_lane(const struct redux_own_captures *redux_c, struct redux_row *redux_row,
                                     redux_u64 redux_first, unsigned redux_left,
                                     struct redux_own_state *redux_a)
{
    redux_own_begin(redux_c, redux_a);
    do {
        const int redux_count = (int)redux_own_clip(redux_row, redux_first, redux_left);
        int redux_k;
#if REDUX_ONE_LANE == 3
        REDUX_INDEPENDENT(32)
#elif !defined __clang__ || REDUX_ONE_LANE == 2 /* clang would then not vectorise */
#pragma GCC unroll 4
#endif
        for (redux_k = 0; redux_k < redux_count; redux_k++)
            redux_own_term(redux_c, redux_a, redux_row, redux_first, redux_k, 0, 0);
    } while (redux_own_next_row(redux_c, redux_row, &redux_left));
    redux_own_close(redux_a);
}

REDUX_INLINE void redux_own_reduce_lanes(const struct redux_own_captures *redux_c,
                                         struct redux_row *redux_row, redux_u64 redux_first,
                                         unsigned redux_count, int redux_masked,
                                         struct redux_own_state *redux_a)
{
    const int redux_cheap = redux_masked && !REDUX_ORDER_FREE && REDUX_COST <= 12 &&
                            (redux_row->redux_unscaled || !REDUX_DEFERS_SCALING);
    if (redux_cheap && redux_count - 33 < 16) {
        struct redux_own_lanes redux_lanes;
        redux_own_half_lanes(redux_c, &redux_lanes, redux_row, redux_first, 32, (int)redux_count - 32);
        redux_own_finish_lanes(&redux_lanes, 16, redux_a);
    } else if (redux_cheap && redux_count - 49 < 16) {
        struct redux_own_lanes redux_lanes;
        redux_own_half_lanes(redux_c, &redux_lanes, redux_row, redux_first, 48, (int)redux_count - 48);
        redux_own_finish_lanes(&redux_lanes, 16, redux_a);
    } else {
        struct redux_own_lanes redux_lanes;
        redux_own_all_lanes(redux_c, &redux_lanes, redux_row, redux_first, redux_count, redux_masked);
        redux_own_finish_lanes(&redux_lanes, 32, redux_a);
    }
}

REDUX_INLINE void redux_own_tile(const void *redux_captures, redux_u64 redux_number, redux_u64 redux_first,
                                 unsigned redux_count, union redux_word *redux_words, int redux_masked,
                                 unsigned redux_libm,
                                 unsigned *redux_notes REDUX_READ_ONLY(REDUX_READ_ONLY_PARAMETER))
{
    struct redux_own_captures redux_c = *(const struct redux_own_captures *)redux_captures;
    struct redux_own_state redux_a;
    struct redux_row redux_row;
    REDUX_READ_ONLY(REDUX_TAKE_READ_ONLY)
    redux_own_begin(&redux_c, &redux_a); /* lanes lack the members that only a GPU changes */
    redux_own_find_row(&redux_c, redux_number, &redux_row);
    redux_row.redux_libm = redux_libm;
    redux_row.redux_notes = redux_notes;
    if (!(REDUX_TRAITS & REDUX_ROWS_IN_TILES))
        redux_count = redux_own_clip(&redux_row, redux_first, redux_count);
#if REDUX_ONE_LANE && !(REDUX_ONE_LANE == 3 && defined __clang__) /* clang does as well with lanes */
    redux_own_one_lane(&redux_c, &redux_row, redux_first, redux_count, &redux_a);
#else
#if REDUX_DEFERS_SCALING
    redux_row.redux_unscaled = 1;
    redux_own_reduce_lanes(&redux_c, &redux_row, redux_first, redux_count, redux_masked, &redux_a);
    redux_row.redux_unscaled = 0;
    if (!REDUX_LIKELY(!redux_own_strayed(&redux_a)))
#endif
        redux_own_reduce_lanes(&redux_c, &redux_row, redux_first, redux_count, redux_masked, &redux_a);
#endif
    redux_own_pack(&redux_a, redux_words);
}

#include "libm/tile.h"

#define REDUX_TAKE_TILE(masked, inlines_libm)                                                                \
    redux_own_libm_tile(redux_captures, redux_number, redux_first, redux_count, redux_words, masked,         \
                        inlines_libm)

#undef REDUX_INDEPENDENT
