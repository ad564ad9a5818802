#include "config.h"

#include "source.h"

static bool is_ready(const struct rdx_recipe *recipe, struct rdx_operand operand)
{
    const struct rdx_type_info *type = &rdx_types[recipe->element];
    return recipe->element == recipe->work && operand.step == type->size &&
           ((uintptr_t)operand.at & (rdx_types[type->part].size - 1)) == 0;
}

void rdx_source_init(struct rdx_source *source, const struct rdx_recipe *recipe, struct rdx_operand x,
                     struct rdx_operand y)
{
    const struct rdx_term_kernels *terms = RDX_ISA_PICK(rdx_term_kernels);
    const struct rdx_fold_kernels *folds = RDX_ISA_PICK(rdx_fold_kernels);
    const struct rdx_fused_kernels *fused = RDX_ISA_PICK(rdx_fused_kernels);
    const struct rdx_fold *fold = recipe->fold;
    const bool skip_nan = recipe->flags & REDUX_SKIP_NAN;
    *source = (struct rdx_source){
        .recipe = recipe,
        .x = x,
        .y = y,
        .widen = terms->widen[recipe->element][recipe->work],
        .x_ready = is_ready(recipe, x),
        .y_ready = is_ready(recipe, y),
        .map = terms->map[recipe->map][recipe->work],
        .tile = folds->tile[fold->kind][fold->term][skip_nan],
        .in_order = folds->in_order[fold->kind][fold->term][skip_nan],
        .fused = fold->kind == RDX_FOLD_SUM ? fused->sum[recipe->map][recipe->work] : NULL,
    };
}

static const void *widened(const struct rdx_source *source, struct rdx_operand operand, bool ready,
                           uint64_t first, unsigned count, void *buffer)
{
    if (!operand.at)
        return NULL;
    const char *from = operand.at + (ptrdiff_t)first * operand.step;
    if (ready)
        return from;
    source->widen(from, operand.step, count, buffer);
    return buffer;
}

const void *rdx_source_terms(const struct rdx_source *source, uint64_t first, unsigned count,
                             struct rdx_term_buffers *buffers)
{
    const void *x = widened(source, source->x, source->x_ready, first, count, buffers->x);
    if (!source->map)
        return x;
    source->map(x, widened(source, source->y, source->y_ready, first, count, buffers->y), count,
                buffers->terms);
    return buffers->terms;
}

void rdx_source_tile(const struct rdx_source *source, uint64_t first, unsigned count, uint64_t position,
                     struct rdx_state *state)
{
    struct rdx_term_buffers buffers;
    if (source->fused)
        source->fused(widened(source, source->x, source->x_ready, first, count, buffers.x),
                      widened(source, source->y, source->y_ready, first, count, buffers.y), count, state);
    else
        source->tile(rdx_source_terms(source, first, count, &buffers), count, position, state);
}

void rdx_source_in_order(const struct rdx_source *source, uint64_t first, unsigned count, uint64_t position,
                         struct rdx_state *state)
{
    struct rdx_term_buffers buffers;
    source->in_order(rdx_source_terms(source, first, count, &buffers), count, position, state);
}

double rdx_source_ns(const struct rdx_source *source, uint64_t n)
{
    const double ns_per_byte = 1.0 / 64; /* one pass over data in a core's own cache */
    const unsigned passes = (source->y.at ? 2U : 1U) * (source->x_ready ? 1U : 3U) +
                            (source->fused ? 0 : source->recipe->fold->words);
    return (double)n * rdx_types[source->recipe->work].size * passes * ns_per_byte;
}
