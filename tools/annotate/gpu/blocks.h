/* One loop's code for the GPU: the blocks that redux/loop.h describes. It follows redux/template.h, and the
 * rewriter also defines:
 *
 *   REDUX_TAIL         how far to unroll the loop over a lane's last few terms
 *   REDUX_HAS_BATCHES  0 if a lane takes all its terms as it does those
 *   REDUX_TAKES_FOURS  1 if a lane may take four neighbouring terms, which REDUX_(load_four) loads for
 *   REDUX_HAS_GROUPS   1 if a group of lanes can take a row
 *   REDUX_HAS_PASSED   whether this run may do without its tests of addresses
 *   REDUX_(receive)    fetches the captures, and REDUX_(send) hands over a state
 *   REDUX_(load)       makes a term's loads ahead, and REDUX_(prefetch) sends for a stencil's row
 */
#define redux_own_close_lane REDUX_(close_lane)
#define redux_own_load REDUX_(load)
#define redux_own_load_four REDUX_(load_four)
#define redux_own_loads REDUX_(loads)
#define redux_own_open_lane REDUX_(open_lane)
#define redux_own_prefetch REDUX_(prefetch)
#define redux_own_receive REDUX_(receive)
#define redux_own_row_number REDUX_(row_number)
#define redux_own_send REDUX_(send)
#define redux_own_take_fours REDUX_(take_fours)
#define redux_own_take_row REDUX_(take_row)

REDUX_INLINE redux_u64 redux_own_row_number(void)
{
    redux_u64 redux_number;
    __asm__("mov.b64 %0, %%redux_row;" : "=l"(redux_number));
    return redux_number;
}

/* A run whose addresses are known to pass their tests takes a copy of the code that has none, and so can have
 * many loads in flight. */
#define REDUX_WITH_OR_WITHOUT_TESTS(take, ...)                                                               \
    (REDUX_HAS_PASSED ? take(1, ##__VA_ARGS__) : take(0, ##__VA_ARGS__))

#ifdef REDUX_LIBM
#define REDUX_BATCHES_WAY (REDUX_LIBM == REDUX_LIBM_SPECULATIVE ? REDUX_LIBM : 0)
#else
#define REDUX_BATCHES_WAY 0
#endif

/* Narrow elements are loaded as whole words, which may reach a little beyond a tile. So this leaves a row's
 * first and last tiles, and returns whether it has taken the lane's share of this one. */
REDUX_INLINE int redux_own_take_fours(const struct redux_own_captures *redux_c,
                                      struct redux_own_state *redux_a, const struct redux_row *redux_row,
                                      redux_u64 redux_tile, unsigned redux_lane)
{
#if REDUX_TAKES_FOURS
    struct redux_own_loads redux_loads[8][4];
    if (redux_tile == 0 || redux_tile + 1024 + 8 > redux_row->redux_length)
        return 0;
#pragma unroll
    for (int redux_k = 0; redux_k < 8; redux_k++)
        redux_own_load_four(redux_c, redux_row, redux_tile + 4 * redux_lane, 128 * redux_k,
                            redux_loads[redux_k]);
#pragma unroll
    for (int redux_k = 0; redux_k < 32; redux_k++)
        redux_own_term(redux_c, redux_a, redux_row, redux_tile + 4 * redux_lane,
                       redux_k / 4 * 128 + redux_k % 4, 0, &redux_loads[redux_k / 4][redux_k % 4]);
#endif
    return REDUX_TAKES_FOURS;
}

/* All the loads of a batch of terms are issued before the first of them is used. If a speculative batch meets
 * an unusual argument, it and the rest are taken as the last few are. */
#define REDUX_LANE(unroll, prefetches)                                                                       \
    REDUX_INLINE void redux_own_take_lane##unroll(int redux_passed)                                          \
    {                                                                                                        \
        struct redux_own_captures redux_c;                                                                   \
        struct redux_own_state redux_a;                                                                      \
        struct redux_own_loads redux_loads[unroll];                                                          \
        struct redux_row redux_row;                                                                          \
        redux_u64 redux_first;                                                                               \
        unsigned redux_count = redux_own_open_lane(&redux_c, &redux_a, &redux_row, &redux_first);            \
        redux_c.redux_passed = redux_passed;                                                                 \
        const unsigned redux_lane = __nvvm_read_ptx_sreg_tid_x() % 32;                                       \
        if ((prefetches) && redux_lane < redux_count)                                                        \
            redux_own_prefetch(&redux_c, &redux_row, (redux_i64)redux_first + 31 * redux_lane);              \
        unsigned redux_note = 0;                                                                             \
        redux_row.redux_notes = &redux_note;                                                                 \
        redux_row.redux_libm = REDUX_BATCHES_WAY;                                                            \
        if (redux_own_take_fours(&redux_c, &redux_a, &redux_row, redux_first - redux_lane, redux_lane))      \
            redux_count = 0;                                                                                 \
        _Pragma("nounroll") for (; REDUX_HAS_BATCHES && redux_count >= (unroll);                             \
                                 redux_count -= (unroll), redux_first += 32 * (unroll))                      \
        {                                                                                                    \
            const struct redux_own_state redux_before = redux_a;                                             \
            _Pragma("unroll") for (int redux_k = 0; redux_k < (unroll); redux_k++)                           \
                redux_own_load(&redux_c, &redux_row, redux_first, 32 * redux_k, &redux_loads[redux_k]);      \
            _Pragma("unroll") for (int redux_k = 0; redux_k < (unroll); redux_k++) redux_own_term(           \
                &redux_c, &redux_a, &redux_row, redux_first, 32 * redux_k, 0, &redux_loads[redux_k]);        \
            if (!REDUX_LIKELY(!redux_note)) {                                                                \
                redux_a = redux_before;                                                                      \
                break;                                                                                       \
            }                                                                                                \
        }                                                                                                    \
        redux_row.redux_libm = 0;                                                                            \
        redux_own_close_lane(&redux_c, &redux_a, &redux_row, redux_first, redux_count);                      \
    }                                                                                                        \
    void redux_block_lane##unroll(void)                                                                      \
    {                                                                                                        \
        REDUX_WITH_OR_WITHOUT_TESTS(redux_own_take_lane##unroll);                                            \
    }

REDUX_INLINE unsigned redux_own_open_lane(struct redux_own_captures *redux_c, struct redux_own_state *redux_a,
                                          struct redux_row *redux_row, redux_u64 *redux_first)
{
    unsigned redux_count;
    __asm__("mov.b64 %0, %%redux_first;" : "=l"(*redux_first));
    __asm__("mov.b32 %0, %%redux_count;" : "=r"(redux_count));
    redux_own_receive(redux_c);
    redux_own_begin(redux_c, redux_a);
    redux_own_find_row(redux_c, REDUX_FORM == 2 ? redux_own_row_number() : 0, redux_row);
    redux_u64 redux_left = redux_steps((redux_i64)(redux_row->redux_length - *redux_first), 32);
    return REDUX_FORM == 2 && redux_left < redux_count ? (unsigned)redux_left : redux_count;
}

REDUX_INLINE void redux_own_close_lane(const struct redux_own_captures *redux_c,
                                       struct redux_own_state *redux_a, const struct redux_row *redux_row,
                                       redux_u64 redux_first, unsigned redux_count)
{
    union redux_word redux_words[REDUX_WORDS];
    struct redux_own_loads redux_loads[REDUX_TAIL];
#pragma nounroll
    for (int redux_left = (int)redux_count; redux_left > 0;
         redux_left -= REDUX_TAIL, redux_first += 32 * REDUX_TAIL) {
#pragma unroll
        for (int redux_k = 0; redux_k < REDUX_TAIL; redux_k++) /* past the end, loads the last again */
            redux_own_load(redux_c, redux_row, redux_first,
                           32 * (redux_k < redux_left ? redux_k : redux_left - 1), &redux_loads[redux_k]);
#pragma unroll
        for (int redux_k = 0; redux_k < REDUX_TAIL; redux_k++)
            if (redux_k < redux_left)
                redux_own_term(redux_c, redux_a, redux_row, redux_first, 32 * redux_k, 0,
                               &redux_loads[redux_k]);
    }
    redux_own_close(redux_a);
    redux_own_pack(redux_a, redux_words);
    redux_own_send(redux_words);
}

#if REDUX_FORM != 0 && !defined REDUX_DENSE_SECTIONS
REDUX_INLINE void redux_own_take_row(int redux_passed, int redux_group)
{
    struct redux_own_captures redux_c;
    struct redux_own_state redux_a;
    union redux_word redux_words[REDUX_WORDS];
    redux_own_receive(&redux_c);
    redux_c.redux_passed = redux_passed;
    redux_c.redux_group = redux_group;
    redux_own_begin(&redux_c, &redux_a);
    redux_own_whole_row(&redux_c, &redux_a, redux_own_row_number(), 0, 0, 0);
    redux_own_close(&redux_a);
    redux_own_pack(&redux_a, redux_words);
    redux_own_send(redux_words);
}

void redux_block_row(void)
{
    REDUX_WITH_OR_WITHOUT_TESTS(redux_own_take_row, 0);
}
#endif

#if REDUX_HAS_GROUPS
void redux_block_group(void)
{
    REDUX_WITH_OR_WITHOUT_TESTS(redux_own_take_row, 1);
}
#endif

void redux_block_serial(void)
{
    struct redux_own_captures redux_c;
    union redux_word redux_words[REDUX_WORDS];
    redux_own_receive(&redux_c);
    redux_own_as_written(&redux_c, redux_words);
    redux_own_send(redux_words);
}
