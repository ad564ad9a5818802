/* The run time of annotated loops: what its parts share. */
#ifndef RDX_LOOP_H
#define RDX_LOOP_H

#include "base/caller.h"
#include "base/log.h"
#include "model/tables.h"
#include "run/dispatch.h"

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
    struct rdx_array *arrays; /* one for each extent; on a GPU, REDUX_ANYWHERE has one for each view */
    unsigned array_count;
    struct rdx_attempt *attempt; /* on a GPU, if the loop may stop */
    union redux_word *state;     /* the caller's */
    unsigned words;
    enum rdx_loop_walk walk;
    uint64_t row_tiles;       /* tiles that the longest row fills */
    unsigned row_shift;       /* a padded row has 2^row_shift tiles */
    double ns;                /* a rough time for the loop on one core; a whole number */
    double core_ns;           /* a better one, for choosing threads: see pace.h */
    unsigned threads;         /* the most that it may have, or 0 */
    bool is_watched;          /* the program may notice an exception that the plain loop would not raise */
    bool is_declined;         /* the caller is to run the original loop */
    struct rdx_caller caller; /* with what the terms have changed */
    struct rdx_record record;
    int tally_sign;                   /* see warm_up.h */
    double measured_ns;               /* on all threads, if a lazy region knows that */
    bool is_charged;                  /* its region goes by the clock */
    struct rdx_loop_history *history; /* if its time on the CPU is of interest */
};

/* Gives a loop its number, unless it has one. */
void rdx_loop_enrol(const struct redux_loop *loop);

/* A time for the loop on one core, from timing a few of its tiles or rows. The loop must store nothing, and
 * have no bins. */
enum { RDX_LOOP_SAMPLES = 4 };
double rdx_loop_sample_ns(const struct rdx_run *run);

/* team.c: how many threads a run is to have on the CPU; and the record of one that has had so many. */
unsigned rdx_loop_threads(const struct rdx_run *run);
void rdx_loop_note_threads(const struct rdx_run *run);

struct redux_cpu_code rdx_loop_best_code(const struct rdx_run *run);
/* Whether running the loop's terms a second time gives the same results. */
bool rdx_loop_can_repeat(const struct rdx_run *run);
/* Whether what redux_finish has returned on the CPU means that the loop must run again, as written. */
bool rdx_loop_needs_rerun(int reasons);

bool rdx_host_reaches_all(const struct rdx_run *run);

/* Each leaves the final values in the state. */
redux_status rdx_loop_cpu(struct rdx_run *run, union redux_word *state);
redux_status rdx_loop_gpu(const struct rdx_queue *queue, struct rdx_run *run, union redux_word *state);

static inline unsigned rdx_loop_stopped(const struct rdx_run *run, const union redux_word *state)
{
    return run->loop->redux_traits & REDUX_MAY_STOP ? state[run->words - 1].redux_u32 : 0;
}

static inline unsigned rdx_group_size(const struct redux_loop *loop)
{
    return REDUX_GROUP_SIZE(loop->redux_traits);
}

static inline unsigned rdx_loop_words(const struct redux_loop *loop)
{
    unsigned words = 0;
    for (unsigned i = 0; i < loop->redux_accumulator_count; i++)
        words += loop->redux_accumulators[i].redux_words;
    return words;
}

#endif
