/* One loop's code for the CPU, or for the GPU, around the parts that redux-annotate writes. A rewritten file
 * includes this once for each loop, having defined:
 *
 *   REDUX_(name)       the loop's own version of a name
 *   REDUX_FORM         0, 1 or 2: light, heavy or nest (see redux-loop.h)
 *   REDUX_FIELDS(F)    F(type, name) for each member of struct REDUX_(state)
 *   REDUX_VECTORISE    1 if the terms share no scratch memory
 *   REDUX_(begin)      sets a state to the identity        REDUX_(start)     sets it to the starting values
 *   REDUX_(term)       applies one term to a state         REDUX_(close)     follows a lane's last term
 *   REDUX_(merge)      a = a op b                          REDUX_(conclude)  brings in the starting values
 *   REDUX_(pack), REDUX_(unpack)  to and from words        REDUX_(find_row)  a row's indices and length
 */

/* One whole row, left to right. */
REDUX_INLINE void REDUX_(whole_row)(const struct REDUX_(captures) * redux_c, struct REDUX_(state) * redux_a,
                                    redux_u64 redux_number, int redux_in_order)
{
    struct redux_row redux_row;
    redux_u64 redux_at;
    REDUX_(find_row)(redux_c, redux_number, &redux_row);
    for (redux_at = 0; redux_at < redux_row.redux_length; redux_at++)
        REDUX_(term)(redux_c, redux_a, &redux_row, REDUX_FORM == 1 ? redux_number : redux_at, 0, redux_in_order, 0);
}

REDUX_INLINE void REDUX_(as_written)(const struct REDUX_(captures) * redux_c, union redux_word *redux_words)
{
    struct REDUX_(state) redux_a;
    redux_u64 redux_number;
    REDUX_(start)(redux_c, &redux_a);
    for (redux_number = 0; redux_number < (REDUX_FORM == 0 ? 1 : redux_c->redux_rows); redux_number++)
        REDUX_(whole_row)(redux_c, &redux_a, redux_number, 1);
    REDUX_(pack)(&redux_a, redux_words);
}

#ifndef __NVPTX__

REDUX_STATIC void REDUX_(serial)(const void *redux_captures, union redux_word *redux_words)
{
    const struct REDUX_(captures) redux_c = *(const struct REDUX_(captures) *)redux_captures;
    REDUX_(as_written)(&redux_c, redux_words);
}

REDUX_STATIC void REDUX_(combine)(union redux_word *redux_left, const union redux_word *redux_right)
{
    struct REDUX_(state) redux_a, redux_b;
    REDUX_(unpack)(&redux_a, redux_left);
    REDUX_(unpack)(&redux_b, redux_right);
    REDUX_(merge)(&redux_a, &redux_b);
    REDUX_(pack)(&redux_a, redux_left);
}

static __inline__ int REDUX_(finish)(const void *redux_captures, union redux_word *redux_words)
{
    struct REDUX_(state) redux_a;
    int redux_again;
    REDUX_(unpack)(&redux_a, redux_words);
    redux_again = REDUX_(conclude)((const struct REDUX_(captures) *)redux_captures, &redux_a);
    REDUX_(pack)(&redux_a, redux_words);
    return redux_again;
}

#if REDUX_FORM != 0
REDUX_STATIC void REDUX_(rows)(const void *redux_captures, redux_u64 redux_first, unsigned redux_count,
                               union redux_word *redux_words)
{
    const struct REDUX_(captures) redux_c = *(const struct REDUX_(captures) *)redux_captures;
    struct REDUX_(state) redux_totals[32], redux_a;
    unsigned redux_k, redux_gap;
    REDUX_(begin)(&redux_c, &redux_totals[0]);
    for (redux_k = 0; redux_k < redux_count; redux_k++) {
        REDUX_(begin)(&redux_c, &redux_a);
        REDUX_(whole_row)(&redux_c, &redux_a, redux_first + redux_k, 0);
        REDUX_(close)(&redux_a);
        redux_totals[redux_k] = redux_a;
    }
    for (redux_gap = 1; redux_gap < redux_count; redux_gap *= 2)
        for (redux_k = 0; redux_k + redux_gap < redux_count; redux_k += 2 * redux_gap)
            REDUX_(merge)(&redux_totals[redux_k], &redux_totals[redux_k + redux_gap]);
    REDUX_(pack)(&redux_totals[0], redux_words);
}
#define REDUX_ROWS REDUX_(rows)
#else
#define REDUX_ROWS 0
#endif

#if REDUX_FORM != 1
/* An array for each member of the state, so that neighbouring lanes fill a vector. */
#define REDUX_LANE_ARRAY(type, name) type name[32] __attribute__((__aligned__(64)));
#define REDUX_GET_LANE(type, name) redux_a->name = redux_lanes->name[redux_lane];
#define REDUX_SET_LANE(type, name) redux_lanes->name[redux_lane] = redux_a->name;

#if !REDUX_VECTORISE
#define REDUX_LANES_ARE_INDEPENDENT
#elif defined __clang__
#define REDUX_LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define REDUX_LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

struct REDUX_(lanes) {
    REDUX_FIELDS(REDUX_LANE_ARRAY)
};

REDUX_INLINE void REDUX_(get)(const struct REDUX_(lanes) * redux_lanes, int redux_lane, struct REDUX_(state) * redux_a)
{
    REDUX_FIELDS(REDUX_GET_LANE)
}

REDUX_INLINE void REDUX_(set)(struct REDUX_(lanes) * redux_lanes, int redux_lane, const struct REDUX_(state) * redux_a)
{
    REDUX_FIELDS(REDUX_SET_LANE)
}

/* Gives the first `width` lanes one term each. */
REDUX_INLINE void REDUX_(sweep)(const struct REDUX_(captures) * redux_c, struct REDUX_(lanes) * redux_lanes,
                                const struct redux_row *redux_row, redux_u64 redux_first, int redux_width)
{
    int redux_lane;
    REDUX_LANES_ARE_INDEPENDENT
    for (redux_lane = 0; redux_lane < redux_width; redux_lane++) {
        struct REDUX_(state) redux_a;
        REDUX_(get)(redux_lanes, redux_lane, &redux_a);
        REDUX_(term)(redux_c, &redux_a, redux_row, redux_first, redux_lane, 0, 0);
        REDUX_(set)(redux_lanes, redux_lane, &redux_a);
    }
}

REDUX_INLINE void REDUX_(fold)(struct REDUX_(lanes) * redux_lanes, int redux_half)
{
    int redux_lane;
#ifndef __clang__
#pragma GCC unroll 1 /* unrolled, it would not be vectorised */
#endif
    for (redux_lane = 0; redux_lane < redux_half; redux_lane++) {
        struct REDUX_(state) redux_a, redux_b;
        REDUX_(get)(redux_lanes, redux_lane, &redux_a);
        REDUX_(get)(redux_lanes, redux_lane + redux_half, &redux_b);
        REDUX_(merge)(&redux_a, &redux_b);
        REDUX_(set)(redux_lanes, redux_lane, &redux_a);
    }
}

REDUX_INLINE void REDUX_(tile)(const void *redux_captures, redux_u64 redux_number, redux_u64 redux_first,
                               unsigned redux_count, union redux_word *redux_words)
{
    const struct REDUX_(captures) redux_c = *(const struct REDUX_(captures) *)redux_captures;
    struct REDUX_(lanes) redux_lanes;
    struct REDUX_(state) redux_a;
    struct redux_row redux_row;
    int redux_lane;
    REDUX_(find_row)(&redux_c, redux_number, &redux_row);
    if (REDUX_FORM == 2 && redux_first + redux_count > redux_row.redux_length)
        redux_count = redux_first < redux_row.redux_length ? (unsigned)(redux_row.redux_length - redux_first) : 0;
    REDUX_(begin)(&redux_c, &redux_a);
    for (redux_lane = 0; redux_lane < 32; redux_lane++)
        REDUX_(set)(&redux_lanes, redux_lane, &redux_a);
    for (; redux_count >= 32; redux_count -= 32, redux_first += 32)
        REDUX_(sweep)(&redux_c, &redux_lanes, &redux_row, redux_first, 32);
    REDUX_(sweep)(&redux_c, &redux_lanes, &redux_row, redux_first, (int)redux_count);
    for (redux_lane = 0; redux_lane < 32; redux_lane++) {
        REDUX_(get)(&redux_lanes, redux_lane, &redux_a);
        REDUX_(close)(&redux_a);
        REDUX_(set)(&redux_lanes, redux_lane, &redux_a);
    }
    REDUX_(fold)(&redux_lanes, 16);
    REDUX_(fold)(&redux_lanes, 8);
    REDUX_(fold)(&redux_lanes, 4);
    REDUX_(fold)(&redux_lanes, 2);
    REDUX_(fold)(&redux_lanes, 1);
    REDUX_(get)(&redux_lanes, 0, &redux_a);
    REDUX_(pack)(&redux_a, redux_words);
}

#define REDUX_TILE_FOR(name, attributes) \
    attributes static void REDUX_(name)(const void *redux_c, redux_u64 redux_number, redux_u64 redux_first, \
                                        unsigned redux_count, union redux_word *redux_words) \
    { \
        REDUX_(tile)(redux_c, redux_number, redux_first, redux_count, redux_words); \
    }

REDUX_TILE_FOR(generic, __attribute__((__unused__)))
#if defined __x86_64__ && defined __OPTIMIZE__
REDUX_TILE_FOR(avx2, __attribute__((__target__("avx2,fma,bmi2"))))
#ifdef __clang__
REDUX_TILE_FOR(avx512, __attribute__((__target__("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2"), __min_vector_width__(512))))
#else
REDUX_TILE_FOR(avx512, __attribute__((__target__("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2,prefer-vector-width=512"))))
#endif
#define REDUX_TILE(level) REDUX_(level)
#else
#define REDUX_TILE(level) REDUX_(generic)
#endif
#else
#define REDUX_TILE(level) 0
#endif

static void *REDUX_(plan);

static const struct redux_loop REDUX_(loop) = {
    REDUX_LOOP_VERSION,
    REDUX_WHERE,
    REDUX_FORM,
    REDUX_PREFER,
    REDUX_COST,
    sizeof(struct REDUX_(captures)),
    sizeof REDUX_(accumulators) / sizeof REDUX_(accumulators)[0],
    REDUX_(accumulators),
    {{REDUX_TILE(generic), REDUX_ROWS}, {REDUX_TILE(avx2), REDUX_ROWS}, {REDUX_TILE(avx512), REDUX_ROWS}},
    REDUX_(combine),
    REDUX_(finish),
    REDUX_(serial),
    REDUX_GPU,
    &REDUX_(plan)};

/* Runs a small loop over host data without the library: one tile, or up to 32 rows. */
REDUX_INLINE void REDUX_(run_small)(const struct REDUX_(captures) * redux_c, int redux_level, union redux_word *redux_words)
{
#if REDUX_FORM == 0
    REDUX_(loop).redux_cpu[redux_level - 1].redux_tile(redux_c, 0, 0, (unsigned)redux_c->redux_trips, redux_words);
#else
    (void)redux_level;
    REDUX_(rows)(redux_c, 0, (unsigned)redux_c->redux_rows, redux_words);
#endif
    if (REDUX_(finish)(redux_c, redux_words))
        REDUX_(serial)(redux_c, redux_words);
}

#undef REDUX_LANES_ARE_INDEPENDENT
#undef REDUX_ROWS
#undef REDUX_TILE
#undef REDUX_WHERE
#undef REDUX_PREFER
#undef REDUX_COST
#undef REDUX_GPU
#undef REDUX_FORM
#undef REDUX_FIELDS
#undef REDUX_VECTORISE
#undef REDUX_

#else /* The blocks that redux-loop.h describes. The rewriter adds REDUX_(receive), REDUX_(send) and REDUX_(load). */

REDUX_INLINE redux_u64 REDUX_(row_number)(void)
{
    redux_u64 redux_number;
    __asm__("mov.b64 %0, %%redux_row;" : "=l"(redux_number));
    return redux_number;
}

/* All the loads of a batch of terms are issued before the first of them is used. */
#define REDUX_LANE(unroll) \
    void redux_block_lane##unroll(void) \
    { \
        struct REDUX_(captures) redux_c; \
        struct REDUX_(state) redux_a; \
        struct REDUX_(loads) redux_loads[unroll]; \
        struct redux_row redux_row; \
        redux_u64 redux_first; \
        unsigned redux_count = REDUX_(open_lane)(&redux_c, &redux_a, &redux_row, &redux_first); \
        _Pragma("nounroll") for (; redux_count >= (unroll); redux_count -= (unroll), redux_first += 32 * (unroll)) \
        { \
            _Pragma("unroll") for (int redux_k = 0; redux_k < (unroll); redux_k++) \
                REDUX_(load)(&redux_c, &redux_row, redux_first, 32 * redux_k, &redux_loads[redux_k]); \
            _Pragma("unroll") for (int redux_k = 0; redux_k < (unroll); redux_k++) \
                REDUX_(term)(&redux_c, &redux_a, &redux_row, redux_first, 32 * redux_k, 0, &redux_loads[redux_k]); \
        } \
        REDUX_(close_lane)(&redux_c, &redux_a, &redux_row, redux_first, redux_count); \
    }

REDUX_INLINE unsigned REDUX_(open_lane)(struct REDUX_(captures) * redux_c, struct REDUX_(state) * redux_a,
                                        struct redux_row *redux_row, redux_u64 *redux_first)
{
    unsigned redux_count;
    __asm__("mov.b64 %0, %%redux_first;" : "=l"(*redux_first));
    __asm__("mov.b32 %0, %%redux_count;" : "=r"(redux_count));
    REDUX_(receive)(redux_c);
    REDUX_(begin)(redux_c, redux_a);
    REDUX_(find_row)(redux_c, REDUX_FORM == 2 ? REDUX_(row_number)() : 0, redux_row);
    redux_u64 redux_left = redux_steps((redux_i64)(redux_row->redux_length - *redux_first), 32);
    return REDUX_FORM == 2 && redux_left < redux_count ? (unsigned)redux_left : redux_count;
}

REDUX_INLINE void REDUX_(close_lane)(const struct REDUX_(captures) * redux_c, struct REDUX_(state) * redux_a,
                                     const struct redux_row *redux_row, redux_u64 redux_first, unsigned redux_count)
{
    union redux_word redux_words[REDUX_WORDS];
#pragma unroll REDUX_TAIL
    for (; redux_count; redux_count--, redux_first += 32)
        REDUX_(term)(redux_c, redux_a, redux_row, redux_first, 0, 0, 0);
    REDUX_(close)(redux_a);
    REDUX_(pack)(redux_a, redux_words);
    REDUX_(send)(redux_words);
}

#if REDUX_FORM != 0
void redux_block_row(void)
{
    struct REDUX_(captures) redux_c;
    struct REDUX_(state) redux_a;
    union redux_word redux_words[REDUX_WORDS];
    REDUX_(receive)(&redux_c);
    REDUX_(begin)(&redux_c, &redux_a);
    REDUX_(whole_row)(&redux_c, &redux_a, REDUX_(row_number)(), 0);
    REDUX_(close)(&redux_a);
    REDUX_(pack)(&redux_a, redux_words);
    REDUX_(send)(redux_words);
}
#endif

void redux_block_serial(void)
{
    struct REDUX_(captures) redux_c;
    union redux_word redux_words[REDUX_WORDS];
    REDUX_(receive)(&redux_c);
    REDUX_(as_written)(&redux_c, redux_words);
    REDUX_(send)(redux_words);
}

#endif
