#include "config.h"

#include "strip.h"

#include <string.h>

enum {
    LEAST_ACROSS = 8,        /* fewer outputs than this do not repay a call for each term */
    LANES_BYTES = 128 << 10, /* for all the lanes of a strip, which must stay in a core's own cache */
    GATHERED_BYTES = 16 << 10,
    PACKED_GROUP = 4, /* rows that row_sums is given at the least */
    PACKED_TERMS = 16384,
    STRETCH_BYTES = 1024,
    LINE = 64
};

static bool skips_nan(const struct rdx_strip_walk *walk)
{
    return walk->source.recipe->flags & REDUX_SKIP_NAN;
}

/* Points a copy of the walk's source at one term of the strip's first output. */
static void aim(struct rdx_source *source, const struct rdx_strip_walk *walk, const struct rdx_strip *strip,
                const struct rdx_cursor *term)
{
    source->x.at = walk->source.x.at + strip->first.offset[RDX_X] + term->offset[RDX_X];
    if (source->y.at)
        source->y.at = walk->source.y.at + strip->first.offset[RDX_Y] + term->offset[RDX_Y];
}

static void advance(struct rdx_source *source, const struct rdx_dimension *loop, uint64_t turns)
{
    source->x.at += (ptrdiff_t)turns * loop->step[RDX_X];
    if (source->y.at)
        source->y.at += (ptrdiff_t)turns * loop->step[RDX_Y];
}

/* For a tile that crosses the end of the terms' innermost loop. */
static void gather_tile(const struct rdx_strip_walk *walk, const struct rdx_strip *strip, size_t output,
                        uint64_t start, unsigned count, struct rdx_state *state)
{
    const struct rdx_axes *axes = walk->axes;
    const size_t size = rdx_types[walk->source.recipe->term].size;
    struct rdx_source source = walk->source;
    struct rdx_term_buffers buffers;
    alignas(LINE) double terms[2 * RDX_TILE];
    for (unsigned done = 0, run; done < count; done += run) {
        const struct rdx_cursor term = rdx_nest_seek(&axes->terms, start + done);
        run = (unsigned)RDX_MIN(term.left, count - done);
        aim(&source, walk, strip, &term);
        advance(&source, axes->outputs.loop, output);
        memcpy((char *)terms + done * size, rdx_source_terms(&source, 0, run, &buffers), run * size);
    }
    (axes->terms.count <= RDX_LANES ? source.in_order : source.tile)(terms, count, start, state);
}

/* One output at a time, as for a whole array. */
static void along_terms(const struct rdx_strip_walk *walk, const struct rdx_strip *strip, uint64_t start,
                        unsigned count, const struct rdx_bank *bank)
{
    const struct rdx_axes *axes = walk->axes;
    const struct rdx_cursor term = rdx_nest_seek(&axes->terms, start);
    struct rdx_source source = walk->source;
    aim(&source, walk, strip, &term);
    for (size_t i = 0; i < strip->count; i++, advance(&source, axes->outputs.loop, 1)) {
        struct rdx_state state;
        if (term.left < count)
            gather_tile(walk, strip, i, start, count, &state);
        else if (axes->terms.count <= RDX_LANES)
            rdx_source_in_order(&source, 0, count, 0, &state);
        else
            rdx_source_tile(&source, 0, count, start, &state);
        rdx_bank_put(source.recipe->fold, bank, i, &state);
    }
}

/* For sums of short rows with no gap between them. */
static void packed_rows(const struct rdx_strip_walk *walk, const struct rdx_strip *strip, uint64_t start,
                        unsigned count, const struct rdx_bank *bank)
{
    const size_t most = RDX_TILE / count / PACKED_GROUP * PACKED_GROUP;
    struct rdx_source source = walk->source;
    struct rdx_term_buffers buffers;
    (void)start;
    aim(&source, walk, strip, &(struct rdx_cursor){0});
    for (size_t i = 0; i < strip->count; i += most) {
        const size_t rows = RDX_MIN(most, strip->count - i);
        walk->row_sums(rdx_bank_from(source.recipe->fold, *bank, i).word[0], rows,
                       rdx_source_terms(&source, i * count, (unsigned)rows * count, &buffers), count);
    }
}

/* Terms were taken at the position of their row, to which each lane now adds its number. */
static void add_lane_positions(uint64_t *position, size_t width)
{
    for (size_t lane = 0; lane < RDX_LANES; lane++)
        for (size_t i = 0; i < width; i++, position++)
            *position += *position == RDX_NO_POSITION ? 0 : lane;
}

static void fold_lanes(const struct rdx_strip_walk *walk, const struct rdx_bank *bank, size_t width)
{
    if (rdx_gives_position(walk->source.recipe))
        add_lane_positions((uint64_t *)bank->word[1], width);
    for (size_t half = RDX_LANES / 2; half > 0; half /= 2) {
        const struct rdx_bank upper = rdx_bank_from(walk->source.recipe->fold, *bank, half * width);
        walk->loops->combine(bank, &upper, half * width);
    }
}

/* The hardware prefetches neither the next row nor the next page, so this asks for what lies `ahead` bytes
 * on. */
static void take_row(const struct rdx_strip_walk *walk, const struct rdx_source *source,
                     struct rdx_bank states, size_t count, uint64_t position, ptrdiff_t ahead)
{
    const size_t size = rdx_types[source->recipe->element].size;
    const size_t stretch = ahead ? RDX_MIN(STRETCH_BYTES / size, RDX_TILE) : RDX_TILE;
    struct rdx_term_buffers buffers;
    for (size_t i = 0; i < count; i += stretch) {
        const unsigned length = (unsigned)RDX_MIN(count - i, stretch);
        const struct rdx_bank part = rdx_bank_from(source->recipe->fold, states, i);
        for (size_t byte = 0; byte < length * size && ahead; byte += LINE)
            __builtin_prefetch(rdx_pointer((uintptr_t)source->x.at + i * size + byte + (uintptr_t)ahead));
        walk->loops->take[skips_nan(walk)](&part, length, rdx_source_terms(source, i, length, &buffers),
                                           position);
    }
}

/* One term of all the outputs at a time. The bank holds lane 0 of each output, then lane 1, and so on, so the
 * lanes of a row go in one call where memory has them in that order too. */
static void across_outputs(const struct rdx_strip_walk *walk, const struct rdx_strip *strip, uint64_t start,
                           unsigned count, const struct rdx_bank *bank)
{
    const struct rdx_nest *terms = &walk->axes->terms;
    const size_t width = strip->count, lanes = terms->count <= RDX_LANES ? 1 : RDX_LANES;
    const struct rdx_dimension *across = walk->axes->outputs.loop;
    const bool packed = width == across->extent && rdx_continues(across, terms->loop);
    const size_t together = packed ? RDX_LANES : 1;
    struct rdx_source source = walk->source;
    const bool dense = across->step[RDX_X] == rdx_types[source.recipe->element].size;
    /* With few terms, the same row of the next strip comes soon enough. */
    const ptrdiff_t ahead = !dense                   ? 0
                            : packed && lanes > 1    ? RDX_READ_AHEAD
                            : lanes > 1              ? terms->loop->step[RDX_X]
                            : width < across->extent ? (ptrdiff_t)width * across->step[RDX_X]
                                                     : 0;
    struct rdx_cursor term = {0};
    walk->loops->clear(bank, lanes * width);
    for (size_t done = 0, run; done < count; done += run, term.left -= run) {
        if (term.left == 0) {
            term = rdx_nest_seek(terms, start + done);
            aim(&source, walk, strip, &term);
        }
        const size_t lane = done & (lanes - 1);
        const struct rdx_bank part = rdx_bank_from(source.recipe->fold, *bank, lane * width);
        run = RDX_MIN(RDX_MIN(together, lanes - lane), RDX_MIN(term.left, count - done));
        take_row(walk, &source, part, run * width, start + done - lane,
                 term.left > 1 || lanes == 1 ? ahead : 0);
        advance(&source, terms->loop, run);
    }
    if (lanes > 1)
        fold_lanes(walk, bank, width);
}

static size_t width_across(const struct rdx_axes *axes)
{
    if (axes->terms.count > RDX_LANES)
        return LANES_BYTES / RDX_LANES >> rdx_log2_up(rdx_fold_size(axes->problem.recipe.fold));
    /* A strided strip comes back to the same lines for each term. */
    return rdx_outputs_are_closer(axes) ? RDX_TILE : GATHERED_BYTES / LINE;
}

void rdx_strip_walk_init(struct rdx_strip_walk *walk, const struct rdx_axes *axes)
{
    const struct rdx_problem *problem = &axes->problem;
    const struct rdx_fold *fold = problem->recipe.fold;
    const struct rdx_dimension *along = axes->terms.loop, *across = axes->outputs.loop;
    const struct rdx_bank_kernels *kernels = RDX_ISA_PICK(rdx_bank_kernels);
    const uint64_t terms = axes->terms.count;
    const bool few = terms <= RDX_LANES, closer = rdx_outputs_are_closer(axes);
    *walk =
        (struct rdx_strip_walk){.axes = axes,
                                .loops = &kernels->fold[fold->kind][fold->term],
                                .row_sums = fold->kind == RDX_FOLD_SUM ? kernels->row_sums[fold->term] : NULL,
                                .width = RDX_TILE};
    if (walk->row_sums && terms > 1 && terms <= RDX_TILE / PACKED_GROUP && axes->terms.depth == 1 &&
        rdx_continues(along, across)) {
        walk->tile = packed_rows;
        walk->width = RDX_MIN(RDX_TILE, PACKED_TERMS >> rdx_log2_up(terms));
    } else if (terms == 0 || ((few || closer) && across->extent >= LEAST_ACROSS) ||
               (!few && closer && rdx_continues(across, along))) {
        walk->tile = across_outputs;
        walk->width = width_across(axes);
        along = across;
    } else {
        walk->tile = along_terms;
        walk->width = closer ? LEAST_ACROSS : rdx_divide_up(RDX_TILE, rdx_divide_up(terms, 4));
        walk->width = terms > RDX_TILE && !closer ? 1 : walk->width;
    }
    walk->width = RDX_MIN(walk->width, across->extent);
    walk->room = walk->width * (walk->tile == across_outputs && !few ? RDX_LANES : 1);
    rdx_source_init(&walk->source, &problem->recipe, (struct rdx_operand){problem->x.at, along->step[RDX_X]},
                    (struct rdx_operand){problem->y.at, along->step[RDX_Y]});
}
