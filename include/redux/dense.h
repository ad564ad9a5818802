/* A loop whose sections are dense. redux/cpu.h includes this in place of the tiles and rows, given:
 *
 *   REDUX_DENSE_SECTIONS(F)  F(member) for the storage of each section among the captures
 *   REDUX_DENSE_BATCH        GPU: how many rows a column takes at a time
 *
 * Its rows are cut into runs, each of which adds its terms in order to its own copy of the sections. Columns
 * update different cells, so they fill a vector or a warp. A light loop is cut into rows of one or 32
 * columns, and each column of a run has a copy. */

#ifndef REDUX_DENSE_NAMES
#define REDUX_DENSE_NAMES
#define redux_own_dense_run REDUX_(dense_run)
#define redux_own_find_dense_row REDUX_(find_dense_row)

#ifndef __NVPTX__
#define REDUX_DENSE_BATCH (REDUX_FORM == 0 ? 1 : 4) /* rows so close together would upset prefetching */
#endif
#define REDUX_EACH_IN_BATCH(u) _Pragma("GCC unroll 16") for (u = 0; u < REDUX_DENSE_BATCH; u++)
#define REDUX_ROLLED _Pragma("GCC unroll 1")

/* As parameters, the cells are known to overlap nothing, and may stay in registers. */
#define REDUX_CELLS_PARAMETER(member) , void *__restrict member
#define REDUX_TAKE_CELLS(member)                                                                             \
    redux_c.member.redux_cells = member;                                                                     \
    redux_runs = redux_c.member.redux_runs;
#define REDUX_FIND_RUNS(member) redux_runs = redux_c->member.redux_runs;
#define REDUX_MOVE_TO_COPY(member)                                                                           \
    redux_c.member.redux_cells =                                                                             \
        (char *)member + (REDUX_FORM == 0) * redux_k * REDUX_COPY_STRIDE(redux_c.member.redux_bytes);
#define REDUX_COPY_ARGUMENT(member)                                                                          \
    , (char *)redux_c->member.redux_cells + redux_copy *REDUX_COPY_STRIDE(redux_c->member.redux_bytes)
#endif

/* Moves `first` to where those columns are in the loop's own row, and returns how many of them there are. */
REDUX_INLINE int redux_own_find_dense_row(const struct redux_own_captures *redux_c, redux_u64 redux_number,
                                          redux_u64 redux_width, redux_u64 *redux_first, unsigned redux_count,
                                          struct redux_row *redux_row)
{
    redux_own_find_row(redux_c, REDUX_FORM == 0 ? 0 : redux_number, redux_row);
    *redux_first += REDUX_FORM == 0 ? redux_number * redux_width : 0;
    return (int)redux_own_clip(redux_row, *redux_first, redux_count);
}

REDUX_INLINE void
redux_own_dense_run(const struct redux_own_captures *redux_given, redux_u64 redux_run, redux_u64 redux_column,
                    unsigned redux_count,
                    union redux_word *redux_words REDUX_DENSE_SECTIONS(REDUX_CELLS_PARAMETER))
{
    struct redux_own_captures redux_c = *redux_given;
    struct redux_own_state redux_a;
    struct redux_runs redux_runs;
    redux_u64 redux_at, redux_end, redux_whole_end;
    int redux_k;
    REDUX_DENSE_SECTIONS(REDUX_TAKE_CELLS)
    redux_at = redux_run * redux_runs.redux_rows;
    redux_end = REDUX_FORM != 0               ? redux_c.redux_rows
                : redux_runs.redux_lanes == 1 ? redux_c.redux_trips
                                              : (redux_c.redux_trips - 1) / 32 + 1;
    redux_end = redux_end - redux_at < redux_runs.redux_rows ? redux_end : redux_at + redux_runs.redux_rows;
    redux_own_begin(&redux_c, &redux_a);
    /* Only a light loop's last row may be short. With no test among the others, their cells stay in
     * registers. */
    redux_whole_end =
        redux_end - (REDUX_FORM == 0 && redux_end * redux_runs.redux_lanes > redux_c.redux_trips);
#if REDUX_FORM == 0 && !defined __NVPTX__
    /* Column by column, a copy stays in registers. Beyond the caches that order would defeat prefetching. */
    while (redux_c.redux_trips <= 32768 && redux_at < redux_whole_end) {
        const redux_u64 redux_next = redux_whole_end - redux_at < 32 ? redux_whole_end : redux_at + 32;
        struct redux_row redux_row;
        redux_u64 redux_u;
        redux_own_find_row(&redux_c, 0, &redux_row);
        for (redux_k = 0; redux_k < (int)redux_count; redux_k++) {
            REDUX_DENSE_SECTIONS(REDUX_MOVE_TO_COPY)
            REDUX_ROLLED
            for (redux_u = redux_at; redux_u < redux_next; redux_u++) {
                redux_own_term(&redux_c, &redux_a, &redux_row,
                               redux_column + redux_u * redux_runs.redux_lanes, redux_k, 0, 0);
                __asm__(
                    ""); /* or a compiler would fill vectors down the column, and add them up one by one */
            }
        }
        redux_at = redux_next;
    }
#endif
    REDUX_ROLLED for (; redux_at + REDUX_DENSE_BATCH <= redux_whole_end; redux_at += REDUX_DENSE_BATCH)
    {
        struct redux_row redux_row[REDUX_DENSE_BATCH];
        redux_u64 redux_first[REDUX_DENSE_BATCH];
        int redux_u, redux_is_whole = 1;
        REDUX_EACH_IN_BATCH(redux_u)
        {
            redux_first[redux_u] = redux_column;
            redux_is_whole &= redux_own_find_dense_row(&redux_c, redux_at + redux_u, redux_runs.redux_lanes,
                                                       &redux_first[redux_u], redux_count,
                                                       &redux_row[redux_u]) == (int)redux_count;
        }
        if (REDUX_FORM != 0 && !redux_is_whole)
            break;
        for (redux_k = 0; redux_k < (int)redux_count; redux_k++) {
#ifdef __NVPTX__
            struct redux_own_loads redux_loads[REDUX_DENSE_BATCH];
            REDUX_EACH_IN_BATCH(redux_u)
            redux_own_load(&redux_c, &redux_row[redux_u], redux_first[redux_u], 0, &redux_loads[redux_u]);
#else
            const char redux_loads[REDUX_DENSE_BATCH] = {0};
#endif
            REDUX_DENSE_SECTIONS(REDUX_MOVE_TO_COPY)
            REDUX_EACH_IN_BATCH(redux_u)
            redux_own_term(&redux_c, &redux_a, &redux_row[redux_u], redux_first[redux_u], redux_k, 0,
                           &redux_loads[redux_u]);
        }
    }
    REDUX_ROLLED
    for (; redux_at < redux_end; redux_at++) {
        struct redux_row redux_row;
        redux_u64 redux_first = redux_column;
        const int redux_width = redux_own_find_dense_row(&redux_c, redux_at, redux_runs.redux_lanes,
                                                         &redux_first, redux_count, &redux_row);
        for (redux_k = 0; redux_k < redux_width; redux_k++) {
            REDUX_DENSE_SECTIONS(REDUX_MOVE_TO_COPY)
            redux_own_term(&redux_c, &redux_a, &redux_row, redux_first, redux_k, 0, 0);
        }
    }
    redux_own_close(&redux_a);
    redux_own_pack(&redux_a, redux_words);
}

#ifdef __NVPTX__
/* The library's rows are the columns of each run in turn. */
void redux_block_row(void)
{
    struct redux_own_captures redux_all, *const redux_c = &redux_all;
    union redux_word redux_words[REDUX_WORDS];
    redux_own_receive(redux_c);
    struct redux_runs redux_runs;
    REDUX_DENSE_SECTIONS(REDUX_FIND_RUNS)
    const redux_u64 redux_number = redux_own_row_number(),
                    redux_width = REDUX_FORM == 0 ? redux_runs.redux_lanes : redux_c->redux_length;
    const redux_u64 redux_run = redux_number / redux_width,
                    redux_copy = REDUX_FORM == 0 ? redux_number : redux_run;
    redux_own_dense_run(redux_c, redux_run, redux_number - redux_run * redux_width, 1,
                        redux_words REDUX_DENSE_SECTIONS(REDUX_COPY_ARGUMENT));
    redux_own_send(redux_words);
}
#else
#define REDUX_TAKE_TILE(masked, inlines_libm)                                                                \
    const struct redux_own_captures *const redux_c = (const struct redux_own_captures *)redux_captures;      \
    const redux_u64 redux_copy = 0;                                                                          \
    redux_own_dense_run(redux_c, redux_number, redux_first, redux_count,                                     \
                        redux_words REDUX_DENSE_SECTIONS(REDUX_COPY_ARGUMENT))
#endif
