#include "config.h"

#include "base/env.h"
#include "form.h"
#include "model/range.h"

#include <string.h>

const struct rdx_team_info rdx_teams[RDX_TEAMS] = {[RDX_TEAM_THREAD] = {"thread", 1, 1},
                                                   [RDX_TEAM_WARP] = {"warp", 32, 1},
                                                   [RDX_TEAM_OCTET] = {"octet", 8, 4},
                                                   [RDX_TEAM_SPREAD] = {"spread", 8, 4}};

enum {
    LEAST_SPREAD = 8,        /* columns for RDX_TEAM_SPREAD; fewer are read better by an octet */
    LONGEST_OCTET_ROW = 127, /* a warp would spend more on its shuffles than on its loads */
    PACKED_BYTES = 16,
    STATE_WORDS_PER_THREAD = 8
};

static enum rdx_team usual_team(const struct rdx_axes *axes)
{
    if (rdx_outputs_are_closer(axes))
        return axes->outputs.loop->extent >= LEAST_SPREAD ? RDX_TEAM_SPREAD : RDX_TEAM_OCTET;
    return axes->terms.count <= LONGEST_OCTET_ROW ? RDX_TEAM_OCTET : RDX_TEAM_WARP;
}

/* The fixed order decides between a lone thread and a team. An unknown name in REDUX_VARIANT is no error,
 * since it may be meant for another shape. */
static redux_status choose_team(const struct rdx_axes *axes, enum rdx_team *team)
{
    const char *name = axes->problem.options.variant;
    unsigned named = 0;
    while (named < RDX_TEAMS && (!name || strcmp(name, rdx_teams[named].name) != 0))
        named++;
    if (name && named == RDX_TEAMS && name != rdx_env()->variant)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "there is no variant '%s' for axes", name);
    if (axes->terms.count <= RDX_LANES)
        *team = RDX_TEAM_THREAD;
    else
        *team = named == RDX_TEAMS || named == RDX_TEAM_THREAD ? usual_team(axes) : named;
    return REDUX_OK;
}

static bool is_packable(redux_type element)
{
    return rdx_types[element].size >= 4 && rdx_parts(element) == 1;
}

/* A load of one element from each of a warp's rows would touch up to 32 lines for 128 bytes. */
static bool can_pack(const struct rdx_axes *axes, enum rdx_layout layout)
{
    const struct rdx_problem *problem = &axes->problem;
    const unsigned size = rdx_types[problem->recipe.element].size;
    uint64_t offsets = (uintptr_t)problem->x.at | (uintptr_t)problem->y.at | axes->terms.count * size;
    for (unsigned d = 0; d < axes->outputs.depth; d++)
        offsets |= (uint64_t)axes->outputs.loop[d].step[RDX_X] | (uint64_t)axes->outputs.loop[d].step[RDX_Y];
    return axes->terms.count <= RDX_LANES && axes->terms.depth == 1 && layout == RDX_LAYOUT_DENSE &&
           is_packable(problem->recipe.element) && offsets % PACKED_BYTES == 0;
}

/* The terms that one thread takes from each row. */
static unsigned share(const struct rdx_form *form)
{
    return form->packed ? PACKED_BYTES / rdx_types[form->recipe->element].size : rdx_teams[form->team].lanes;
}

redux_status rdx_form_choose(struct rdx_form *form, const struct rdx_axes *axes)
{
    const struct rdx_problem *problem = &axes->problem;
    *form = (struct rdx_form){.recipe = &problem->recipe,
                              .layout = rdx_layout_of(&problem->recipe, problem->x, problem->y),
                              .outer_loops = axes->terms.depth - 1,
                              .tiled = axes->terms.count > RDX_TILE};
    form->packed = can_pack(axes, form->layout);
    const redux_status status = choose_team(axes, &form->team);
    if (status != REDUX_OK)
        return status;
    /* All counts of rows beyond the larger batch only take more turns of one loop, so they share a module. */
    const uint64_t rows = rdx_divide_up(axes->terms.count, share(form) * rdx_teams[form->team].threads);
    form->rows = 1U << rdx_log2_up(RDX_MIN(rows, 4 * rdx_form_least_unroll(form) / share(form)));
    if (form->team != RDX_TEAM_THREAD)
        form->rows = RDX_MIN(form->rows, RDX_LANES);
    return REDUX_OK;
}

/* Long steps gain nothing from deep unrolling, and would take seconds to compile. */
unsigned rdx_form_least_unroll(const struct rdx_form *form)
{
    const struct rdx_recipe *r = form->recipe;
    const bool float_product = r->op == REDUX_PROD && !rdx_is_integer(r->term);
    const unsigned bytes = RDX_MAX(rdx_types[r->element].size, 4) * rdx_maps[r->map].arrays;
    if (form->layout == RDX_LAYOUT_UNALIGNED || form->outer_loops > 2 || float_product ||
        rdx_takes_modulus(r) || bytes > 8)
        return 4;
    return bytes > 4 || form->outer_loops > 0 || r->fold->words > 2 ? 8 : 16;
}

static unsigned batch_rows(const struct rdx_form *form, unsigned unroll)
{
    return RDX_MIN(form->rows, unroll / share(form));
}

/* Outputs with few terms are taken several at once, to have as many loads in flight. */
unsigned rdx_form_outputs(const struct rdx_form *form, unsigned unroll)
{
    const unsigned lanes = rdx_teams[form->team].lanes;
    const unsigned room = STATE_WORDS_PER_THREAD / (lanes * form->recipe->fold->words);
    return RDX_MAX(RDX_MIN(unroll / (share(form) * batch_rows(form, unroll)), room), 1);
}

/* Room for a batch and its addresses. A light kernel is held to less, so that more warps are resident. */
static unsigned registers(const struct rdx_form *form, unsigned unroll)
{
    const bool light = form->tiled && rdx_form_least_unroll(form) == 16 && form->recipe->fold->words == 1 &&
                       form->recipe->fold->word_size[0] == 4;
    /* Without a tighter limit, the rare pass of ptx/range.ptx would raise every warp's register count. */
    const bool held = form->team == RDX_TEAM_WARP && form->layout == RDX_LAYOUT_DENSE &&
                      form->outer_loops == 0 && !rdx_reads_y(form->recipe) &&
                      rdx_range_needs(form->recipe, RDX_PASS_HUGE);
    if (!light)
        return held ? 64 : 128;
    return unroll == 16 || held ? 48 : 64;
}

static void bind_loads(struct rdx_variables *v, const struct rdx_form *form)
{
    const unsigned terms = share(form), least = rdx_form_least_unroll(form);
    rdx_set(v, "share=%u", terms);
    rdx_set(v, "loads=%u", form->packed ? 1 : terms);
    rdx_set(v, "unit=%s", !form->packed ? "element" : terms == 2 ? "pair" : "quad");
    for (unsigned l = 0; l < terms; l++)
        rdx_set(v, "l[%u].lane=%u", l, form->packed ? 0 : l);
    rdx_set(v, "unrollings=%u %u", least, 2 * least);
    for (unsigned unroll = least; unroll <= 2 * least; unroll *= 2) {
        rdx_set(v, "unroll[%u].rows=%u", unroll, batch_rows(form, unroll));
        rdx_set(v, "unroll[%u].loops=%d", unroll, form->rows > batch_rows(form, unroll));
        rdx_set(v, "unroll[%u].outputs=%u", unroll, rdx_form_outputs(form, unroll));
        rdx_set(v, "unroll[%u].registers=%u", unroll, registers(form, unroll));
    }
}

static void bind(struct rdx_variables *v, const void *context)
{
    const struct rdx_form *form = context;
    const struct rdx_team_info *team = &rdx_teams[form->team];
    rdx_bind_recipe(v, form->recipe, form->layout);
    rdx_set(v, "name=%s.axes.%s", rdx_recipe_name(form->recipe).text, team->name);
    rdx_set(v, "team=%s", team->name);
    rdx_set(v, "members=%u", team->threads);
    rdx_set(v, "lanes=%u", team->lanes);
    rdx_set(v, "spread=%d", form->team == RDX_TEAM_SPREAD);
    rdx_set(v, "lone=%d", form->team == RDX_TEAM_THREAD);
    rdx_set(v, "tiled=%d", form->tiled);
    /* Short sums over two arrays are bound by arithmetic, so they do not mark zeros (ptx/range.ptx). A
     * needless later pass over so few terms costs little. */
    if (!form->tiled && rdx_reads_y(form->recipe))
        rdx_set(v, "marks_zeros=0");
    rdx_set(v, "outer_loops=%u", form->outer_loops);
    rdx_set(v, "max_block=%d", RDX_AXES_MAX_BLOCK);
    rdx_set(v, "max_run_log2=%d", RDX_AXES_MAX_RUN_LOG2);
    bind_loads(v, form);
    rdx_set(v, "array[x].index=%d", RDX_X);
    rdx_set(v, "array[y].index=%d", RDX_Y);
    rdx_set(v, "array[out].index=%d", RDX_OUT);
}

struct rdx_module_source rdx_form_module(const struct rdx_form *form)
{
    static const char part[] = "axes/kernel:module";
    const uint64_t key = form->rows << 16 | form->outer_loops << 12 | form->team << 8 | form->layout << 4 |
                         (unsigned)form->packed << 1 | form->tiled;
    return (struct rdx_module_source){part, key << 32 | rdx_recipe_key(form->recipe), bind, .context = form};
}

redux_status rdx_axes_text(const struct rdx_recipe *recipe, unsigned sample, char **text)
{
    const struct rdx_form samples[RDX_AXES_SAMPLES] = {
        [RDX_AXES_SHORT] = {recipe, RDX_TEAM_THREAD, RDX_LAYOUT_STRIDED, 4, 0, false, false},
        [RDX_AXES_PACKED] = {recipe, RDX_TEAM_THREAD, RDX_LAYOUT_DENSE, 8, 0, is_packable(recipe->element),
                             false},
        [RDX_AXES_MEDIUM] = {recipe, RDX_TEAM_OCTET, RDX_LAYOUT_DENSE, 2, 0, false, false},
        [RDX_AXES_ROWS] = {recipe, RDX_TEAM_WARP, RDX_LAYOUT_DENSE, RDX_LANES, 0, false, true},
        [RDX_AXES_COLUMNS] = {recipe, RDX_TEAM_SPREAD, RDX_LAYOUT_STRIDED, RDX_LANES, 0, false, true},
        [RDX_AXES_NESTED] = {recipe, RDX_TEAM_WARP, RDX_LAYOUT_UNALIGNED, RDX_LANES, 2, false, true}};
    const struct rdx_module_source source = rdx_form_module(&samples[sample]);
    return rdx_module_text(&source, text);
}
