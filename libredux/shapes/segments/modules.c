#include "config.h"

#include "model/range.h"
#include "modules.h"
#include "segments.h"

struct kernel_kind {
    const struct rdx_recipe *recipe;
    enum rdx_layout layout;
};

/* Long steps gain nothing from unrolling, and would take seconds to compile. */
static bool has_long_steps(const struct kernel_kind *kind)
{
    const struct rdx_recipe *r = kind->recipe;
    return kind->layout == RDX_LAYOUT_UNALIGNED || (r->op == REDUX_PROD && !rdx_is_integer(r->term)) ||
           rdx_takes_modulus(r);
}

/* Without a tight limit, the rare pass of ptx/range.ptx would raise every warp's register count. */
static unsigned registers(const struct kernel_kind *kind)
{
    const struct rdx_recipe *r = kind->recipe;
    if (has_long_steps(kind) || rdx_fold_size(r->fold) > 12)
        return 96;
    if (rdx_fold_size(r->fold) > 4)
        return 72;
    return rdx_range_needs(r, RDX_PASS_HUGE) && kind->layout == RDX_LAYOUT_DENSE ? 48 : 56;
}

static void bind_reduce(struct rdx_variables *variables, const void *context)
{
    const struct kernel_kind *kind = context;
    const struct rdx_recipe *r = kind->recipe;
    const unsigned term_size = rdx_types[r->term].size;
    const unsigned row_registers = RDX_MAX(rdx_types[r->element].size / 4, 1) * rdx_maps[r->map].arrays;
    const bool slow = has_long_steps(kind);
    rdx_bind_recipe(variables, r, kind->layout);
    rdx_set(variables, "name=%s.segments", rdx_recipe_name(r).text);
    rdx_set(variables, "weight=%d", RDX_SEGMENT_WEIGHT);
    rdx_set(variables, "rows=%u", slow ? 2 : 16 / row_registers);
    rdx_set(variables, "steps=%u", slow ? 2 : 5);
    rdx_set(variables, "quads=%d", !slow && rdx_fold_size(r->fold) <= 12);
    rdx_set(variables, "registers=%u", registers(kind));
    rdx_set(variables, "stage.bytes=%d", RDX_STAGE_BYTES);
    rdx_set(variables, "stage.term_size=%u", term_size);
    rdx_set(variables, "stage.terms=%u", RDX_STAGED_BYTES / term_size);
}

static void bind_survey(struct rdx_variables *variables, const void *context)
{
    (void)context;
    rdx_set(variables, "name=segments.survey");
    rdx_set(variables, "weight=%d", RDX_SEGMENT_WEIGHT);
    rdx_set(variables, "narrow_rows=%d", RDX_SCAN_BYTES / 4);
    rdx_set(variables, "wide_rows=%d", RDX_SCAN_BYTES / 8);
    rdx_set(variables, "chunk=%d", RDX_SWEEP_CHUNK);
    rdx_set(variables, "bad_data=%d", REDUX_ERROR_DATA);
}

static const struct rdx_module_source survey_source = {.part = "segments/survey:module", .bind = bind_survey};

static struct rdx_module_source reduce_source(const struct kernel_kind *kind)
{
    static const char part[] = "segments/reduce:module";
    return (struct rdx_module_source){part, (uint64_t)kind->layout << 32 | rdx_recipe_key(kind->recipe),
                                      bind_reduce, .context = kind};
}

redux_status rdx_segments_module(const struct rdx_queue *queue, const struct rdx_recipe *recipe,
                                 enum rdx_layout layout, struct rdx_module **module)
{
    const struct kernel_kind kind = {recipe, layout};
    const struct rdx_module_source source = reduce_source(&kind);
    return rdx_module_get(queue, &source, module);
}

redux_status rdx_survey_module(const struct rdx_queue *queue, struct rdx_module **module)
{
    return rdx_module_get(queue, &survey_source, module);
}

redux_status rdx_segments_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    const struct kernel_kind kind = {recipe, layout};
    const struct rdx_module_source source = reduce_source(&kind);
    return rdx_module_text(&source, text);
}

redux_status rdx_survey_text(const struct rdx_recipe *recipe, unsigned layout, char **text)
{
    (void)recipe;
    (void)layout;
    return rdx_module_text(&survey_source, text);
}
