#include "config.h"

#include "base/env.h"
#include "base/program.h"
#include "base/status.h"
#include "guess.h"
#include "run/region.h"
#include "windows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 100, FIRST_MARGIN = 1024, MOST_GROWTHS = 12 };

static const struct rdx_interval everything = {0, UINTPTR_MAX};

/* What is known about one of the call's extents. */
struct guess {
    uintptr_t key; /* 0 unless it is guessed, and on the host */
    struct rdx_windows windows;
    unsigned growths;
};

struct search {
    struct rdx_run *run;
    const struct rdx_array *given;
    struct rdx_fences fences;
    struct guess *guesses;
    struct rdx_interval *views;
    struct rdx_attempt attempt;
    const char *failure;
};

static unsigned extent_count(const struct search *s)
{
    return s->run->call->redux_extent_count;
}

static unsigned flags_of(const struct rdx_run *run, unsigned array)
{
    return run->call->redux_extents[RDX_MIN(array, run->call->redux_extent_count - 1)].redux_access;
}

void rdx_set_views(const struct rdx_run *run, uint64_t *tests)
{
    uint64_t *view = tests + 1 + 2 * run->loop->redux_watched_count;
    tests[0] = 0;
    for (unsigned i = 0; i < run->array_count; i++) {
        const struct rdx_interval host = run->attempt->views[i];
        const uintptr_t shift = run->arrays[i].shift, moved = flags_of(run, i) & REDUX_ANYWHERE ? 0 : shift;
        if (!(flags_of(run, i) & REDUX_GUESSED))
            continue;
        *view++ = rdx_is_empty(host) ? INT64_MAX : host.start + moved;
        *view++ = rdx_is_empty(host) ? INT64_MAX : host.end + moved;
        *view++ = shift;
    }
}

/* Pointers that a loop loads are likely to be the same whenever those that it is given are. */
static uintptr_t key_of_loaded_pointers(const struct search *s)
{
    uintptr_t key = (uintptr_t)s->run->loop;
    for (unsigned i = 0; i + 1 < extent_count(s); i++)
        key = (key ^ s->given[i].anchor) * UINT64_C(0x9e3779b97f4a7c15);
    return key | 1;
}

/* Returns whether it has a guess from an earlier call. */
static bool begin_guess(const struct search *s, unsigned i, bool recalls)
{
    const struct rdx_array *array = &s->given[i];
    struct guess *guess = &s->guesses[i];
    *guess = (struct guess){0};
    if (!(array->access & REDUX_GUESSED) || array->memory >= RDX_MEMORY_MANAGED)
        return false;
    guess->key = array->access & REDUX_ANYWHERE ? key_of_loaded_pointers(s) : array->anchor;
    guess->key += array->access & REDUX_WRITES ? UINT64_C(1) << 63 : 0;
    const bool is_recalled = recalls && rdx_windows_recall(guess->key, &guess->windows);
    if (recalls && !is_recalled && !(array->access & (REDUX_ANYWHERE | REDUX_WRITES)))
        guess->windows = (struct rdx_windows){1, {rdx_region_around(array->anchor)}};
    rdx_windows_revise(&guess->windows, &s->fences);
    return is_recalled && guess->windows.count > 0;
}

/* A window takes in more than the loop's own arrays, so it may be unmapped by another thread, or be pinned in
 * part. A loaded pointer may lead to a scalar variable, which plain code reads without notice. */
static struct rdx_array as_array(const struct rdx_array *given, struct rdx_interval window, bool exists)
{
    struct rdx_array array = *given;
    array.access &= ~(unsigned)(REDUX_UNBOUNDED | REDUX_GUARDED | REDUX_WRITES_ALL | REDUX_STREAMED);
    array.start = window.start;
    array.bytes = window.end - window.start;
    if (rdx_is_empty(window))
        return (struct rdx_array){.name = given->name, .anchor = given->anchor};
    if (!exists || rdx_program_has(RDX_IS_CONCURRENT) || !rdx_on_host(rdx_pointer(window.start)))
        array.access |= REDUX_GUARDED;
    if (array.access & REDUX_ANYWHERE && array.access & REDUX_WRITES && rdx_meets_program(window))
        array.access |= RDX_NEVER_KEPT;
    return array;
}

static bool fail(struct search *s, const char *failure)
{
    s->failure = failure;
    return false;
}

/* The window of a pointer takes in the accesses through it whose extent is known. */
static bool describe_rooted(struct search *s, unsigned i)
{
    const struct rdx_array *given = &s->given[i];
    const struct redux_extent *extent = &s->run->call->redux_extents[i];
    const struct rdx_windows *windows = &s->guesses[i].windows;
    const struct rdx_interval known = {given->anchor + (uintptr_t)extent->redux_low,
                                       given->anchor + (uintptr_t)extent->redux_high};
    s->views[i] = rdx_hull(windows->count ? windows->at[0] : (struct rdx_interval){0, 0}, known);
    s->run->arrays[i] = as_array(given, s->views[i], rdx_is_empty(known) || rdx_exists(s->views[i]));
    return !rdx_is_watched(&s->fences, s->views[i]) || fail(s, "it may load what it stores");
}

/* Gives the run the arrays for one attempt. */
static bool describe(struct search *s)
{
    struct rdx_run *run = s->run;
    bool has_unbounded_store = false;
    run->array_count = extent_count(s);
    s->attempt.may_stop = run->loop->redux_traits & REDUX_ASSERTS;
    for (unsigned i = 0; i < extent_count(s); i++) {
        const struct rdx_array *given = &s->given[i];
        const struct rdx_windows *windows = &s->guesses[i].windows;
        const struct rdx_interval pointee = {given->anchor, given->anchor + 1};
        run->arrays[i] = *given;
        s->views[i] = (struct rdx_interval){0, 0};
        s->attempt.may_stop |= flags_of(run, i) & REDUX_GUESSED &&
                               (given->memory < RDX_MEMORY_MANAGED || s->fences.watched_count);
        if (given->access & REDUX_ANYWHERE) {
            run->array_count = i + REDUX_VIEWS;
            for (unsigned k = 0; k < REDUX_VIEWS; k++) {
                s->views[i + k] = k < windows->count ? windows->at[k] : (struct rdx_interval){0, 0};
                run->arrays[i + k] = as_array(given, s->views[i + k], true);
            }
        } else if (s->guesses[i].key) {
            if (!describe_rooted(s, i))
                return false;
        } else if (given->access & REDUX_UNBOUNDED) {
            s->views[i] = rdx_is_watched(&s->fences, pointee)
                              ? s->views[i]
                              : rdx_unwatched(&s->fences, pointee, everything);
            has_unbounded_store |= given->access & REDUX_WRITES;
        }
    }
    return !has_unbounded_store || !s->attempt.may_stop ||
           fail(s, "it stores to an unknown extent of the GPU's memory, which could not be undone");
}

/* Only a miss can show that a pointer leads to more than a scalar. */
static size_t margin_for(const struct rdx_array *given, const struct guess *guess, struct rdx_interval missed)
{
    const struct rdx_interval whole = guess->windows.count ? rdx_hull(guess->windows.at[0], missed) : missed;
    if (given->access & REDUX_WRITES && !(given->access & REDUX_ANYWHERE) &&
        whole.end - whole.start <= RDX_LARGEST_SCALAR)
        return (RDX_LARGEST_SCALAR - (whole.end - whole.start)) / 2;
    return ((size_t)FIRST_MARGIN << 2 * RDX_MIN(guess->growths, MOST_GROWTHS)) +
           (missed.end - missed.start) / 256;
}

/* Two granules that share a slot may be far apart. */
static bool take_miss(struct search *s, unsigned i, struct rdx_interval missed)
{
    struct guess *guess = &s->guesses[i];
    const bool is_anywhere = s->given[i].access & REDUX_ANYWHERE;
    if (!guess->key)
        return false;
    if (is_anywhere && missed.end - missed.start > (size_t)2 << REDUX_GRANULE_BITS)
        return take_miss(s, i, (struct rdx_interval){missed.start, missed.start + 1}) &&
               take_miss(s, i, (struct rdx_interval){missed.end - 1, missed.end});
    return rdx_windows_grow(&guess->windows, is_anywhere ? REDUX_VIEWS : 1, missed,
                            margin_for(&s->given[i], guess, missed), &s->fences);
}

static bool learn(struct search *s)
{
    const struct rdx_miss *miss = s->attempt.misses;
    for (unsigned i = 0; i < extent_count(s); i++) {
        const bool is_anywhere = flags_of(s->run, i) & REDUX_ANYWHERE;
        const uintptr_t shift = is_anywhere ? 0 : s->run->arrays[i].shift;
        bool has_missed = false;
        for (unsigned k = 0; flags_of(s->run, i) & REDUX_GUESSED && k < (is_anywhere ? REDUX_GRANULES : 1);
             k++, miss++) {
            if (!miss->inverted_start && !miss->end)
                continue;
            has_missed = true;
            if (!take_miss(s, i, (struct rdx_interval){~miss->inverted_start - shift, miss->end - shift}))
                return fail(s, "it may load what it stores, or its pointers lead to too many places");
        }
        s->guesses[i].growths += has_missed;
    }
    return true;
}

/* Guesses that have served before are tried without the cost of recording misses. */
static redux_status search(struct search *s, const struct rdx_work *given, enum rdx_place place,
                           struct rdx_miss *misses, bool recalls)
{
    struct rdx_run *run = s->run;
    bool is_known = true;
    for (unsigned i = 0; i < extent_count(s); i++)
        is_known &= begin_guess(s, i, recalls) || !s->guesses[i].key;
    s->failure = NULL;
    for (unsigned attempts = 0; describe(s); attempts++) {
        struct rdx_work work = *given;
        work.arrays = run->arrays;
        work.count = run->array_count;
        s->attempt.misses = is_known && attempts == 0 ? NULL : misses;
        s->attempt.stopped = 0;
        const redux_status status = rdx_dispatch_to_gpu(&work, place, &run->record);
        if (status != REDUX_OK || !s->attempt.stopped)
            return status;
        if (s->attempt.stopped & REDUX_STOP_ASSERTION || attempts == MOST_ATTEMPTS)
            fail(s, attempts == MOST_ATTEMPTS ? "its extents go on growing" : "an assertion in it is false");
        if (s->failure || (s->attempt.misses && !learn(s)))
            break;
    }
    run->record.needs_cpu = true;
    return REDUX_OK;
}

static redux_status search_afresh_if_needed(struct search *s, const struct rdx_work *work,
                                            enum rdx_place place, struct rdx_miss *misses)
{
    redux_status status = search(s, work, place, misses, true);
    if (status == REDUX_OK && s->failure && !(s->attempt.stopped & REDUX_STOP_ASSERTION))
        status = search(s, work, place, misses, false);
    for (unsigned i = 0; i < extent_count(s); i++)
        if (s->guesses[i].key && (s->attempt.misses || s->failure))
            rdx_windows_remember(s->guesses[i].key,
                                 s->failure ? &(struct rdx_windows){0} : &s->guesses[i].windows);
    return status;
}

redux_status rdx_guess_on_gpu(struct rdx_run *run, const struct rdx_work *work, enum rdx_place place)
{
    const unsigned count = run->array_count, watched_count = run->loop->redux_watched_count;
    struct rdx_array *const given = run->arrays, arrays[count + REDUX_VIEWS];
    struct rdx_interval watched[watched_count + 1], views[count + REDUX_VIEWS];
    struct guess guesses[count + 1];
    struct rdx_miss misses[count + REDUX_GRANULES];
    struct search s = {run, given, {watched, watched_count, given, count}, guesses, views, {.views = views},
                       NULL};
    memcpy(watched, (const char *)run->call->redux_captures + run->loop->redux_tests + sizeof(uint64_t),
           watched_count * sizeof *watched);
    for (unsigned i = 0; i < count; i++)
        s.attempt.slots += !(flags_of(run, i) & REDUX_GUESSED) ? 0
                           : flags_of(run, i) & REDUX_ANYWHERE ? REDUX_GRANULES
                                                               : 1;
    run->arrays = arrays;
    run->attempt = &s.attempt;
    const redux_status status = search_afresh_if_needed(&s, work, place, misses);
    run->arrays = given;
    run->array_count = count;
    run->attempt = NULL;
    if (status != REDUX_OK || !s.failure)
        return status;
    if (!rdx_host_reaches_all(run))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "the loop has data in device memory, but %s", s.failure);
    if (rdx_env()->log)
        fprintf(stderr, "redux: %s leaves the GPU, since %s\n", run->loop->redux_where, s.failure);
    return REDUX_OK;
}
