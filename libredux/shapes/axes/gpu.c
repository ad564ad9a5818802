/* Launches the kernels of ptx/axes/: one pass over the elements and, where an output's tiles were shared out
 * in pieces, passes that join those. */
#include "config.h"

#include "cuda/tuner.h"
#include "form.h"
#include "gpu.h"

enum { USUAL_BLOCK = 256, MAX_PARTIALS = 1 << 19 };

/* A nest as ptx/axes/nest.ptx reads it. Index i lies at i * step, plus each outer loop's carry times the
 * number of turns that it has begun, which is (i * reciprocal) >> (64 + shift). */
struct nest_parameter {
    uint64_t step[RDX_STEPPED], outer_loops;
    struct {
        uint64_t carry[RDX_STEPPED], reciprocal, shift;
    } outer[REDUX_MAX_RANK - 1];
};
_Static_assert(sizeof(struct nest_parameter) == 312, "ptx/axes/nest.ptx has this layout");

/* The parameters that all the kernels take. */
struct pass {
    const struct rdx_axes *axes;
    const struct rdx_queue *queue;
    struct rdx_form form;
    struct rdx_module *module;
    struct nest_parameter outputs, terms;
    struct rdx_empty_value empty;
    uint64_t items, pieces, joined, first_pieces, first_length;
    CUdeviceptr to, from, first;
    uint32_t run, outputs_first;
};

/* 2^(63 + ceil(log2 divisor)) / divisor + 1, for a divisor above 1: exact for every index below 2^63. */
static uint64_t reciprocal(uint64_t divisor)
{
    uint64_t quotient = 0, remainder = (UINT64_C(1) << rdx_log2_up(divisor)) / 2;
    for (unsigned bit = 0; bit < 64; bit++) {
        remainder *= 2;
        quotient = 2 * quotient + (remainder >= divisor);
        remainder -= remainder >= divisor ? divisor : 0;
    }
    return quotient + 1;
}

static struct nest_parameter describe(const struct rdx_nest *nest)
{
    struct nest_parameter parameter = {.outer_loops = nest->depth - 1};
    uint64_t period = 1;
    for (unsigned a = 0; a < RDX_STEPPED; a++)
        parameter.step[a] = (uint64_t)nest->loop->step[a];
    for (unsigned d = 0; d + 1 < nest->depth; d++) {
        const struct rdx_dimension *inner = &nest->loop[d], *outer = inner + 1;
        period *= inner->extent;
        parameter.outer[d].reciprocal = reciprocal(period);
        parameter.outer[d].shift = rdx_log2_up(period) - 1;
        for (unsigned a = 0; a < RDX_STEPPED; a++)
            parameter.outer[d].carry[a] = (uint64_t)outer->step[a] - inner->extent * (uint64_t)inner->step[a];
    }
    return parameter;
}

/* Gives each output `pieces` items, and each block `per_block` of those. */
static redux_status launch_pass(struct pass *p, const struct rdx_kernel *kernel, unsigned block,
                                unsigned per_block)
{
    struct rdx_axes *axes = (struct rdx_axes *)p->axes;
    p->items = axes->outputs.count * p->pieces;
    void *arguments[] = {&axes->problem.x.at,
                         &axes->problem.y.at,
                         &axes->result,
                         &p->outputs,
                         &p->terms,
                         &axes->outputs.count,
                         &axes->terms.count,
                         &p->items,
                         &p->pieces,
                         &p->to,
                         &p->from,
                         &p->joined,
                         &p->first,
                         &p->first_pieces,
                         &p->first_length,
                         &p->run,
                         &p->outputs_first,
                         &p->empty.scalar[0],
                         &p->empty.scalar[1],
                         &p->empty.given};
    return rdx_launch(p->queue, kernel, rdx_divide_up(p->items, per_block), block, 0, arguments);
}

static size_t partials_size(const struct pass *p, uint64_t pieces)
{
    return p->axes->outputs.count * pieces * p->form.recipe->fold->words * sizeof(uint64_t);
}

/* Each pass writes its states after those that it reads. */
static redux_status join_pieces(struct pass *p)
{
    const struct rdx_kernel *kernel;
    redux_status status = rdx_module_kernel(p->queue, p->module, "join", 0, &kernel);
    while (status == REDUX_OK && p->pieces > 1) {
        p->joined = p->pieces;
        p->from = p->to;
        p->to += partials_size(p, p->joined);
        p->run = 1U << rdx_log2_up(RDX_MIN(rdx_divide_up(p->joined, RDX_JOIN_PER_THREAD), RDX_LANES));
        p->pieces = rdx_divide_up(p->joined, p->run * RDX_JOIN_PER_THREAD);
        status = launch_pass(p, kernel, USUAL_BLOCK, USUAL_BLOCK / p->run);
    }
    return status;
}

/* No longer than covers the tiles, and long enough to keep the scratch small. */
static unsigned fit_run(unsigned run, uint64_t tiles, uint64_t outputs)
{
    const uint64_t least = rdx_divide_up(tiles, RDX_MAX(MAX_PARTIALS / outputs, 1));
    return 1U << RDX_MIN(rdx_log2_up(RDX_MIN(RDX_MAX(run, least), tiles)), RDX_AXES_MAX_RUN_LOG2);
}

/* Trials store the outputs as well: those are a large part of the traffic, they overlap no input, and every
 * candidate stores the same bits. */
static redux_status launch(void *context, struct rdx_params *params, bool trial)
{
    struct pass *p = context;
    const struct rdx_team_info *team = &rdx_teams[p->form.team];
    const uint64_t tiles = RDX_MAX(rdx_divide_up(p->axes->terms.count, RDX_TILE), 1);
    const unsigned unroll = params->value[RDX_UNROLL];
    const struct rdx_kernel *kernel;
    struct rdx_lease *lease = NULL;
    (void)trial;
    redux_status status = rdx_module_kernel(p->queue, p->module, team->name, unroll, &kernel);
    if (status != REDUX_OK)
        return status;
    const unsigned block = params->value[RDX_BLOCK] = RDX_MIN(params->value[RDX_BLOCK], kernel->max_block);
    p->run = fit_run(params->value[RDX_RUN], tiles, p->axes->outputs.count);
    p->pieces = rdx_divide_up(tiles, p->run);
    /* All the joins together write fewer than one state for every 64 of the first pass, and one more. */
    if (p->pieces > 1 && (status = rdx_lease_acquire(p->queue, partials_size(p, p->pieces + p->pieces / 64),
                                                     &lease)) != REDUX_OK)
        return status;
    p->first = p->to = lease ? lease->work : 0;
    p->first_pieces = p->pieces;
    p->first_length = (uint64_t)p->run * RDX_TILE;
    status = launch_pass(p, kernel, block, block / team->threads * rdx_form_outputs(&p->form, unroll));
    if (status == REDUX_OK && lease)
        status = join_pieces(p);
    rdx_lease_release(p->queue, lease, RDX_LEASE_QUEUED);
    return status;
}

/* Depends on the number of elements, roughly on that of outputs, and on rdx_outputs_are_closer. */
static unsigned size_class(const struct rdx_axes *axes)
{
    const unsigned elements = RDX_MIN(rdx_log2_up(axes->problem.n) / 2, 15);
    /* The best block for a few columns depends on just how many they are. */
    const unsigned bits = rdx_log2_up(axes->outputs.count);
    const unsigned outputs = bits <= 5 ? RDX_MAX(bits, 3) - 3 : RDX_MIN(2 + bits / 4, 7);
    return (unsigned)rdx_outputs_are_closer(axes) << 7 | outputs << 4 | elements;
}

/* The shortest run that needs no more blocks than the options ask for, or 0 if they do not. */
static unsigned run_for_grid(const struct pass *p)
{
    const redux_options *options = &p->axes->problem.options;
    const uint64_t teams =
        (uint64_t)options->grid *
        rdx_divide_up(options->block ? options->block : USUAL_BLOCK, rdx_teams[p->form.team].threads);
    const uint64_t tiles = rdx_divide_up(p->axes->problem.n, RDX_TILE);
    return teams ? 1U << RDX_MIN(rdx_log2_up(rdx_divide_up(tiles, teams)), RDX_AXES_MAX_RUN_LOG2) : 0;
}

static redux_status tuned_launch(struct pass *p, struct rdx_record *record)
{
    const redux_options *options = &p->axes->problem.options;
    const unsigned least = rdx_form_least_unroll(&p->form);
    struct rdx_space space = {.values = {[RDX_VARIANT] = {1},
                                         [RDX_UNROLL] = {least, 2 * least},
                                         [RDX_BLOCK] = {64, 128, USUAL_BLOCK, 512, RDX_AXES_MAX_BLOCK},
                                         [RDX_RUN] = {1, 2, 4, 8, 16}},
                              .variant_names = {rdx_teams[p->form.team].name}};
    if (!p->form.tiled)
        space.values[RDX_RUN][1] = 0;
    const struct rdx_tunable tunable = {
        .module = p->module,
        .size_class = size_class(p->axes),
        .space = &space,
        .defaults = {{[RDX_VARIANT] = 1, [RDX_UNROLL] = 2 * least, [RDX_BLOCK] = USUAL_BLOCK, [RDX_RUN] = 1}},
        .forced =
            {{[RDX_UNROLL] = options->unroll, [RDX_BLOCK] = options->block, [RDX_RUN] = run_for_grid(p)}},
        .repeatable = true,
        .launch = launch,
        .context = p};
    return rdx_tuned_launch(p->queue, &tunable, record);
}

redux_status rdx_axes_gpu(const struct rdx_axes *axes, const struct rdx_queue *queue,
                          struct rdx_record *record)
{
    struct pass pass = {.axes = axes,
                        .queue = queue,
                        .outputs = describe(&axes->outputs),
                        .terms = describe(&axes->terms),
                        .empty = rdx_empty_value(&axes->problem.recipe, axes->problem.options.empty),
                        .outputs_first = rdx_outputs_are_closer(axes)};
    redux_status status = rdx_form_choose(&pass.form, axes);
    if (status != REDUX_OK)
        return status;
    *record = (struct rdx_record){.on_gpu = true, .variant = rdx_teams[pass.form.team].name};
    if (axes->outputs.count == 0)
        return REDUX_OK;
    const struct rdx_module_source source = rdx_form_module(&pass.form);
    status = rdx_module_get(queue, &source, &pass.module);
    return status != REDUX_OK ? status : tuned_launch(&pass, record);
}
