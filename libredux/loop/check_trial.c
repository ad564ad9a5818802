/* REDUX_CHECK=1: runs of a loop that must leave no trace in the program. Those that could, because their
 * stores are not all known or because they round differently and may stray, happen in a child process. */
#include "config.h"

#include "check.h"

#include "base/process.h"
#include "base/status.h"
#include "bins.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

struct trial {
    rdx_check_work *work;
    const struct rdx_copy *copy;
    const void *how;
};

static void give_up(int number)
{
    _exit(number);
}

/* A child's stores to shared memory would reach the program. */
static void isolate(const struct rdx_shared_memory *shared)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM, SIGINT, SIGTERM};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < RDX_COUNT(fatal); i++) {
        signal(fatal[i], give_up);
        sigdelset(&blocked, fatal[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    for (size_t i = 0; i < shared->count; i++)
        mprotect(rdx_pointer(shared->pieces[i].start), shared->pieces[i].end - shared->pieces[i].start,
                 PROT_READ);
#ifdef SYS_close_range
    syscall(SYS_close_range, 0, ~0U, 0);
#endif
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
}

/* A clone with no flags is a fork that runs no handlers, raises no SIGCHLD and is hidden from wait(). */
static bool run_child(const struct trial *trial, void *result, const struct rdx_shared_memory *shared)
{
    const pid_t child = (pid_t)syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
    if (child == 0) {
        isolate(shared);
        trial->work(trial->copy, trial->how, result);
        _exit(0);
    }
    int status = -1;
    while (child > 0 && waitpid(child, &status, __WALL) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

/* Leaves the result alone on failure. */
static bool in_child(const struct trial *trial, void *result, size_t size)
{
    struct rdx_shared_memory shared = {0};
    void *mailbox = rdx_list_shared_memory(&shared)
                        ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                        : MAP_FAILED;
    const bool done = mailbox != MAP_FAILED && run_child(trial, mailbox, &shared);
    if (done)
        memcpy(result, mailbox, size);
    if (mailbox != MAP_FAILED)
        munmap(mailbox, size);
    free(shared.pieces);
    return done;
}

bool rdx_check_in_child(rdx_check_work *work, const struct rdx_copy *copy, const void *how, void *result,
                        size_t size)
{
    return in_child(&(struct trial){work, copy, how}, result, size);
}

/* A loop without GPU code may call functions that the rewriter has not seen. */
bool rdx_check_has_hidden_stores(const struct rdx_run *run)
{
    for (unsigned i = 0; i < run->array_count; i++)
        if (run->arrays[i].access & REDUX_UNBOUNDED && run->arrays[i].access & REDUX_WRITES)
            return true;
    return !run->loop->redux_gpu;
}

static void as_written(const struct rdx_copy *copy, const void *how, void *block)
{
    (void)how;
    fenv_t before;
    feholdexcept(&before);
    copy->run->loop->redux_serial(copy->captures, copy->outcome->state);
    copy->outcome->out_of_range = rdx_fpenv_get().flags & (FE_OVERFLOW | FE_UNDERFLOW);
    fesetenv(&before);
    if (block != copy->outcome)
        memcpy(block, copy->outcome, copy->size);
}

redux_status rdx_check_as_written(struct rdx_copy *copy)
{
    if (!rdx_check_has_hidden_stores(copy->run))
        as_written(copy, NULL, copy->outcome);
    else if (!in_child(&(struct trial){as_written, copy, NULL}, copy->outcome, copy->size))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED,
                        "it failed in a child process, where it may not store to shared memory");
    return REDUX_OK;
}

static bool rounds(const struct redux_accumulator *a)
{
    return rdx_is_float(a) && (a->redux_fold == REDUX_FOLD_SUM || a->redux_fold == REDUX_FOLD_PROD);
}

enum tally { FINAL_VALUES, PARTIAL_SUMS, MAGNITUDES };

struct measurement {
    enum tally tally;
    int direction; /* of rounding */
};

static void add_up(const struct redux_loop *loop, const union redux_word *state, enum tally tally,
                   long double *totals)
{
    for (unsigned i = 0, word = 0; i < loop->redux_accumulator_count; i++) {
        const struct redux_accumulator *a = &loop->redux_accumulators[i];
        if (rounds(a) && (tally == FINAL_VALUES || a->redux_fold == REDUX_FOLD_SUM)) {
            const long double value = rdx_float_value(a, state + word);
            totals[word] += tally == MAGNITUDES ? fabsl(value) : value;
        }
        word += a->redux_words;
    }
}

/* Runs the loop's CPU code on single terms, for their magnitudes, or on the leaves of its tree. */
static void add_up_pieces(const struct rdx_copy *copy, enum tally tally, long double *totals)
{
    const struct rdx_run *run = copy->run;
    const struct redux_cpu_code *code = &run->loop->redux_cpu[REDUX_CODE_GENERIC];
    const bool whole_rows =
        run->loop->redux_form == REDUX_FORM_HEAVY || (run->walk == RDX_WALK_ROWS && tally == PARTIAL_SUMS);
    const uint64_t length = whole_rows ? 1 : run->call->redux_length,
                   step = tally == MAGNITUDES ? 1 : RDX_TILE;
    union redux_word state[RDX_LOOP_MAX_WORDS];
    for (uint64_t row = 0; row < run->call->redux_rows; row++)
        for (uint64_t at = 0; at < length; at += step) {
            if (whole_rows)
                code->redux_rows(copy->captures, row, 1, state);
            else
                code->redux_tile(copy->captures, row, at, (unsigned)RDX_MIN(step, length - at), state);
            add_up(run->loop, state, tally, totals);
        }
}

void rdx_check_round(const struct rdx_run *run, int direction)
{
    enum { LEAST_SECONDS = 20, MOST_SECONDS = 3600, SLOWDOWN = 10000 };
    /* Rounding another way can keep an inner loop from converging. */
    alarm((unsigned)fmin(LEAST_SECONDS + run->ns * SLOWDOWN / 1e9, MOST_SECONDS));
    fesetround(direction);
}

static void measure(const struct rdx_copy *copy, const void *how, void *totals)
{
    const struct measurement *measurement = how;
    const struct redux_loop *loop = copy->run->loop;
    union redux_word state[RDX_LOOP_MAX_WORDS];
    double slots[rdx_cells_slot_bytes(loop) / sizeof(double) + 1];
    rdx_cells_give_slots(loop, copy->captures, slots);
    rdx_check_round(copy->run, measurement->direction);
    if (measurement->tally == FINAL_VALUES) {
        copy->run->loop->redux_serial(copy->captures, state);
        add_up(copy->run->loop, state, FINAL_VALUES, totals);
    } else {
        add_up_pieces(copy, measurement->tally, totals);
    }
}

static void add_spread(const struct rdx_copy *copy, enum tally tally, long double *spread)
{
    long double up[RDX_LOOP_MAX_WORDS], down[RDX_LOOP_MAX_WORDS];
    if (in_child(&(struct trial){measure, copy, &(struct measurement){tally, FE_UPWARD}}, up, sizeof up) &&
        in_child(&(struct trial){measure, copy, &(struct measurement){tally, FE_DOWNWARD}}, down,
                 sizeof down))
        for (unsigned word = 0; word < copy->run->words; word++)
            spread[word] += fabsl(up[word] - down[word]);
}

void rdx_check_measure(const struct rdx_copy *copy, struct rdx_rounding *rounding)
{
    const struct redux_loop *loop = copy->run->loop;
    bool needed = false;
    for (unsigned i = 0; i < loop->redux_accumulator_count; i++)
        needed |= rounds(&loop->redux_accumulators[i]);
    if (!needed)
        return;
    in_child(&(struct trial){measure, copy, &(struct measurement){MAGNITUDES, FE_TONEAREST}},
             rounding->magnitude, sizeof rounding->magnitude);
    add_spread(copy, FINAL_VALUES, rounding->spread);
    add_spread(copy, PARTIAL_SUMS, rounding->spread);
}
