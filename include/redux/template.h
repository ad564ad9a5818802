/* One loop's code, around the parts that redux-annotate writes: what both devices share, and then the CPU's.
 * A rewritten file includes this once for each loop, having defined:
 *
 *   REDUX_(name)       the loop's own version of a name
 *   REDUX_FORM         0, 1 or 2: light, heavy or nest (see redux/loop.h)
 *   REDUX_FIELDS(F)    F(type, name, operator) for each member of struct REDUX_(state)
 *   REDUX_WORDS        how many words the state packs into
 *   REDUX_RUN          how many iterations a heavy loop has in a row
 *   REDUX_ORDER_FREE   1 if the results cannot depend on how terms are grouped
 *   REDUX_VECTORISE    1 if the terms share no scratch memory
 *   REDUX_ONE_LANE     1 if a tile's terms are best taken one after another, which then gives the same bits;
 *                      2 if they also scatter, so that they cannot fill vectors; 3 if gcc knows
 *                      best how to fill vectors with them
 *   REDUX_PLAIN_MERGE  1 if each member merges by its operator, and all are real scalars
 *   REDUX_DEFERS_SCALING
 *                      1 if lanes may scale their products later, with REDUX_(catch_up) and REDUX_(strayed)
 *   REDUX_WHERE, REDUX_TRAITS, REDUX_PREFER, REDUX_COST, REDUX_GPU, REDUX_BINNED_COUNT, REDUX_BINNED
 *                      the members of struct redux_loop with those names
 *   REDUX_ROWS_AT_ONCE if defined, how many rows REDUX_(side_by_side) takes, each into a state of its own.
 *                      They lie within one run of the innermost header, whose trips are the capture
 *                      REDUX_LAST_TRIPS
 *   REDUX_DENSE_SECTIONS
 *                      if defined, see redux/dense.h
 *   REDUX_READ_ONLY(F) CPU: F(member) for each captured pointer to memory that no term stores to
 *   REDUX_BYTE_LOADS   if defined, how many of a term's bytes REDUX_(widen) can copy ahead into shorts
 *   REDUX_COUNTS_BITS  if defined, a term calls __builtin_popcount or its kin
 *   REDUX_LANE_BY_LANE if defined, the terms cannot fill vectors, and need not be taken in order
 *   REDUX_(begin)      sets a state to the identity
 *   REDUX_(start)      sets it to the starting values
 *   REDUX_(term)       applies one term to a state
 *   REDUX_(close)      follows a lane's last term
 *   REDUX_(merge)      a = a op b
 *   REDUX_(settle)     follows up to six levels of merges
 *   REDUX_(conclude)   brings in the starting values
 *   REDUX_(pack)       turns a state into words, and REDUX_(unpack) back
 *   REDUX_(find_row)   gives a row's indices and length
 */

#ifndef REDUX_TEMPLATE_NAMES
#define REDUX_TEMPLATE_NAMES
#define redux_own_accumulators REDUX_(accumulators)
#define redux_own_as_written REDUX_(as_written)
#define redux_own_begin REDUX_(begin)
#define redux_own_captures REDUX_(captures)
#define redux_own_clip REDUX_(clip)
#define redux_own_close REDUX_(close)
#define redux_own_combine REDUX_(combine)
#define redux_own_conclude REDUX_(conclude)
#define redux_own_find_row REDUX_(find_row)
#define redux_own_finish REDUX_(finish)
#define redux_own_four_rows REDUX_(four_rows)
#define redux_own_speculative_row REDUX_(speculative_row)
#define redux_own_loop REDUX_(loop)
#define redux_own_merge REDUX_(merge)
#define redux_own_pack REDUX_(pack)
#define redux_own_pair_rows REDUX_(pair_rows)
#define redux_own_plan REDUX_(plan)
#define redux_own_push REDUX_(push)
#define redux_own_rows REDUX_(rows)
#define redux_own_run_small REDUX_(run_small)
#define redux_own_settle REDUX_(settle)
#define redux_own_serial REDUX_(serial)
#define redux_own_side_by_side REDUX_(side_by_side)
#define redux_own_start REDUX_(start)
#define redux_own_state REDUX_(state)
#define redux_own_subtree REDUX_(subtree)
#define redux_own_term REDUX_(term)
#define redux_own_unpack REDUX_(unpack)
#define redux_own_whole_row REDUX_(whole_row)

/* The linker gathers the loops, so that they can be compiled for a GPU before they run. */
#define REDUX_LOOPS_SECTION "redux_loops" REDUX_EXPANSION(REDUX_WRITTEN_FOR)
extern const struct redux_loop *const redux_loops_start[] __asm__("__start_" REDUX_LOOPS_SECTION)
    __attribute__((__weak__, __visibility__("hidden")));
extern const struct redux_loop *const redux_loops_end[] __asm__("__stop_" REDUX_LOOPS_SECTION)
    __attribute__((__weak__, __visibility__("hidden")));

#define REDUX_FOR_AVX2 __attribute__((__target__("avx2,fma,bmi2")))
#ifdef __clang__
#define REDUX_FOR_AVX512_WITH(more)                                                                          \
    __attribute__((__target__("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2" more), __min_vector_width__(512)))
#else
#define REDUX_FOR_AVX512_WITH(more)                                                                          \
    __attribute__((__target__("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2,prefer-vector-width=512" more)))
#endif
#define REDUX_FOR_AVX512 REDUX_FOR_AVX512_WITH("")

/* gcc 12 may overlook that a vector is stored to the stack through another register, and not align the frame.
 */
#if defined __x86_64__ && !defined __clang__
#define REDUX_ALIGN_FRAME()                                                                                  \
    __extension__({                                                                                          \
        char redux_line[64] __attribute__((__aligned__(64)));                                                \
        __asm__ volatile("" : "=m"(redux_line));                                                             \
    })
#else
#define REDUX_ALIGN_FRAME() (void)0
#endif

/* Compilers heed `restrict` only on parameters. */
#define REDUX_READ_ONLY_ARGUMENT(member) , ((const struct redux_own_captures *)redux_captures)->member
#define REDUX_READ_ONLY_PARAMETER(member) , void *__restrict redux_read_only_##member
#define REDUX_TAKE_READ_ONLY(member) redux_c.member = redux_read_only_##member;

#define REDUX_ROWS_FOR(name, libm, is_wide, attributes)                                                      \
    REDUX_STATIC attributes void REDUX_(name)(const void *redux_captures, redux_u64 redux_first,             \
                                              unsigned redux_count, union redux_word *redux_words)           \
    {                                                                                                        \
        REDUX_ALIGN_FRAME();                                                                                 \
        redux_own_pair_rows(redux_captures, redux_first, redux_count, redux_words, libm,                     \
                            is_wide REDUX_READ_ONLY(REDUX_READ_ONLY_ARGUMENT));                              \
    }

/* redux/tile.h or redux/dense.h defines REDUX_TAKE_TILE. */
#define REDUX_TILE_FOR(name, masked, inlines_libm, attributes)                                               \
    attributes REDUX_STATIC void REDUX_(name)(const void *redux_captures, redux_u64 redux_number,            \
                                              redux_u64 redux_first, unsigned redux_count,                   \
                                              union redux_word *redux_words)                                 \
    {                                                                                                        \
        REDUX_ALIGN_FRAME();                                                                                 \
        REDUX_TAKE_TILE(masked, inlines_libm);                                                               \
    }

#define REDUX_EACH_OF_FOUR(k) _Pragma("GCC unroll 4") for (k = 0; k < 4; k++)
#endif

/* How many of these terms a row has. */
REDUX_INLINE unsigned redux_own_clip(const struct redux_row *redux_row, redux_u64 redux_first,
                                     unsigned redux_count)
{
#ifndef REDUX_DENSE_SECTIONS
    if (REDUX_FORM != 2)
        return redux_count;
#endif
    if (redux_first + redux_count <= redux_row->redux_length)
        return redux_count;
    return redux_first < redux_row->redux_length ? (unsigned)(redux_row->redux_length - redux_first) : 0;
}

/* One whole row, left to right. */
REDUX_INLINE void redux_own_whole_row(const struct redux_own_captures *redux_c,
                                      struct redux_own_state *redux_a, redux_u64 redux_number,
                                      int redux_in_order, unsigned redux_libm, unsigned *redux_note)
{
    struct redux_row redux_row;
    redux_u64 redux_at;
    redux_own_find_row(redux_c, redux_number, &redux_row);
    redux_row.redux_libm = redux_libm;
    redux_row.redux_notes = redux_note;
    for (redux_at = 0; redux_at < redux_row.redux_length; redux_at++)
        redux_own_term(redux_c, redux_a, &redux_row, redux_row.redux_first + redux_at, 0, redux_in_order, 0);
}

REDUX_INLINE void redux_own_as_written(const struct redux_own_captures *redux_c,
                                       union redux_word *redux_words)
{
    struct redux_own_state redux_a;
    redux_u64 redux_number;
    redux_own_start(redux_c, &redux_a);
    for (redux_number = 0; redux_number < (REDUX_FORM == 0 ? 1 : redux_c->redux_rows); redux_number++)
        redux_own_whole_row(redux_c, &redux_a, redux_number, 1, 0, 0);
    redux_own_pack(&redux_a, redux_words);
}

#include "cpu.h"
