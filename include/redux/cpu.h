/* One loop's code for the CPU, and its descriptor. redux/template.h includes this. */

REDUX_STATIC __attribute__((__noinline__)) void redux_own_serial(const void *redux_captures,
                                                                 union redux_word *redux_words)
{
    const struct redux_own_captures redux_c = *(const struct redux_own_captures *)redux_captures;
    redux_own_as_written(&redux_c, redux_words);
}

REDUX_STATIC void redux_own_combine(union redux_word *redux_left, const union redux_word *redux_right)
{
    struct redux_own_state redux_a, redux_b;
    redux_own_unpack(&redux_a, redux_left);
    redux_own_unpack(&redux_b, redux_right);
    redux_own_merge(&redux_a, &redux_b);
    redux_own_settle(&redux_a);
    redux_own_pack(&redux_a, redux_left);
}

REDUX_STATIC __inline__ int redux_own_finish(const void *redux_captures, union redux_word *redux_words)
{
    struct redux_own_state redux_a;
    int redux_again;
    redux_own_unpack(&redux_a, redux_words);
    redux_again = redux_own_conclude((const struct redux_own_captures *)redux_captures, &redux_a);
    redux_own_pack(&redux_a, redux_words);
    return redux_again;
}

#if REDUX_FORM != 0 && !defined REDUX_DENSE_SECTIONS
/* Four rows of one length side by side, and the tree over them: they share a loop, and do not wait for each
 * other's additions. Returns 0, having done nothing, if their lengths differ. */
REDUX_INLINE int redux_own_four_rows(const struct redux_own_captures *redux_c, redux_u64 redux_first,
                                     struct redux_own_state *redux_total)
{
    struct redux_own_state redux_a[4];
    struct redux_row redux_rows[4];
    redux_u64 redux_at = 0;
    int redux_k, redux_alike = 1;
    REDUX_EACH_OF_FOUR(redux_k)
    {
        redux_own_find_row(redux_c, redux_first + redux_k, &redux_rows[redux_k]);
        redux_own_begin(redux_c, &redux_a[redux_k]);
        redux_alike &= redux_rows[redux_k].redux_length == redux_rows[0].redux_length;
    }
    if (!redux_alike)
        return 0;
#ifdef __clang__
#pragma nounroll
#endif
    for (; redux_at < redux_rows[0].redux_length; redux_at++) {
        REDUX_EACH_OF_FOUR(redux_k)
        redux_own_term(redux_c, &redux_a[redux_k], &redux_rows[redux_k],
                       redux_rows[redux_k].redux_first + redux_at, 0, 0, 0);
#ifndef __clang__ /* gcc would vectorise along the rows, and then add one element at a time */
        __asm__("");
#endif
    }
    REDUX_EACH_OF_FOUR(redux_k)
    redux_own_close(&redux_a[redux_k]);
    redux_own_merge(&redux_a[0], &redux_a[1]);
    redux_own_merge(&redux_a[2], &redux_a[3]);
    redux_own_merge(&redux_a[0], &redux_a[2]);
    *redux_total = redux_a[0];
    return 1;
}

/* One finished subtree waits for each set bit of the number done. This adds the next, and returns how many
 * then wait. */
REDUX_INLINE unsigned redux_own_push(struct redux_own_state *redux_waiting, unsigned redux_depth,
                                     unsigned redux_done, struct redux_own_state *redux_a)
{
    for (; redux_done & 1; redux_done >>= 1) {
        const struct redux_own_state redux_b = *redux_a;
        *redux_a = redux_waiting[--redux_depth];
        redux_own_merge(redux_a, &redux_b);
    }
    redux_waiting[redux_depth] = *redux_a;
    return redux_depth + 1;
}

/* Without branches to libm's rare cases, gcc can fill vectors with an inner loop's terms and still add them
 * in order. Returns 0, having changed nothing, unless the row has been taken so. */
REDUX_INLINE int redux_own_speculative_row(const struct redux_own_captures *redux_c,
                                           struct redux_own_state *redux_a, redux_u64 redux_number)
{
#if defined REDUX_LIBM && REDUX_FORM == 1 && !defined __clang__
    const struct redux_own_state redux_before = *redux_a;
    redux_u64 redux_raised;
    unsigned redux_note = 0;
    if (REDUX_LIBM != REDUX_LIBM_SPECULATIVE)
        return 0;
    redux_raised = redux_fp_status();
    redux_own_whole_row(redux_c, redux_a, redux_number, 0, REDUX_LIBM, &redux_note);
    if (!redux_note)
        return 1;
    redux_set_fp_status(redux_raised);
    *redux_a = redux_before;
#endif
    return 0;
}

REDUX_INLINE void redux_own_pair_rows(const void *redux_captures, redux_u64 redux_first, unsigned redux_count,
                                      union redux_word *redux_words, unsigned redux_libm,
                                      int redux_is_wide REDUX_READ_ONLY(REDUX_READ_ONLY_PARAMETER))
{
    struct redux_own_captures redux_c = *(const struct redux_own_captures *)redux_captures;
    struct redux_own_state redux_waiting[6], redux_a, redux_b;
    unsigned redux_k = 0, redux_depth = 0;
    int redux_met_unusual = 0;
    REDUX_READ_ONLY(REDUX_TAKE_READ_ONLY)
    redux_own_begin(&redux_c, &redux_a);
/* Bins must get their updates in the order of the rows. */
#if (REDUX_FORM == 2 ? REDUX_COST <= 12 : REDUX_RUN > 1 && REDUX_COST <= 64) && !REDUX_ORDER_FREE &&         \
    REDUX_BINNED_COUNT == 0
    for (; redux_k + 4 <= redux_count && redux_own_four_rows(&redux_c, redux_first + redux_k, &redux_a);
         redux_k += 4)
        redux_depth = redux_own_push(redux_waiting, redux_depth, redux_k / 4, &redux_a);
#endif
    while (redux_k < redux_count) {
#ifdef REDUX_ROWS_AT_ONCE
        struct redux_row redux_row;
        redux_own_find_row(&redux_c, redux_first + redux_k, &redux_row);
        if (redux_is_wide && redux_k + REDUX_ROWS_AT_ONCE <= redux_count &&
            redux_row.redux_first + REDUX_ROWS_AT_ONCE <= redux_c.REDUX_LAST_TRIPS) {
            struct redux_own_state redux_states[REDUX_ROWS_AT_ONCE];
            int redux_each;
            for (redux_each = 0; redux_each < REDUX_ROWS_AT_ONCE; redux_each++)
                redux_own_begin(&redux_c, &redux_states[redux_each]);
            redux_own_side_by_side(&redux_c, redux_states, &redux_row, redux_row.redux_first);
            for (redux_each = 0; redux_each < REDUX_ROWS_AT_ONCE; redux_each++, redux_k++) {
                redux_b = redux_states[redux_each];
                redux_own_close(&redux_b);
                if (REDUX_ORDER_FREE) {
                    redux_own_merge(&redux_a, &redux_b);
                    continue;
                }
                redux_a = redux_b;
                redux_depth = redux_own_push(redux_waiting, redux_depth, redux_k, &redux_a);
            }
            continue;
        }
#endif
        if (!REDUX_ORDER_FREE)
            redux_own_begin(&redux_c, &redux_a);
        if (!redux_libm || redux_met_unusual ||
            (redux_met_unusual = !redux_own_speculative_row(&redux_c, &redux_a, redux_first + redux_k)))
            redux_own_whole_row(&redux_c, &redux_a, redux_first + redux_k, 0, redux_libm, 0);
        if (!REDUX_ORDER_FREE) {
            redux_own_close(&redux_a);
            redux_depth = redux_own_push(redux_waiting, redux_depth, redux_k, &redux_a);
        }
        redux_k++;
    }
    if (REDUX_ORDER_FREE)
        redux_own_close(&redux_a);
    for (; redux_depth > 1; redux_depth--) {
        redux_b = redux_a;
        redux_a = redux_waiting[redux_depth - 2];
        redux_own_merge(&redux_a, &redux_b);
    }
    redux_own_pack(&redux_a, redux_words);
}

REDUX_ROWS_FOR(rows, 0, 0, )
#define REDUX_ROWS redux_own_rows
#else
#define REDUX_ROWS 0
#endif

/* A heavy term's inner loops may vectorise, and so may rows that go side by side. Without FMA, nothing in the
 * former can be fused; but libm needs that. */
#if REDUX_FORM != 0 && defined __x86_64__ && defined __OPTIMIZE__ &&                                         \
    (defined REDUX_LIBM || defined REDUX_ROWS_AT_ONCE || (REDUX_WIDE_ROWS && !defined __AVX2__))
#ifdef REDUX_LIBM
REDUX_ROWS_FOR(avx2_rows, REDUX_INLINES_LIBM ? REDUX_LIBM_BRANCHING : 0, 1,
               __attribute__((__target__("avx2,fma"))))
#else
REDUX_ROWS_FOR(avx2_rows, 0, 1, __attribute__((__target__("avx2"))))
#endif
#define REDUX_AVX2_ROWS REDUX_(avx2_rows)
#else
#define REDUX_AVX2_ROWS REDUX_ROWS
#endif
#if defined __x86_64__ && defined __OPTIMIZE__ && defined REDUX_ROWS_AT_ONCE && REDUX_ROWS_AT_ONCE > 8
REDUX_ROWS_FOR(avx512_rows, 0, 1, REDUX_FOR_AVX512)
#define REDUX_AVX512_ROWS REDUX_(avx512_rows)
#else
#define REDUX_AVX512_ROWS REDUX_AVX2_ROWS
#endif

#ifdef REDUX_DENSE_SECTIONS
#include "dense.h"
#elif REDUX_FORM != 1
#include "tile.h"
#endif

/* A program that watches the exception flags gets the generic code, which must then raise them all. */
#if REDUX_FORM == 1
#define REDUX_TILE(level) 0
#elif defined __x86_64__ && defined __OPTIMIZE__
REDUX_TILE_FOR(generic, 0, 0, )
REDUX_TILE_FOR(avx2, REDUX_VECTORISE, 1, REDUX_FOR_AVX2)
#ifdef REDUX_COUNTS_BITS /* only later processors can do that in vectors */
REDUX_TILE_FOR(counting, REDUX_VECTORISE, 1, REDUX_FOR_AVX512_WITH(",avx512vpopcntdq"))
REDUX_STATIC void REDUX_(avx512)(const void *redux_captures, redux_u64 redux_number, redux_u64 redux_first,
                                 unsigned redux_count, union redux_word *redux_words)
{
    (__builtin_cpu_supports("avx512vpopcntdq") ? REDUX_(counting) : REDUX_(avx2))(
        redux_captures, redux_number, redux_first, redux_count, redux_words);
}
#else
REDUX_TILE_FOR(avx512, REDUX_VECTORISE, 1, REDUX_FOR_AVX512)
#endif
#define REDUX_TILE(level) REDUX_(level)
#elif defined __aarch64__ && defined __OPTIMIZE__
REDUX_TILE_FOR(generic, 0, redux_mode_is_usual(), )
#define REDUX_TILE(level) REDUX_(generic)
#else
REDUX_TILE_FOR(generic, 0, 0, )
#define REDUX_TILE(level) REDUX_(generic)
#endif

#include "running.h"

static void *redux_own_plan;

static const struct redux_loop redux_own_loop = {REDUX_LOOP_VERSION,
                                                 REDUX_TRAITS,
                                                 REDUX_WHERE,
                                                 REDUX_FORM,
                                                 REDUX_PREFER,
                                                 REDUX_COST,
                                                 sizeof(struct redux_own_captures),
                                                 sizeof redux_own_accumulators /
                                                     sizeof redux_own_accumulators[0],
                                                 REDUX_BINNED_COUNT,
                                                 redux_own_accumulators,
                                                 {{REDUX_TILE(generic), REDUX_ROWS},
                                                  {REDUX_TILE(avx2), REDUX_AVX2_ROWS},
                                                  {REDUX_TILE(avx512), REDUX_AVX512_ROWS}},
                                                 redux_own_combine,
                                                 redux_own_finish,
                                                 redux_own_serial,
                                                 REDUX_GPU,
                                                 &redux_own_plan,
                                                 REDUX_BINNED,
                                                 REDUX_TESTS,
                                                 REDUX_SCANS,
                                                 {redux_loops_start, redux_loops_end}};
static const struct redux_loop *const REDUX_(listed)
    __attribute__((__used__, __section__(REDUX_LOOPS_SECTION))) = &redux_own_loop;

#if REDUX_FORM != 1 && !defined REDUX_DENSE_SECTIONS
/* The tree over a run of a light loop's tiles, or of a nest's rows of one tile each. */
REDUX_STATIC __attribute__((__noinline__)) void redux_own_subtree(const struct redux_own_captures *redux_c,
                                                                  int redux_level, unsigned redux_first,
                                                                  unsigned redux_count,
                                                                  union redux_word *redux_words)
{
    union redux_word redux_right[REDUX_WORDS];
    unsigned redux_half = REDUX_FORM == 0 ? 1024 : 1;
    if (redux_count <= redux_half) {
        redux_own_loop.redux_cpu[redux_level - 1].redux_tile(
            redux_c, REDUX_FORM == 0 ? 0 : redux_first, REDUX_FORM == 0 ? redux_first : 0,
            REDUX_FORM == 0 ? redux_count : (unsigned)redux_c->redux_length, redux_words);
        return;
    }
    while (2 * redux_half < redux_count)
        redux_half *= 2;
    redux_own_subtree(redux_c, redux_level, redux_first, redux_half, redux_words);
    redux_own_subtree(redux_c, redux_level, redux_first + redux_half, redux_count - redux_half, redux_right);
    redux_own_combine(redux_words, redux_right);
}
#endif

/* Runs a small loop over host data without the library: a few tiles, or up to 32 rows of up to a tile. */
REDUX_INLINE void redux_own_run_small(const struct redux_own_captures *redux_c, int redux_level,
                                      union redux_word *redux_words)
{
#ifdef REDUX_DENSE_SECTIONS
    redux_own_loop.redux_cpu[redux_level - 1].redux_tile(
        redux_c, 0, 0, REDUX_FORM == 0 ? 1 : (unsigned)redux_c->redux_length, redux_words);
#elif REDUX_FORM == 0
    if (REDUX_TRAITS & REDUX_LONG_TILES || redux_c->redux_trips <= 1024)
        redux_own_loop.redux_cpu[redux_level - 1].redux_tile(redux_c, 0, 0, (unsigned)redux_c->redux_trips,
                                                             redux_words);
    else
        redux_own_subtree(redux_c, redux_level, 0, (unsigned)redux_c->redux_trips, redux_words);
#else
#if REDUX_FORM == 2
    if (REDUX_TRAITS & REDUX_ROWS_IN_TILES)
        redux_own_loop.redux_cpu[redux_level - 1].redux_tile(
            redux_c, 0, 0, (unsigned)(redux_c->redux_rows * redux_c->redux_length), redux_words);
    else if (redux_c->redux_length > 32)
        redux_own_subtree(redux_c, redux_level, 0, (unsigned)redux_c->redux_rows, redux_words);
    else
#endif
        redux_own_loop.redux_cpu[redux_level - 1].redux_rows(redux_c, 0, (unsigned)redux_c->redux_rows,
                                                             redux_words);
#endif
    if (redux_own_finish(redux_c, redux_words))
        redux_own_serial(redux_c, redux_words);
}

#undef REDUX_ROWS
#undef REDUX_READ_ONLY
#undef REDUX_BYTE_LOADS
#undef REDUX_COUNTS_BITS
#undef REDUX_LANE_BY_LANE
#undef REDUX_DENSE_SECTIONS
#undef REDUX_AVX2_ROWS
#undef REDUX_AVX512_ROWS
#undef REDUX_ROWS_AT_ONCE
#undef REDUX_LAST_TRIPS
#undef REDUX_WIDE_ROWS
#undef REDUX_LIBM
#undef REDUX_TILE
#undef REDUX_TAKE_TILE
#undef REDUX_WHERE
#undef REDUX_PREFER
#undef REDUX_COST
#undef REDUX_GPU
#undef REDUX_TRAITS
#undef REDUX_BINNED_COUNT
#undef REDUX_BINNED
#undef REDUX_TESTS
#undef REDUX_SCANS
#undef REDUX_RUN
#undef REDUX_ONE_LANE
#undef REDUX_PLAIN_MERGE
#undef REDUX_DEFERS_SCALING
#undef REDUX_FORM
#undef REDUX_FIELDS
#undef REDUX_VECTORISE
#undef REDUX_WORDS
#undef REDUX_ORDER_FREE
#undef REDUX_
