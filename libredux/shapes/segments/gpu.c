/* Segments on the GPU, in three launches: a survey that checks the indices and finds the windows, the
 * reduction, which does nothing if they were bad, and one thread that reports. */
#include "config.h"

#include "base/env.h"
#include "cuda/lease.h"
#include "cuda/tuner.h"
#include "modules.h"
#include "run/copy.h"
#include "segments.h"

#include <string.h>

enum {
    SURVEY_BLOCK = 256,
    MAX_TILES = 32,           /* in a window: a lane keeps the state of each */
    USUAL_WINDOWS = 16384,    /* a few for each warp that a large GPU holds */
    PLENTY_WINDOWS = 1 << 17, /* more would only take scratch */
    MAX_WINDOWS = 1 << 30,    /* slots have 32-bit numbers */
    TRIAL_RESULTS = 1 << 16   /* a trial's results wrap round in this many slots */
};

static const char variant_name[] = "windows";

/* The arguments, as the GPU addresses them. */
struct job {
    const struct rdx_queue *queue;
    struct rdx_segments segments;
    CUdeviceptr status;
    struct rdx_module *survey, *reduce;
    struct rdx_lease *lease; /* the real launch's, until the verdict is in */
};

/* One set of launches. */
struct plan {
    uint32_t shift, windows;
    uint32_t offset_width;
    CUdeviceptr firsts, partials, offsets, results;
    uint64_t result_mask;
    struct rdx_lease *lease;
};

static redux_status lease_scratch(const struct job *job, bool trial, struct plan *plan)
{
    const struct rdx_segments *s = &job->segments;
    const bool parents = s->cut == RDX_BY_PARENTS;
    const uint64_t slots = 2 * (uint64_t)plan->windows;
    const uint64_t partials = (plan->windows + 1) * sizeof(uint64_t);
    const uint64_t offsets = partials + slots * s->problem.recipe.fold->words * sizeof(uint64_t);
    const uint64_t results = rdx_round_up(
        offsets + (parents ? (s->count + 1) * plan->offset_width : 0) + RDX_MAX_RESULT_SIZE, 256);
    /* A window stores results from one before its first segment to a window's worth after. */
    const uint64_t trial_results = RDX_MIN(s->count, 2 * (uint64_t)TRIAL_RESULTS);
    const uint64_t bytes = results + (trial ? trial_results * rdx_result_size(&s->problem.recipe) : 0);
    const redux_status status = rdx_lease_acquire(
        job->queue, RDX_MAX(bytes, slots * sizeof(uint32_t) * RDX_WORK_PER_TICKET_BYTE), &plan->lease);
    if (status != REDUX_OK)
        return status;
    plan->firsts = plan->lease->work;
    plan->partials = plan->lease->work + partials;
    plan->offsets = parents ? plan->lease->work + offsets : (uintptr_t)s->indices.at;
    plan->results = trial ? plan->lease->work + results : (uintptr_t)s->results;
    plan->result_mask = trial ? TRIAL_RESULTS - 1 : UINT64_MAX;
    return REDUX_OK;
}

static const char *survey_entry(const struct rdx_segments *s, const struct plan *plan)
{
    if (s->cut == RDX_BY_OFFSETS)
        return s->indices.width == 4 ? "offsets32" : "offsets64";
    return s->indices.width == 8 ? "parents64" : plan->offset_width == 8 ? "parents32_wide" : "parents32";
}

static redux_status launch_entry(const struct job *job, struct rdx_module *module, const char *entry,
                                 uint64_t threads, unsigned block, unsigned shared_bytes, void **arguments)
{
    const struct rdx_kernel *kernel;
    const redux_status status = rdx_module_kernel(job->queue, module, entry, 0, &kernel);
    if (status != REDUX_OK)
        return status;
    return rdx_launch(job->queue, kernel, rdx_divide_up(threads, block), block, shared_bytes, arguments);
}

static redux_status survey(struct job *job, struct plan *plan)
{
    struct rdx_segments *s = &job->segments;
    if (s->cut == RDX_BY_LENGTH)
        return REDUX_OK;
    uint64_t searchers = rdx_round_up(plan->windows + 1, RDX_LANES);
    uint64_t sweepers = s->cut == RDX_BY_PARENTS ? rdx_round_up(s->count / RDX_SWEEP_CHUNK, RDX_LANES) : 0;
    const uint64_t scanners =
        rdx_round_up(rdx_divide_up(s->indices.total + 1, RDX_SCAN_BYTES / s->indices.width), RDX_LANES);
    void *arguments[] = {&s->indices.at, &s->indices.total,     &s->indices.bound, &s->count,
                         &plan->windows, &plan->shift,          &searchers,        &sweepers,
                         &plan->firsts,  &plan->lease->tickets, &plan->offsets};
    return launch_entry(job, job->survey, survey_entry(s, plan), searchers + sweepers + scanners,
                        SURVEY_BLOCK, 0, arguments);
}

static redux_status reduce(struct job *job, struct plan *plan, unsigned block)
{
    struct rdx_segments *s = &job->segments;
    struct rdx_problem *p = &s->problem;
    struct rdx_empty_value empty = rdx_empty_value(&p->recipe, p->options.empty);
    void *arguments[] = {&p->x.at,
                         &p->x.step,
                         &p->y.at,
                         &p->y.step,
                         &p->n,
                         &s->count,
                         &plan->offsets,
                         &plan->offset_width,
                         &s->length,
                         &plan->windows,
                         &plan->shift,
                         &plan->firsts,
                         &plan->partials,
                         &plan->lease->tickets,
                         &plan->results,
                         &plan->result_mask,
                         &empty.scalar[0],
                         &empty.scalar[1],
                         &empty.given};
    return launch_entry(job, job->reduce, variant_name, (uint64_t)plan->windows * RDX_LANES, block,
                        block / RDX_LANES * RDX_STAGE_BYTES, arguments);
}

static redux_status conclude(const struct job *job, struct rdx_lease *lease, CUdeviceptr status_word)
{
    void *arguments[] = {&lease->tickets, &status_word, &lease->mailbox, &lease->sequence};
    return launch_entry(job, job->survey, "conclude", 1, 1, 0, arguments);
}

static unsigned window_shift(unsigned tiles)
{
    return rdx_log2_up((uint64_t)tiles * RDX_TILE);
}

/* The tuner's unrolling is the number of tiles in a window. */
static redux_status launch(void *context, struct rdx_params *params, bool trial)
{
    struct job *job = context;
    const struct rdx_segments *s = &job->segments;
    unsigned *tiles = &params->value[RDX_UNROLL];
    while (*tiles < MAX_TILES && rdx_segments_windows(s, window_shift(*tiles)) > PLENTY_WINDOWS)
        *tiles *= 2;
    struct plan plan = {.shift = window_shift(*tiles),
                        .windows = (uint32_t)rdx_segments_windows(s, window_shift(*tiles)),
                        .offset_width =
                            s->cut == RDX_BY_PARENTS && s->problem.n > UINT32_MAX ? 8 : s->indices.width};
    redux_status status = lease_scratch(job, trial, &plan);
    if (status != REDUX_OK)
        return status;
    if ((status = survey(job, &plan)) != REDUX_OK ||
        (status = reduce(job, &plan, params->value[RDX_BLOCK])) != REDUX_OK ||
        (status = conclude(job, plan.lease, trial ? 0 : job->status)) != REDUX_OK) {
        plan.lease->zeroed = false; /* a verdict may have been left behind */
        rdx_lease_release(job->queue, plan.lease, RDX_LEASE_QUEUED);
    } else if (trial || job->queue->async) {
        rdx_lease_release(job->queue, plan.lease, RDX_LEASE_POSTING);
    } else {
        job->lease = plan.lease;
    }
    return status;
}

/* Short, middling and long segments are tuned apart, and so is data in host memory. */
static unsigned size_class(const struct rdx_segments *s, const struct rdx_array *x)
{
    const uint64_t mean = s->problem.n / RDX_MAX(s->count, 1);
    const unsigned kind = x->memory == RDX_MEMORY_PINNED ? 3 : mean > 256 ? 2 : mean > 16;
    return 64 * kind + RDX_MIN(rdx_log2_up(rdx_segments_marks(s)), 63);
}

static redux_status start(struct job *job, const struct rdx_array *x, struct rdx_record *record)
{
    /* The stages of more than 256 threads would not fit in a block's shared memory. */
    static const struct rdx_space space = {.values = {[RDX_VARIANT] = {1},
                                                      [RDX_UNROLL] = {1, 2, 4, 8, 16, MAX_TILES},
                                                      [RDX_BLOCK] = {32, 64, 128, 256},
                                                      [RDX_RUN] = {1}},
                                           .variant_names = {variant_name}};
    const redux_options *options = &job->segments.problem.options;
    const uint64_t tiles = rdx_segments_marks(&job->segments) / RDX_TILE / USUAL_WINDOWS;
    const struct rdx_tunable tunable = {
        .module = job->reduce,
        .size_class = size_class(&job->segments, x),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = 1,
                      [RDX_UNROLL] = (unsigned)RDX_MIN(RDX_MAX(tiles, 1), 8),
                      [RDX_BLOCK] = 64,
                      [RDX_RUN] = 1}},
        .forced = {{[RDX_UNROLL] = options->unroll, [RDX_BLOCK] = options->block}},
        .repeatable = true,
        .launch = launch,
        .context = job};
    return rdx_tuned_launch(job->queue, &tunable, record);
}

redux_status rdx_segments_gpu(const struct rdx_work *work, const struct rdx_queue *queue,
                              struct rdx_record *record)
{
    const struct rdx_array *arrays = work->arrays;
    struct job job = {.queue = queue,
                      .segments = *(const struct rdx_segments *)work->context,
                      .status = rdx_gpu_address(&arrays[RDX_SEGMENTS_STATUS])};
    struct rdx_problem *problem = &job.segments.problem;
    const char *variant = problem->options.variant;
    /* REDUX_VARIANT is meant for whole arrays, and must not stop a program that also has segments. */
    if (variant && variant != rdx_env()->variant && strcmp(variant, variant_name) != 0)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "segments have no variant '%s'", variant);
    if (rdx_segments_windows(&job.segments, window_shift(MAX_TILES)) > MAX_WINDOWS)
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "there are too many elements and segments for the GPU");
    problem->x = rdx_gpu_operand(problem->x, &arrays[RDX_SEGMENTS_X]);
    problem->y = rdx_gpu_operand(problem->y, &arrays[work->count - 1]);
    job.segments.indices.at = rdx_pointer(rdx_gpu_address(&arrays[RDX_SEGMENTS_INDICES]));
    job.segments.results = rdx_pointer(rdx_gpu_address(&arrays[RDX_SEGMENTS_RESULTS]));

    const enum rdx_layout layout = rdx_layout_of(&problem->recipe, problem->x, problem->y);
    redux_status status = rdx_survey_module(queue, &job.survey);
    if (status != REDUX_OK ||
        (status = rdx_segments_module(queue, &problem->recipe, layout, &job.reduce)) != REDUX_OK ||
        (status = start(&job, &arrays[RDX_SEGMENTS_X], record)) != REDUX_OK)
        return status;
    status = queue->async ? REDUX_OK : rdx_lease_await_verdict(queue, job.lease);
    return status == REDUX_ERROR_DATA ? rdx_segments_bad_data(&job.segments) : status;
}
