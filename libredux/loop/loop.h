/* The run time of annotated loops: what its parts share. */
#ifndef RDX_LOOP_H
#define RDX_LOOP_H

#include "log.h"
#include "place.h"
#include "tables.h"

enum { RDX_LOOP_MAX_WORDS = 128, RDX_LOOP_MAX_CAPTURES = 3584 };

enum rdx_loop_walk {
    RDX_WALK_SERIAL, /* as written */
    RDX_WALK_ROWS,   /* each row is a leaf of the tree */
    RDX_WALK_TILES   /* each tile is; rows are padded with empty tiles to a power of two */
};

/* One execution. */
struct rdx_run {
    const struct redux_loop *loop;
    const struct redux_call *call;
    struct rdx_array *arrays; /* one for each extent */
    unsigned words;
    enum rdx_loop_walk walk;
    uint64_t row_tiles; /* tiles that the longest row fills */
    unsigned row_shift; /* a padded row has 2^row_shift tiles */
    struct rdx_trace trace;
    struct rdx_loop_history *history; /* if its time on the CPU is of interest */
};

/* A rough time for the loop on one core. */
double rdx_loop_ns(const struct rdx_run *run);
/* The same, from timing a few of its tiles or rows. The loop must store nothing, and have no tables. */
enum { RDX_LOOP_SAMPLES = 4 };
double rdx_loop_sample_ns(const struct rdx_run *run);

struct redux_cpu_code rdx_loop_best_code(const struct redux_loop *loop);

/* Each leaves the final values in the state. */
redux_status rdx_loop_cpu(struct rdx_run *run, union redux_word *state);
/* On failure, *stored says whether the loop's stores may have reached the program's memory. */
redux_status rdx_loop_gpu(struct rdx_run *run, union redux_word *state, bool *stored);

static inline unsigned rdx_loop_words(const struct redux_loop *loop)
{
    unsigned words = 0;
    for (unsigned i = 0; i < loop->redux_accumulator_count; i++)
        words += loop->redux_accumulators[i].redux_words;
    return words;
}

#endif
