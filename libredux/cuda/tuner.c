#include "config.h"

#include "base/env.h"
#include "model/tables.h"
#include "tuner.h"

enum {
    WARM_UP_STEPS = 2,        /* the default is timed twice, since its first run is cold */
    SLOW_FIRST_NS = 50000000, /* the first step's time may include loading the kernel */
    SLOW_NS = 4000000, /* slower work is timed as it is really called, so that no call stalls for long */
    QUICK_NS = 5500,   /* trials of quicker work would time how fast the host can launch it */
    BATCH_NS = 100000,
    MAX_BATCH = 16,
    BATCHES = 3,
    MARGIN = 200 /* a candidate must win by one part in this many */
};

/* What this process knows: the file as it first was, and what it has learnt since. */
static struct rdx_cache known;
static struct rdx_cache unsaved;
static pthread_mutex_t known_lock = PTHREAD_MUTEX_INITIALIZER;

struct search {
    const struct rdx_queue *queue;
    const struct rdx_tunable *tunable;
    struct rdx_cache_entry entry;
    CUevent began, ended;
};

static uint64_t pack(struct rdx_params params)
{
    uint64_t packed = 0;
    for (unsigned axis = 0; axis < RDX_AXES; axis++)
        packed |= (uint64_t)params.value[axis] << 16 * axis;
    return packed;
}

static struct rdx_params unpack(uint64_t packed)
{
    struct rdx_params params;
    for (unsigned axis = 0; axis < RDX_AXES; axis++)
        params.value[axis] = packed >> 16 * axis & 0xffff;
    return params;
}

/* Each value of `wanted` that is not 0 replaces that of `params` with the nearest one allowed. */
static struct rdx_params nearest(const struct rdx_space *space, struct rdx_params params,
                                 struct rdx_params wanted)
{
    for (unsigned axis = 0; axis < RDX_AXES; axis++) {
        const unsigned *value = space->values[axis];
        while (value[1] != 0 && value[1] <= wanted.value[axis])
            value++;
        if (wanted.value[axis] != 0)
            params.value[axis] = *value;
    }
    return params;
}

static bool is_in_space(const struct rdx_space *space, struct rdx_params params)
{
    const struct rdx_params allowed = nearest(space, (struct rdx_params){{0}}, params);
    for (unsigned axis = 0; axis < RDX_AXES; axis++)
        if (params.value[axis] == 0 || params.value[axis] != allowed.value[axis])
            return false;
    return true;
}

/* Fills in the entry from the cache, or as a search not yet begun. Returns whether it was there. */
static bool recall(const struct rdx_queue *queue, const struct rdx_tunable *tunable,
                   struct rdx_cache_entry *entry)
{
    static bool file_read;
    const struct rdx_env *env = rdx_env();
    *entry = (struct rdx_cache_entry){.driver = (unsigned)queue->gpu->device.driver,
                                      .text_hash = tunable->module->text_hash,
                                      .size_class = tunable->size_class,
                                      .best = nearest(tunable->space, tunable->defaults, tunable->defaults)};
    rdx_cache_set_field(entry->gpu, queue->gpu->device.name);
    rdx_cache_set_field(entry->kernel, tunable->module->name);
    pthread_mutex_lock(&known_lock);
    if (!file_read && env->cache && env->tune != RDX_TUNE_FORCE)
        rdx_cache_read(&known, env->cache);
    file_read = true;
    const struct rdx_cache_entry *found = rdx_cache_find(&known, entry);
    const bool usable = found && is_in_space(tunable->space, found->best);
    if (usable)
        *entry = *found;
    pthread_mutex_unlock(&known_lock);
    return usable;
}

/* The caller holds the lock, and this lets go of it. */
static void save_and_unlock(void)
{
    struct rdx_cache taken = unsaved;
    unsaved = (struct rdx_cache){0};
    pthread_mutex_unlock(&known_lock);
    if (taken.count > 0 && rdx_env()->cache)
        rdx_cache_save(rdx_env()->cache, taken.entries, taken.count);
    rdx_cache_free(&taken);
}

/* Writing the file takes milliseconds, so unfinished searches wait for one to end, or for the process to. */
static void remember(const struct rdx_cache_entry *entry)
{
    pthread_mutex_lock(&known_lock);
    rdx_cache_put(&known, entry);
    rdx_cache_put(&unsaved, entry);
    if (entry->step == RDX_SEARCH_DONE)
        save_and_unlock();
    else
        pthread_mutex_unlock(&known_lock);
}

__attribute__((destructor)) static void save_at_exit(void)
{
    if (rdx_cuda_active() && pthread_mutex_trylock(&known_lock) == 0)
        save_and_unlock();
}

/* After the warm-up, the steps go through every value of one axis after another. Quick launches tend to have
 * the same work for each block (block size times run), so the sweep `along_ridge` keeps that constant. */
static bool candidate_at(const struct search *s, unsigned step, struct rdx_params *candidate)
{
    static const struct {
        unsigned axis;
        bool along_ridge;
    } sweeps[] = {{RDX_VARIANT, false}, {RDX_RUN, false}, {RDX_UNROLL, false}, {RDX_BLOCK, true},
                  {RDX_BLOCK, false},   {RDX_RUN, false}, {RDX_UNROLL, false}};
    const struct rdx_params best = *candidate = s->entry.best;
    if (step < WARM_UP_STEPS)
        return true;
    step -= WARM_UP_STEPS;
    for (size_t i = 0; i < RDX_COUNT(sweeps); i++) {
        for (const unsigned *value = s->tunable->space->values[sweeps[i].axis]; *value != 0; value++) {
            if (step-- != 0)
                continue;
            struct rdx_params wanted = {{0}};
            wanted.value[sweeps[i].axis] = *value;
            if (sweeps[i].along_ridge)
                wanted.value[RDX_RUN] = RDX_MAX(best.value[RDX_RUN] * best.value[RDX_BLOCK] / *value, 1);
            *candidate = nearest(s->tunable->space, best, wanted);
            return true;
        }
    }
    return false;
}

static void advance(struct search *s)
{
    struct rdx_params next;
    do {
        if (!candidate_at(s, ++s->entry.step, &next) ||
            (s->entry.step == WARM_UP_STEPS && s->entry.best_ns < QUICK_NS))
            s->entry.step = RDX_SEARCH_DONE;
    } while (s->entry.step != RDX_SEARCH_DONE && s->entry.step >= WARM_UP_STEPS &&
             pack(next) == pack(s->entry.best));
}

static bool is_quicker(uint64_t ns, uint64_t best_ns)
{
    return ns < best_ns - best_ns / MARGIN;
}

static void judge(struct search *s, struct rdx_params candidate, uint64_t ns)
{
    if (s->entry.step < WARM_UP_STEPS || is_quicker(ns, s->entry.best_ns)) {
        s->entry.best = candidate;
        s->entry.best_ns = ns;
    }
    advance(s);
}

static redux_status elapsed(const struct search *s, uint64_t *ns)
{
    float ms = 0;
    CUresult result = rdx_cu.event_record(s->ended, s->queue->stream);
    result = result ? result : rdx_cu.event_wait(s->ended);
    result = result ? result : rdx_cu.event_elapsed(&ms, s->began, s->ended);
    *ns = (uint64_t)(RDX_MAX(ms, 0) * 1e6);
    return rdx_cuda_check(result, "timing a kernel");
}

static redux_status start_clock(const struct search *s)
{
    return rdx_cuda_check(rdx_cu.event_record(s->began, s->queue->stream), "timing a kernel");
}

static redux_status queue_trials(const struct search *s, struct rdx_params params, uint64_t count)
{
    redux_status status = REDUX_OK;
    for (uint64_t i = 0; i < count && status == REDUX_OK; i++) {
        struct rdx_params used = params;
        status = s->tunable->launch(s->tunable->context, &used, true);
    }
    return status;
}

/* The best of a few batches. An untimed launch goes first, so that the GPU is busy when the clock starts. */
static redux_status time_trials(const struct search *s, struct rdx_params params, uint64_t *best_ns)
{
    const bool first = s->entry.step == 0;
    const uint64_t batch = first ? 1 : RDX_MIN(BATCH_NS / (s->entry.best_ns + 1) + 1, MAX_BATCH);
    *best_ns = UINT64_MAX;
    for (unsigned i = 0; i < (first ? 1 : BATCHES); i++) {
        uint64_t ns;
        redux_status status = queue_trials(s, params, !first);
        if (status != REDUX_OK || (status = start_clock(s)) != REDUX_OK ||
            (status = queue_trials(s, params, batch)) != REDUX_OK || (status = elapsed(s, &ns)) != REDUX_OK)
            return status;
        *best_ns = RDX_MIN(*best_ns, ns / batch);
    }
    return REDUX_OK;
}

/* Clocks drift as the GPU warms, so a candidate that seems to win is timed against the best so far again. */
static redux_status take_trial_step(struct search *s, struct rdx_params candidate)
{
    uint64_t ns;
    redux_status status = time_trials(s, candidate, &ns);
    if (status == REDUX_OK && s->entry.step >= WARM_UP_STEPS && is_quicker(ns, s->entry.best_ns) &&
        (status = time_trials(s, s->entry.best, &s->entry.best_ns)) == REDUX_OK)
        status = time_trials(s, candidate, &ns);
    if (status == REDUX_OK)
        judge(s, candidate, ns);
    return status;
}

static bool wants_trials(const struct search *s)
{
    const uint64_t limit = s->entry.step < WARM_UP_STEPS ? SLOW_FIRST_NS : SLOW_NS;
    return s->tunable->repeatable && s->entry.best_ns < limit;
}

/* Takes the search as far as this call can, and launches the real work with *used. */
static redux_status search_and_launch(struct search *s, struct rdx_params *used)
{
    const struct rdx_tunable *tunable = s->tunable;

    struct rdx_params candidate;
    redux_status status;
    while (candidate_at(s, s->entry.step, &candidate) && wants_trials(s))
        if ((status = take_trial_step(s, candidate)) != REDUX_OK)
            return status;
    if (!candidate_at(s, s->entry.step, &candidate))
        s->entry.step = RDX_SEARCH_DONE;

    const bool timed = s->entry.step != RDX_SEARCH_DONE && !wants_trials(s) && start_clock(s) == REDUX_OK;
    uint64_t ns;
    *used = timed ? candidate : s->entry.best;
    status = tunable->launch(tunable->context, used, false);
    if (status == REDUX_OK && timed && elapsed(s, &ns) == REDUX_OK)
        judge(s, candidate, ns);
    remember(&s->entry);
    return status;
}

static redux_status tune(struct search *s, struct rdx_params *used)
{
    CUresult result = rdx_cu.event_create(&s->began, 0);
    result = result ? result : rdx_cu.event_create(&s->ended, 0);
    const redux_status status =
        result ? rdx_cuda_check(result, "creating an event") : search_and_launch(s, used);
    if (s->began)
        rdx_cu.event_destroy(s->began);
    if (s->ended)
        rdx_cu.event_destroy(s->ended);
    return status;
}

/* For a size class that this context has not settled. While one thread tunes, the others do not wait. */
static redux_status launch_unsettled(const struct rdx_queue *queue, const struct rdx_tunable *tunable,
                                     struct rdx_params *used, enum rdx_choice *choice)
{
    struct rdx_module *module = tunable->module;
    struct search search = {.queue = queue, .tunable = tunable};
    const bool tuning = !queue->async && !tunable->is_untypical && rdx_env()->tune != RDX_TUNE_OFF &&
                        pthread_mutex_trylock(&module->tuning_lock) == 0;
    redux_status status;
    *choice = recall(queue, tunable, &search.entry) ? RDX_CHOICE_CACHED : RDX_CHOICE_DEFAULT;
    if (tuning && search.entry.step != RDX_SEARCH_DONE) {
        *choice = RDX_CHOICE_TUNED;
        status = tune(&search, used);
    } else {
        *used = search.entry.best;
        status = tunable->launch(tunable->context, used, false);
    }
    if (search.entry.step == RDX_SEARCH_DONE)
        atomic_store(&module->settled[tunable->size_class], pack(search.entry.best));
    if (tuning)
        pthread_mutex_unlock(&module->tuning_lock);
    return status;
}

redux_status rdx_tuned_launch(const struct rdx_queue *queue, const struct rdx_tunable *tunable,
                              struct rdx_record *record)
{
    const uint64_t settled =
        atomic_load_explicit(&tunable->module->settled[tunable->size_class], memory_order_relaxed);
    const bool forced = pack(tunable->forced) != 0;
    struct rdx_params used = unpack(settled);
    enum rdx_choice choice = forced ? RDX_CHOICE_FORCED : RDX_CHOICE_CACHED;
    if (forced)
        used = nearest(tunable->space, nearest(tunable->space, used, tunable->defaults), tunable->forced);
    const redux_status status = forced || settled ? tunable->launch(tunable->context, &used, false)
                                                  : launch_unsettled(queue, tunable, &used, &choice);
    if (status == REDUX_OK)
        *record = (struct rdx_record){.on_gpu = true,
                                      .variant = tunable->space->variant_names[used.value[RDX_VARIANT] - 1],
                                      .block = used.value[RDX_BLOCK],
                                      .unroll = used.value[RDX_UNROLL],
                                      .choice = choice};
    return status;
}
