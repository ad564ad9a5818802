/* REDUX_CHECK=1: the order of the steps. */
#include "config.h"

#include "check.h"

#include "base/status.h"
#include "care.h"
#include "run/region.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct check {
    struct rdx_copy copy;
    struct rdx_rounding rounding;
    void *pristine; /* the copy's block before any trial */
};

/* Regions matter to the loops that a GPU would take, whether or not there is one. */
static bool suits_gpu(const struct rdx_run *run)
{
    for (unsigned i = 0; i < run->array_count; i++)
        if (run->arrays[i].access & REDUX_UNBOUNDED)
            return false;
    return run->loop->redux_gpu && run->loop->redux_prefer != REDUX_PREFER_CPU && !run->call->redux_flags;
}

/* Says so once for each loop, or nearly. */
static void note_unchecked(const struct redux_loop *loop)
{
    enum { SLOTS = 251 };
    static const struct redux_loop *noted[SLOTS];
    if (__atomic_exchange_n(&noted[(uintptr_t)loop % SLOTS], loop, __ATOMIC_RELAXED) != loop)
        fprintf(stderr, "%s: redux: REDUX_CHECK cannot check this loop: %s\n", loop->redux_where,
                redux_last_error());
}

/* Measuring is slow, so it waits for a disagreement, unless the data will be gone by then. */
static redux_status run_trial(const struct rdx_run *run, struct check *check)
{
    if (run->loop->redux_scans && !run->loop->redux_scans->redux_is_exact)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "it has a scan, and floating sums or products");
    for (unsigned i = 0; i < run->loop->redux_accumulator_count; i++)
        if (run->loop->redux_accumulators[i].redux_fold == REDUX_FOLD_MERGED)
            return rdx_fail(REDUX_ERROR_UNSUPPORTED, "it has a reduction by a function, which may round");
    const redux_status status = rdx_check_copy(run, &check->copy);
    if (status != REDUX_OK)
        return status;
    if (!(check->pristine = malloc(check->copy.size)))
        return rdx_out_of_memory();
    memcpy(check->pristine, check->copy.outcome, check->copy.size);
    if (rdx_check_has_hidden_stores(run))
        rdx_check_measure(&check->copy, &check->rounding);
    return rdx_check_as_written(&check->copy);
}

static redux_status compare(const struct rdx_run *run, struct check *check, const union redux_word *state)
{
    const struct rdx_outcome written = *check->copy.outcome;
    redux_status status = rdx_check_stores(&check->copy, check->pristine);
    if (status != REDUX_OK)
        return status;
    status = rdx_check_values(run, state, &written, &check->rounding);
    if (status == REDUX_OK || rdx_check_has_hidden_stores(run))
        return status;
    memcpy(check->copy.outcome, check->pristine, check->copy.size);
    rdx_check_measure(&check->copy, &check->rounding);
    return rdx_check_values(run, state, &written, &check->rounding);
}

static redux_status run_both(struct rdx_run *run, enum rdx_place place, rdx_loop_runner *runner)
{
    struct check check = {0};
    rdx_fpenv_set(place == RDX_ON_CPU ? rdx_terms_mode(run) : rdx_fpenv_get());
    const redux_status trial = run_trial(run, &check);
    if (trial != REDUX_OK && trial != REDUX_ERROR_DATA)
        note_unchecked(run->loop);
    redux_status status = trial == REDUX_ERROR_DATA ? trial : runner(run, place);
    if (status == REDUX_OK && trial == REDUX_OK && !run->is_declined)
        status = compare(run, &check, run->state);
    free(check.pristine);
    rdx_check_free_copy(&check.copy);
    return status;
}

redux_status rdx_loop_checked(struct rdx_run *run, enum rdx_place place, rdx_loop_runner *runner)
{
    redux_status status = suits_gpu(run) ? rdx_region_audit(run->arrays, run->array_count) : REDUX_OK;
    if (status != REDUX_OK)
        return status;
    const bool runs_as_written = run->walk == RDX_WALK_SERIAL && place == RDX_ON_CPU;
    status = runs_as_written ? runner(run, place) : run_both(run, place, runner);
    if (status == REDUX_OK && suits_gpu(run))
        status = rdx_region_remember(run->arrays, run->array_count);
    return status;
}
