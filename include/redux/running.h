/* A loop's code for its scans, and for the accumulators that the program's own function merges.
 * redux/cpu.h includes this. Each group of macros is defined only if the loop has such accumulators:
 *
 *   REDUX_SCANNED(F)     F(type, name, number) for each scan; REDUX_SCAN_COUNT is how many there are
 *   REDUX_SCANS_EXACTLY, REDUX_BATCH   the members of struct redux_scans with those names
 *   REDUX_SHARES_LIBM    how vectors of shares may take redux's libm
 *   REDUX_STOPPED(a)     why a state's terms have stopped short, or 0
 *   REDUX_(share)        as REDUX_(term), but only adds the term's shares to the scans
 *
 *   REDUX_MERGED(F)      F(type, name, first word, words of the value) for each
 */

#ifndef REDUX_RUNNING_NAMES
#define REDUX_RUNNING_NAMES
#define redux_own_find_shares REDUX_(find_shares)
#define redux_own_scans REDUX_(scans)
#define redux_own_share REDUX_(share)
#define redux_own_starts REDUX_(starts)
#define redux_own_take_results REDUX_(take_results)
#define redux_own_take_shares REDUX_(take_shares)

/* The library's arrays have no narrower elements than 32 bits. */
#define REDUX_WIDENED(type) __typeof__((type)0 + 0)
#endif

#ifndef __NVPTX__

#ifdef REDUX_SCANNED
#define REDUX_SHARE_ARRAY(type, name, k) REDUX_WIDENED(type) *const redux_array##k = redux_arrays[k];
#define REDUX_PUT_SHARE(type, name, k) redux_array##k[redux_at] = redux_a.name;

REDUX_INLINE void redux_own_find_shares(const struct redux_own_captures *redux_c,
                                        const struct redux_row *redux_row, redux_u64 redux_first,
                                        int redux_count, void *const *redux_arrays)
{
    REDUX_SCANNED(REDUX_SHARE_ARRAY)
    int redux_at;
#if REDUX_VECTORISE && !defined __clang__
#pragma GCC ivdep
#endif
    for (redux_at = 0; redux_at < redux_count; redux_at++) {
        struct redux_own_state redux_a;
        redux_own_begin(redux_c, &redux_a);
        redux_own_share(redux_c, &redux_a, redux_row, redux_first, redux_at, 0, 0);
        REDUX_SCANNED(REDUX_PUT_SHARE)
    }
}

#define REDUX_SHARES_FOR(name, inlines_libm, attributes)                                                     \
    attributes REDUX_STATIC void REDUX_(name)(const void *redux_captures, redux_u64 redux_first,             \
                                              unsigned redux_count, void *const *redux_arrays)               \
    {                                                                                                        \
        const struct redux_own_captures redux_c = *(const struct redux_own_captures *)redux_captures;        \
        struct redux_row redux_row;                                                                          \
        redux_own_find_row(&redux_c, 0, &redux_row);                                                         \
        if ((inlines_libm) && __FLT_EVAL_METHOD__ % 16 == 0 && sizeof(1.0) == sizeof(double))                \
            redux_row.redux_libm = REDUX_SHARES_LIBM;                                                        \
        redux_own_find_shares(&redux_c, &redux_row, redux_first, (int)redux_count, redux_arrays);            \
    }

REDUX_SHARES_FOR(generic_shares, 0, )
#if defined __x86_64__ && defined __OPTIMIZE__
REDUX_SHARES_FOR(avx2_shares, 1, REDUX_FOR_AVX2)
REDUX_SHARES_FOR(avx512_shares, 1, REDUX_FOR_AVX512)
#define REDUX_SHARES(level) REDUX_(level##_shares)
#else
#define REDUX_SHARES(level) REDUX_(generic_shares)
#endif

REDUX_STATIC void redux_own_starts(const void *redux_captures, union redux_word *redux_words)
{
    struct redux_own_state redux_a;
    redux_own_start((const struct redux_own_captures *)redux_captures, &redux_a);
    redux_own_pack(&redux_a, redux_words);
}

static const struct redux_scans redux_own_scans = {
    REDUX_SCAN_COUNT,    REDUX_BATCH,      __builtin_offsetof(struct redux_own_captures, redux_prefixes),
    REDUX_SCANS_EXACTLY, redux_own_starts, {REDUX_SHARES(generic), REDUX_SHARES(avx2), REDUX_SHARES(avx512)}};
#define REDUX_SCANS &redux_own_scans
#undef REDUX_SHARES
#else
#define REDUX_SCANS 0
#endif

#else /* The blocks that redux/loop.h describes. */

/* The numbers in a register's name must be constants as they are written. */
#define REDUX_RECEIVE(word, name) __asm__("mov.b64 %0, %%redux_" #name ";" : "=l"(word))
#define REDUX_SEND(word, name) __asm__ volatile("mov.b64 %%redux_" #name ", %0;" : : "l"(word))

#ifdef REDUX_SCANNED
#define REDUX_EACH_IN_BATCH _Pragma("unroll") for (int redux_k = 0; redux_k < REDUX_BATCH; redux_k++)
#define REDUX_PUT_SHARE(type, name, k)                                                                       \
    {                                                                                                        \
        const REDUX_WIDENED(type) redux_share = redux_a.name;                                                \
        redux_shares[redux_k][k] = 0;                                                                        \
        __builtin_memcpy(&redux_shares[redux_k][k], &redux_share, sizeof redux_share);                       \
    }

/* All the loads of a whole batch are issued before the first of them is used. */
REDUX_INLINE void redux_own_take_shares(redux_u64 (*redux_shares)[REDUX_SCAN_COUNT], int redux_whole)
{
    struct redux_own_captures redux_c;
    struct redux_own_state redux_a;
    struct redux_own_loads redux_loads[REDUX_BATCH];
    struct redux_row redux_row;
    redux_u64 redux_first, redux_stopped = 0;
    const int redux_count = (int)redux_own_open_lane(&redux_c, &redux_a, &redux_row, &redux_first);
    REDUX_EACH_IN_BATCH
    if (redux_whole)
        redux_own_load(&redux_c, &redux_row, redux_first, 32 * redux_k, &redux_loads[redux_k]);
    REDUX_EACH_IN_BATCH
    {
        redux_own_begin(&redux_c, &redux_a);
        if (redux_whole || redux_k < redux_count)
            redux_own_share(&redux_c, &redux_a, &redux_row, redux_first, 32 * redux_k, 0,
                            redux_whole ? &redux_loads[redux_k] : 0);
        redux_stopped |= REDUX_STOPPED(&redux_a);
        REDUX_SCANNED(REDUX_PUT_SHARE)
    }
    REDUX_SEND(redux_stopped, stopped);
}

REDUX_INLINE void redux_own_take_results(redux_u64 (*redux_before)[REDUX_SCAN_COUNT],
                                         redux_u64 (*redux_after)[REDUX_SCAN_COUNT],
                                         union redux_word *redux_words, int redux_whole)
{
    enum { REDUX_AHEAD = REDUX_BATCH < 8 ? REDUX_BATCH : 8 };
    struct redux_own_captures redux_c;
    struct redux_own_state redux_a;
    struct redux_own_loads redux_loads[REDUX_AHEAD];
    struct redux_row redux_row;
    redux_u64 redux_first;
    const int redux_count = (int)redux_own_open_lane(&redux_c, &redux_a, &redux_row, &redux_first);
    if (REDUX_BATCH < 32 && redux_own_row_number() > 0)
        redux_own_unpack(&redux_a, redux_words);
    REDUX_EACH_IN_BATCH
    {
#pragma unroll
        for (int redux_j = 0; redux_whole && redux_k % REDUX_AHEAD == 0 && redux_j < REDUX_AHEAD; redux_j++)
            redux_own_load(&redux_c, &redux_row, redux_first, 32 * (redux_k + redux_j),
                           &redux_loads[redux_j]);
        __builtin_memcpy(redux_c.redux_around[0], redux_before[redux_k], sizeof redux_c.redux_around[0]);
        __builtin_memcpy(redux_c.redux_around[1], redux_after[redux_k], sizeof redux_c.redux_around[1]);
        if (redux_whole || redux_k < redux_count)
            redux_own_term(&redux_c, &redux_a, &redux_row, redux_first, 32 * redux_k, 0,
                           redux_whole ? &redux_loads[redux_k % REDUX_AHEAD] : 0);
    }
    if (REDUX_BATCH == 32 || redux_own_row_number() + REDUX_BATCH == 32)
        redux_own_close(&redux_a);
    redux_own_pack(&redux_a, redux_words);
}

/* REDUX_BATCHED(F) is F(row, number) for each row of a batch and each scan, and REDUX_ALL_WORDS(F) is
 * F(word). */
#define REDUX_SEND_SHARE(row, k) REDUX_SEND(redux_shares[row][k], after##row##_##k);
#define REDUX_RECEIVE_PREFIXES(row, k)                                                                       \
    REDUX_RECEIVE(redux_before[row][k], before##row##_##k);                                                  \
    REDUX_RECEIVE(redux_after[row][k], after##row##_##k);
#define REDUX_RECEIVE_WORD(w) REDUX_RECEIVE(redux_words[w].redux_u, word##w);

#define REDUX_SCAN_BLOCKS(suffix, whole)                                                                     \
    void redux_block_shares##suffix(void)                                                                    \
    {                                                                                                        \
        redux_u64 redux_shares[REDUX_BATCH][REDUX_SCAN_COUNT];                                               \
        redux_own_take_shares(redux_shares, whole);                                                          \
        REDUX_BATCHED(REDUX_SEND_SHARE)                                                                      \
    }                                                                                                        \
    void redux_block_results##suffix(void)                                                                   \
    {                                                                                                        \
        redux_u64 redux_before[REDUX_BATCH][REDUX_SCAN_COUNT], redux_after[REDUX_BATCH][REDUX_SCAN_COUNT];   \
        union redux_word redux_words[REDUX_WORDS];                                                           \
        REDUX_BATCHED(REDUX_RECEIVE_PREFIXES)                                                                \
        REDUX_ALL_WORDS(REDUX_RECEIVE_WORD)                                                                  \
        redux_own_take_results(redux_before, redux_after, redux_words, whole);                               \
        redux_own_send(redux_words);                                                                         \
    }
REDUX_SCAN_BLOCKS(_whole, 1)
REDUX_SCAN_BLOCKS(_partial, 0)
#endif

#ifdef REDUX_MERGED
#define REDUX_RECEIVE_BOTH(w)                                                                                \
    REDUX_RECEIVE(redux_words[w].redux_u, word##w);                                                          \
    REDUX_RECEIVE(redux_others[w].redux_u, next##w);
#define REDUX_MERGE_ONE(type, name, first, words)                                                            \
    if (redux_own_row_number() == (first)) {                                                                 \
        type redux_into, redux_next;                                                                         \
        __builtin_memcpy(&redux_into, redux_words + 1, sizeof redux_into);                                   \
        __builtin_memcpy(&redux_next, redux_others + 1, sizeof redux_next);                                  \
        REDUX_(merge_##name)(&redux_into, &redux_next);                                                      \
        __builtin_memcpy(redux_words + 1, &redux_into, sizeof redux_into);                                   \
    }

void redux_block_merge(void)
{
    union redux_word redux_words[REDUX_WORDS], redux_others[REDUX_WORDS];
    REDUX_ALL_WORDS(REDUX_RECEIVE_BOTH)
    REDUX_MERGED(REDUX_MERGE_ONE)
    redux_own_send(redux_words);
}
#endif

#endif

#undef REDUX_SCANNED
#undef REDUX_SCAN_COUNT
#undef REDUX_SCANS_EXACTLY
#undef REDUX_BATCH
#undef REDUX_BATCHED
#undef REDUX_ALL_WORDS
#undef REDUX_STOPPED
#undef REDUX_SHARES_LIBM
#undef REDUX_MERGED
