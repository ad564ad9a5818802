#include "config.h"

#include "model/scalar.h"
#include "source.h"

static bool is_dense(const struct rdx_recipe *recipe, struct rdx_operand operand)
{
    const struct rdx_type_info *type = &rdx_types[recipe->element];
    return operand.step == type->size && ((uintptr_t)operand.at & (rdx_types[type->part].size - 1)) == 0;
}

static const struct rdx_fused *find_fused(const struct rdx_fused_kernels *kernels,
                                          const struct rdx_recipe *recipe, redux_type element)
{
    const bool wide = element != recipe->work && !rdx_is_integer(element);
    return recipe->flags & REDUX_SKIP_NAN || rdx_is_integer(element) != rdx_is_integer(recipe->work)
               ? NULL
               : kernels->of[recipe->fold->kind][recipe->map][element][wide];
}

void rdx_source_init(struct rdx_source *source, const struct rdx_recipe *recipe, struct rdx_operand x,
                     struct rdx_operand y)
{
    const struct rdx_term_kernels *terms = RDX_ISA_PICK(rdx_term_kernels);
    const struct rdx_fold_kernels *folds = RDX_ISA_PICK(rdx_fold_kernels);
    const struct rdx_fused_kernels *fused = RDX_ISA_PICK(rdx_fused_kernels);
    const struct rdx_fold *fold = recipe->fold;
    const bool skip_nan = recipe->flags & REDUX_SKIP_NAN;
    const bool x_dense = is_dense(recipe, x) && !recipe->scale,
               y_dense = is_dense(recipe, y) && !recipe->scale;
    const struct rdx_fused *of_work = find_fused(fused, recipe, recipe->work);
    *source = (struct rdx_source){
        .recipe = recipe,
        .x = x,
        .y = y,
        .widen = terms->widen[recipe->element][recipe->work],
        .x_ready = x_dense && recipe->element == recipe->work,
        .y_ready = y_dense && recipe->element == recipe->work,
        .map = terms->map[recipe->map][recipe->work],
        .tile = folds->tile[fold->kind][fold->term][skip_nan],
        .in_order = folds->in_order[fold->kind][fold->term][skip_nan],
        .fused = of_work ? of_work->run : NULL,
        .direct = x_dense && (y_dense || !y.at) ? find_fused(fused, recipe, recipe->element) : NULL,
    };
}

__attribute__((noinline, cold)) static void scale(const struct rdx_recipe *recipe, double *work, size_t count)
{
    const double factor = scale_F64(1, recipe->scale);
    for (size_t i = 0; i < count * rdx_parts(recipe->work); i++)
        work[i] *= factor;
}

RDX_INLINE const void *widened(const struct rdx_source *source, struct rdx_operand operand, bool ready,
                               uint64_t first, unsigned count, void *buffer)
{
    if (!operand.at)
        return NULL;
    const char *from = operand.at + (ptrdiff_t)first * operand.step;
    if (ready)
        return from;
    source->widen(from, operand.step, count, buffer);
    if (source->recipe->scale)
        scale(source->recipe, buffer, count);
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
    if (!source->fused ||
        !source->fused(widened(source, source->x, source->x_ready, first, count, buffers.x),
                       widened(source, source->y, source->y_ready, first, count, buffers.y), count, state))
        source->tile(rdx_source_terms(source, first, count, &buffers), count, position, state);
    else if (rdx_gives_position(source->recipe))
        state->word[1].u64 += position;
}

bool rdx_source_direct(const struct rdx_source *source, rdx_fused_fn *kernel, uint64_t first, unsigned count,
                       uint64_t position, struct rdx_state *state)
{
    if (!kernel(widened(source, source->x, true, first, count, NULL),
                widened(source, source->y, true, first, count, NULL), count, state))
        return false;
    if (rdx_gives_position(source->recipe))
        state->word[1].u64 += position;
    return true;
}

void rdx_source_in_order(const struct rdx_source *source, uint64_t first, unsigned count, uint64_t position,
                         struct rdx_state *state)
{
    struct rdx_term_buffers buffers;
    if (!source->direct ||
        !rdx_source_direct(source, source->direct->in_order, first, count, position, state))
        source->in_order(rdx_source_terms(source, first, count, &buffers), count, position, state);
}

double rdx_source_ns(const struct rdx_source *source, uint64_t n)
{
    enum { BYTES_PER_NS = 64 }; /* one pass over data in a core's own cache */
    const unsigned passes = (source->y.at ? 2U : 1U) * (source->x_ready || source->direct ? 1U : 3U) +
                            (source->fused ? 0 : source->recipe->fold->words);
    const uint64_t ns_per_byte_of_element = n / BYTES_PER_NS;
    if (source->direct && rdx_is_integer(source->recipe->element))
        return (double)ns_per_byte_of_element * rdx_types[source->recipe->element].size * 2;
    return (double)ns_per_byte_of_element * rdx_types[source->recipe->work].size * passes;
}
