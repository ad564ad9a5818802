/* Groups on the CPU. A thread sums one output at a time, so it needs one long accumulator. Elements with
 * unsorted keys are first copied into the order of their keys. */
#include "config.h"

#include "cpu.h"
#include "cpu/pool.h"
#include "cpu/scratch.h"
#include "groups.h"
#include "round.h"
#include "status.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LONG_RUN = 1 << 18, /* this many evenly spaced elements are shared among the threads */
    TASKS_PER_THREAD = 16,
    OUTPUT_NS = 100
};

struct job {
    struct rdx_groups groups;
    const void *indices;
    struct rdx_source source;
    uint64_t outputs_per_task;
    atomic_bool any_long;
};

static uint64_t index_at(const struct job *job, uint64_t i)
{
    switch (job->groups.index_width) {
    case 1: return ((const uint8_t *)job->indices)[i];
    case 2: return ((const uint16_t *)job->indices)[i];
    case 4: return ((const uint32_t *)job->indices)[i];
    default: return ((const uint64_t *)job->indices)[i];
    }
}

static bool indices_are_valid(const struct job *job)
{
    const bool sorted = job->groups.grouping != RDX_GROUP_BY_KEYS;
    for (uint64_t i = 0, least = 0; i < job->groups.index_count; i++) {
        const uint64_t index = index_at(job, i);
        if (index < least || index >= job->groups.index_bound)
            return false;
        least = sorted ? index : 0;
    }
    return true;
}

static uint64_t first_element(const struct job *job, uint64_t output)
{
    uint64_t low = 0, high = job->groups.elements;
    if (job->groups.grouping == RDX_GROUP_BY_LENGTH)
        return RDX_MIN(output * job->groups.length, high);
    if (job->groups.grouping == RDX_GROUP_BY_OFFSETS)
        return index_at(job, output);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (index_at(job, middle) < output)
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

/* Returns how many threads it had. */
static unsigned sum_output(const struct job *job, uint64_t output, uint64_t first, uint64_t end)
{
    const struct rdx_groups *g = &job->groups;
    const struct rdx_recipe *recipe = &g->problem->recipe;
    const uint64_t run = run_length(job, end - first);
    char *result = (char *)rdx_pointer(g->results->start) + offset_of(&g->output_walk, output, 0);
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
    if (first == end && g->problem->options.empty)
        memcpy(result, g->problem->options.empty, rdx_result_size(recipe));
    else
        rdx_exact_round_total(&total, recipe->flags, recipe->result, result);
    return threads;
}

/* Sums those of the outputs from `output` up to `stop` whose runs are long, or those whose runs are not. */
static unsigned sum_outputs(struct job *job, uint64_t output, uint64_t stop, bool long_runs)
{
    unsigned threads = 1;
    for (uint64_t first = first_element(job, output), end; output < stop; output++, first = end) {
        end = first_element(job, output + 1);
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
    (void)worker;
    sum_outputs(job, first, RDX_MIN(first + job->outputs_per_task, job->groups.outputs), false);
}

static unsigned sum_all(struct job *job, const char *x, const char *y)
{
    const struct rdx_groups *g = &job->groups;
    const int64_t *step = g->element_walk.loop->step;
    rdx_source_init(&job->source, &g->problem->recipe, (struct rdx_operand){x, step[0]},
                    (struct rdx_operand){y, step[1]});
    const unsigned wanted =
        rdx_pool_threads(rdx_exact_cpu_ns(&job->source, g->elements) + (double)g->outputs * OUTPUT_NS,
                         g->problem->options.threads);
    job->outputs_per_task = rdx_divide_up(g->outputs, (uint64_t)wanted * TASKS_PER_THREAD);
    const unsigned for_short =
        rdx_pool_run(wanted, rdx_divide_up(g->outputs, job->outputs_per_task), sum_short_outputs, job);
    const unsigned for_long = atomic_load(&job->any_long) ? sum_outputs(job, 0, g->outputs, true) : 1;
    return RDX_MAX(for_short, for_long);
}

/* A counting sort. `offsets` starts as zeros, and ends as where each output begins in `sorted`. */
static void sort_by_key(const struct job *job, uint64_t *offsets, char *sorted[2], size_t size)
{
    const struct rdx_problem *problem = job->groups.problem;
    for (uint64_t i = 0; i < problem->n; i++)
        offsets[index_at(job, i)]++;
    for (uint64_t j = 0; j < job->groups.outputs; j++)
        offsets[j + 1] += offsets[j];
    for (ptrdiff_t i = 0; i < (ptrdiff_t)problem->n; i++) {
        const size_t to = --offsets[index_at(job, (uint64_t)i)] * size;
        memcpy(sorted[0] + to, problem->x.at + i * problem->x.step, size);
        if (sorted[1])
            memcpy(sorted[1] + to, problem->y.at + i * problem->y.step, size);
    }
}

static redux_status sum_by_key(struct job *job, unsigned *threads)
{
    struct rdx_groups *g = &job->groups;
    const struct rdx_recipe *recipe = &g->problem->recipe;
    const unsigned size = rdx_types[recipe->element].size;
    uint64_t *offsets = rdx_scratch_take_zeroed(g->outputs + 1, sizeof *offsets);
    char *copy = rdx_scratch_take(g->elements * size * rdx_maps[recipe->map].arrays);
    const redux_status status = offsets && copy ? REDUX_OK : rdx_out_of_memory();
    if (status == REDUX_OK) {
        char *sorted[2] = {copy, rdx_reads_y(recipe) ? copy + g->elements * size : NULL};
        sort_by_key(job, offsets, sorted, size);
        job->indices = offsets;
        g->grouping = RDX_GROUP_BY_OFFSETS;
        g->index_width = sizeof *offsets;
        g->element_walk.loop[0] = (struct rdx_walk_loop){g->elements, {size, size}};
        *threads = sum_all(job, sorted[0], sorted[1]);
    }
    rdx_scratch_give(offsets);
    rdx_scratch_give(copy);
    return status;
}

redux_status rdx_exact_groups_cpu(const struct rdx_shape *shape, struct rdx_trace *trace)
{
    const struct rdx_groups *groups = shape->context;
    struct job job = {.groups = *groups, .indices = rdx_pointer(groups->indices->start)};
    trace->threads = 1;
    if (!indices_are_valid(&job))
        return rdx_groups_bad_indices(groups);
    if (groups->outputs == 0)
        return REDUX_OK;
    if (groups->grouping == RDX_GROUP_BY_KEYS)
        return sum_by_key(&job, &trace->threads);
    trace->threads = sum_all(&job, groups->problem->x.at, groups->problem->y.at);
    return REDUX_OK;
}
