/* Groups on the CPU. A thread sums one output at a time, so it needs one long accumulator. */
#include "config.h"

#include "base/pool.h"
#include "base/status.h"
#include "cpu.h"
#include "groups.h"
#include "round.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LONG_RUN = 1 << 18, /* this many evenly spaced elements are shared among the threads */
    VECTOR_RUN = 1024,  /* and with this many, the kernels of split.h are the quickest way */
    TASKS_PER_THREAD = 16,
    OUTPUT_NS = 100
};

struct job {
    struct rdx_groups groups;
    struct rdx_indices indices;
    struct rdx_source source;
    uint64_t outputs_per_task;
    bool mends; /* only the outputs that are NaN */
    atomic_bool any_long;
};

static bool indices_are_valid(struct rdx_indices indices)
{
    for (uint64_t i = 0, least = 0; i < indices.total; i++) {
        const uint64_t index = rdx_index_at(&indices, i);
        if (index < least || index >= indices.bound)
            return false;
        least = index;
    }
    return true;
}

static uint64_t first_element(const struct job *job, uint64_t output)
{
    uint64_t low = 0, high = job->groups.elements;
    if (job->groups.grouping == RDX_GROUP_BY_LENGTH)
        return RDX_MIN(output * job->groups.length, high);
    if (job->groups.grouping == RDX_GROUP_BY_OFFSETS)
        return rdx_index_at(&job->indices, output);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (rdx_index_at(&job->indices, middle) < output)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ptrdiff_t offset_of(const struct rdx_walk *walk, uint64_t number, unsigned array)
{
    const struct rdx_walk_loop *loop = walk->loop;
    ptrdiff_t offset = 0;
    for (; loop + 1 < walk->loop + walk->depth; number /= loop->extent, loop++)
        offset += (ptrdiff_t)(number % loop->extent) * loop->step[array];
    return offset + (ptrdiff_t)number * loop->step[array];
}

/* An output's elements are whole runs of the innermost loop, or else lie within its only run. */
static uint64_t run_length(const struct job *job, uint64_t elements)
{
    return RDX_MIN(elements, job->groups.element_walk.loop->extent);
}

static char *result_of(const struct rdx_groups *g, uint64_t output)
{
    return (char *)rdx_pointer(g->results->start) + offset_of(&g->output_walk, output, 0);
}

static bool is_wanted(const struct job *job, uint64_t output)
{
    const char *result = result_of(&job->groups, output);
    float single;
    double wide;
    if (!job->mends)
        return true;
    if (job->groups.problem->recipe.result == REDUX_F32)
        return memcpy(&single, result, sizeof single), isnan(single);
    return memcpy(&wide, result, sizeof wide), isnan(wide);
}

/* Whether some outputs lie side by side and none has failed, as is usual. */
static bool are_all_done(const struct job *job, uint64_t first, uint64_t count)
{
    const struct rdx_groups *g = &job->groups;
    const size_t size = rdx_result_size(&g->problem->recipe);
    int failed = 0;
    if (!job->mends || g->output_walk.depth != 1 || g->output_walk.loop->step[0] != (int64_t)size)
        return false;
    const void *results = result_of(g, first);
    for (size_t i = 0; i < count && size == sizeof(float); i++)
        failed |= isnan(((const float *)results)[i]);
    for (size_t i = 0; i < count && size == sizeof(double); i++)
        failed |= isnan(((const double *)results)[i]);
    return !failed;
}

static void store_group(const struct rdx_groups *g, uint64_t output, const struct rdx_exact_total *total,
                        bool empty)
{
    const struct rdx_recipe *recipe = &g->problem->recipe;
    char *result = result_of(g, output);
    if (empty && g->problem->options.empty)
        memcpy(result, g->problem->options.empty, rdx_result_size(recipe));
    else
        rdx_exact_round_total(total, recipe->flags, recipe->result, result);
}

/* Returns how many threads it used. */
static unsigned sum_output(const struct job *job, uint64_t output, uint64_t first, uint64_t end)
{
    const struct rdx_groups *g = &job->groups;
    const uint64_t run = run_length(job, end - first);
    struct rdx_exact_total total = {0};
    struct rdx_source source = job->source;
    unsigned threads = 1;
    for (uint64_t element = first; element < end; element += run) {
        source.x.at = job->source.x.at + offset_of(&g->element_walk, element, 0);
        source.y.at = source.y.at ? job->source.y.at + offset_of(&g->element_walk, element, 1) : NULL;
        if (run >= LONG_RUN)
            threads = rdx_exact_cpu_parallel(&source, 0, run, g->problem->options.threads, &total);
        else
            rdx_exact_cpu_range(&source, 0, run, &total);
    }
    store_group(g, output, &total, first == end);
    return threads;
}

/* Sums those of the outputs from `output` up to `stop` whose runs are long, or those whose runs are not. */
static unsigned sum_outputs(struct job *job, uint64_t output, uint64_t stop, bool long_runs)
{
    unsigned threads = 1;
    for (uint64_t first, end = 0, ended = UINT64_MAX; output < stop; output++) {
        if (!is_wanted(job, output))
            continue;
        first = ended == output ? end : first_element(job, output);
        end = first_element(job, ended = output + 1);
        if ((run_length(job, end - first) >= LONG_RUN) != long_runs) {
            atomic_store(&job->any_long, true);
            continue;
        }
        const unsigned had = sum_output(job, output, first, end);
        threads = RDX_MAX(threads, had);
    }
    return threads;
}

static void sum_short_outputs(void *context, uint64_t task, unsigned worker)
{
    struct job *job = context;
    const uint64_t first = task * job->outputs_per_task;
    const uint64_t end = RDX_MIN(first + job->outputs_per_task, job->groups.outputs);
    (void)worker;
    if (!are_all_done(job, first, end - first))
        sum_outputs(job, first, end, false);
}

/* Returns how many threads it used. */
static unsigned sum_groups(const struct rdx_groups *g, bool mends)
{
    struct job job = {.groups = *g, .indices = rdx_groups_indices(g), .mends = mends};
    const int64_t *step = g->element_walk.loop->step;
    rdx_source_init(&job.source, &g->problem->recipe, (struct rdx_operand){g->problem->x.at, step[0]},
                    (struct rdx_operand){g->problem->y.at, step[1]});
    const unsigned wanted =
        rdx_pool_threads(rdx_exact_cpu_ns(&job.source, g->elements) + (double)g->outputs * OUTPUT_NS,
                         g->problem->options.threads);
    job.outputs_per_task = rdx_divide_up(g->outputs, (uint64_t)wanted * TASKS_PER_THREAD);
    const unsigned for_short =
        rdx_pool_run(wanted, rdx_divide_up(g->outputs, job.outputs_per_task), sum_short_outputs, &job);
    const unsigned for_long = atomic_load(&job.any_long) ? sum_outputs(&job, 0, g->outputs, true) : 1;
    return RDX_MAX(for_short, for_long);
}

redux_status rdx_exact_groups_cpu(const struct rdx_work *work, struct rdx_record *record)
{
    const struct rdx_groups *g = work->context;
    const bool has_long_runs = g->outputs > 0 && g->elements / g->outputs >= VECTOR_RUN &&
                               g->element_walk.loop->extent >= VECTOR_RUN &&
                               g->element_walk.loop->step[0] == rdx_types[g->problem->recipe.element].size;
    const bool mends = g->shape && !has_long_runs;
    record->threads = 1;
    const redux_status status = mends                                      ? g->shape->cpu(g->shape, record)
                                : indices_are_valid(rdx_groups_indices(g)) ? REDUX_OK
                                                                           : rdx_groups_bad_indices(g);
    const unsigned threads = status == REDUX_OK && g->outputs > 0 ? sum_groups(g, mends) : 1;
    record->threads = RDX_MAX(record->threads, threads);
    return status;
}
