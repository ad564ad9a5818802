/* A loop whose sections are dense. redux/template.h includes this in place of the tiles and rows, given:
 *
 *   REDUX_DENSE_SECTIONS(F)  F(member) for the storage of each section among the captures
 *   REDUX_DENSE_BATCH        GPU: how many rows' loads to issue together
 *
 * Its rows are cut into runs, each of which adds its terms in order to its own copy of the sections. A light
 * loop counts as rows of one column. Columns update different cells, so they fill a vector or a warp. */

#ifndef REDUX_DENSE_NAMES
#define REDUX_DENSE_NAMES
#define redux_own_dense_run REDUX_(dense_run)
#define redux_own_dense_tile REDUX_(dense_tile)
#define redux_own_find_dense_row REDUX_(find_dense_row)

/* As parameters, the cells are known to overlap nothing, and may stay in registers. */
#define REDUX_CELLS_PARAMETER(member) , void *__restrict member
#define REDUX_CELLS_ARGUMENT(member) , redux_c->member.redux_cells
#define REDUX_TAKE_CELLS(member)                                                                             \
    redux_c.member.redux_cells = member;                                                                     \
    redux_rows = redux_c.member.redux_run_rows;
#define REDUX_MOVE_TO_COPY(member)                                                                           \
    redux_c->member.redux_cells =                                                                            \
        (char *)redux_c->member.redux_cells + redux_run * REDUX_COPY_STRIDE(redux_c->member.redux_bytes);

#define REDUX_DENSE_TILE_FOR(name, attributes)                                                               \
    attributes REDUX_STATIC void REDUX_(name)(const void *redux_c, redux_u64 redux_run,                      \
                                              redux_u64 redux_first, unsigned redux_count,                   \
                                              union redux_word *redux_words)                                 \
    {                                                                                                        \
        redux_own_dense_tile((const struct redux_own_captures *)redux_c, redux_run, redux_first,             \
                             redux_count, redux_words);                                                      \
    }
#endif

/* Returns how many of the `count` columns from `first` on the row has. */
REDUX_INLINE int redux_own_find_dense_row(const struct redux_own_captures *redux_c, redux_u64 redux_number,
                                          redux_u64 redux_first, unsigned redux_count,
                                          struct redux_row *redux_row)
{
    redux_own_find_row(redux_c, REDUX_FORM == 0 ? 0 : redux_number, redux_row);
    return REDUX_FORM == 0                                        ? 1
           : redux_first + redux_count <= redux_row->redux_length ? (int)redux_count
           : redux_first < redux_row->redux_length ? (int)(redux_row->redux_length - redux_first)
                                                   : 0;
}

REDUX_INLINE void
redux_own_dense_run(const struct redux_own_captures *redux_given, redux_u64 redux_run, redux_u64 redux_first,
                    unsigned redux_count,
                    union redux_word *redux_words REDUX_DENSE_SECTIONS(REDUX_CELLS_PARAMETER))
{
    struct redux_own_captures redux_c = *redux_given;
    struct redux_own_state redux_a;
    redux_u64 redux_rows, redux_at, redux_end = REDUX_FORM == 0 ? redux_c.redux_trips : redux_c.redux_rows;
    int redux_k;
    REDUX_DENSE_SECTIONS(REDUX_TAKE_CELLS)
    redux_at = redux_run * redux_rows;
    redux_end = redux_end - redux_at < redux_rows ? redux_end : redux_at + redux_rows;
    redux_own_begin(&redux_c, &redux_a);
#ifdef __NVPTX__
#pragma nounroll
    for (; redux_at + REDUX_DENSE_BATCH <= redux_end; redux_at += REDUX_DENSE_BATCH) {
        struct redux_row redux_row[REDUX_DENSE_BATCH];
        struct redux_own_loads redux_loads[REDUX_DENSE_BATCH];
        int redux_is_whole = 1;
#pragma unroll
        for (redux_k = 0; redux_k < REDUX_DENSE_BATCH; redux_k++)
            redux_is_whole &=
                redux_own_find_dense_row(&redux_c, redux_at + redux_k, redux_first, 1, &redux_row[redux_k]);
        if (!redux_is_whole)
            break;
#pragma unroll
        for (redux_k = 0; redux_k < REDUX_DENSE_BATCH; redux_k++)
            redux_own_load(&redux_c, &redux_row[redux_k], REDUX_FORM == 0 ? redux_at + redux_k : redux_first,
                           0, &redux_loads[redux_k]);
#pragma unroll
        for (redux_k = 0; redux_k < REDUX_DENSE_BATCH; redux_k++)
            redux_own_term(&redux_c, &redux_a, &redux_row[redux_k],
                           REDUX_FORM == 0 ? redux_at + redux_k : redux_first, 0, 0, &redux_loads[redux_k]);
    }
#pragma nounroll
#endif
    for (; redux_at < redux_end; redux_at++) {
        struct redux_row redux_row;
        const int redux_width =
            redux_own_find_dense_row(&redux_c, redux_at, redux_first, redux_count, &redux_row);
        for (redux_k = 0; redux_k < redux_width; redux_k++)
            redux_own_term(&redux_c, &redux_a, &redux_row, REDUX_FORM == 0 ? redux_at : redux_first, redux_k,
                           0, 0);
#if REDUX_FORM == 0 &&                                                                                       \
    !defined __clang__ /* gcc would vectorise down the rows, and then add one element at a time */
        __asm__("");
#endif
    }
    redux_own_close(&redux_a);
    redux_own_pack(&redux_a, redux_words);
}

REDUX_INLINE void redux_own_dense_tile(const struct redux_own_captures *redux_c, redux_u64 redux_run,
                                       redux_u64 redux_first, unsigned redux_count,
                                       union redux_word *redux_words)
{
    redux_own_dense_run(redux_c, redux_run, redux_first, redux_count,
                        redux_words REDUX_DENSE_SECTIONS(REDUX_CELLS_ARGUMENT));
}

#ifdef __NVPTX__
/* The library's rows are the columns of each run in turn. */
void redux_block_row(void)
{
    struct redux_own_captures redux_all, *const redux_c = &redux_all;
    union redux_word redux_words[REDUX_WORDS];
    redux_own_receive(redux_c);
    const redux_u64 redux_width = REDUX_FORM == 0 ? 1 : redux_c->redux_length;
    const redux_u64 redux_run = redux_own_row_number() / redux_width;
    REDUX_DENSE_SECTIONS(REDUX_MOVE_TO_COPY)
    redux_own_dense_tile(redux_c, redux_run, redux_own_row_number() - redux_run * redux_width, 1,
                         redux_words);
    redux_own_send(redux_words);
}
#else
REDUX_DENSE_TILE_FOR(generic, )
#if defined __x86_64__ && defined __OPTIMIZE__
REDUX_DENSE_TILE_FOR(avx2, REDUX_FOR_AVX2)
REDUX_DENSE_TILE_FOR(avx512, REDUX_FOR_AVX512)
#define REDUX_TILE(level) REDUX_(level)
#else
#define REDUX_TILE(level) REDUX_(generic)
#endif
#endif
