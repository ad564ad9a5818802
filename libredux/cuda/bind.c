#include "config.h"

#include "bind.h"
#include "model/range.h"
#include "model/scalar.h"

#include <inttypes.h>

static enum rdx_layout operand_layout(const struct rdx_type_info *type, struct rdx_operand operand)
{
    if (!operand.at || (operand.step == type->size && (uintptr_t)operand.at % type->size == 0))
        return RDX_LAYOUT_DENSE;
    return (uintptr_t)operand.at % rdx_types[type->part].size == 0 ? RDX_LAYOUT_STRIDED
                                                                   : RDX_LAYOUT_UNALIGNED;
}

enum rdx_layout rdx_layout_of(const struct rdx_recipe *recipe, struct rdx_operand x, struct rdx_operand y)
{
    const struct rdx_type_info *type = &rdx_types[recipe->element];
    return RDX_MAX(operand_layout(type, x), operand_layout(type, y));
}

static unsigned part_bits(redux_type type)
{
    return 8 * rdx_types[rdx_types[type].part].size;
}

void rdx_bind_word(struct rdx_variables *v, unsigned word, unsigned fold, unsigned part, unsigned size,
                   uint64_t identity)
{
    rdx_set(v, "word[%u].name=%u_%u", word, fold, part);
    rdx_set(v, "word[%u].bits=%u", word, 8 * size);
    rdx_set(v, "word[%u].wide=%d", word, size == 8);
    rdx_set(v, "word[%u].identity=0x%" PRIx64, word, size == 8 ? identity : (uint32_t)identity);
}

static void bind_float_format(struct rdx_variables *v, unsigned f, bool single)
{
    const unsigned fraction = single ? FRACTION_F32 : FRACTION_F64, bias = single ? BIAS_F32 : BIAS_F64;
    const uint64_t field = 2 * bias + 1;
    rdx_set(v, "fold[%u].fraction=%u", f, fraction);
    rdx_set(v, "fold[%u].bias=%u", f, bias);
    rdx_set(v, "fold[%u].top_field=%" PRIu64, f, field);
    rdx_set(v, "fold[%u].field_mask=0x%" PRIx64, f, field << fraction);
    rdx_set(v, "fold[%u].one=0x%" PRIx64, f, (uint64_t)bias << fraction);
    rdx_set(v, "fold[%u].nan=0x%" PRIx64, f, (2 * field + 1) << (fraction - 1));
    rdx_set(v, "fold[%u].largest=%s", f, single ? "0f7F7FFFFF" : "0d7FEFFFFFFFFFFFFF");
    rdx_set(v, "fold[%u].scale_limit=%u", f, 2 * (bias - 1));
}

static const char *fold_file(enum rdx_fold_kind kind, redux_type term)
{
    switch (kind) {
    case RDX_FOLD_SUM:
    case RDX_FOLD_TALLY: return rdx_is_integer(term) ? "integer" : "sum";
    case RDX_FOLD_PROD:
        return rdx_is_integer(term) ? "integer" : rdx_parts(term) == 2 ? "complex-prod" : "prod";
    case RDX_FOLD_MIN:
    case RDX_FOLD_MAX:
    case RDX_FOLD_MINMAX: return "extreme";
    case RDX_FOLD_ARGMIN:
    case RDX_FOLD_ARGMAX: return "position";
    case RDX_FOLD_PAIR: return "pair";
    case RDX_FOLD_NORM: return "norm";
    case RDX_FOLD_MOMENTS: return "moments";
    default: return "integer";
    }
}

void rdx_bind_fold(struct rdx_variables *v, unsigned f, enum rdx_fold_kind kind, redux_type term)
{
    static const char *const integer_steps[RDX_FOLD_KINDS] = {[RDX_FOLD_SUM] = "add.u",
                                                              [RDX_FOLD_PROD] = "mul.lo.u",
                                                              [RDX_FOLD_BITAND] = "and.b",
                                                              [RDX_FOLD_BITOR] = "or.b",
                                                              [RDX_FOLD_BITXOR] = "xor.b"};
    const unsigned bits = part_bits(term);
    const bool greatest = kind == RDX_FOLD_MAX || kind == RDX_FOLD_ARGMAX;
    rdx_set(v, "fold[%u].file=fold/%s", f, fold_file(kind, term));
    rdx_set(v, "fold[%u].type=%s", f, rdx_types[term].ptx);
    rdx_set(v, "fold[%u].bits=%u", f, bits);
    rdx_set(v, "fold[%u].wide=%d", f, bits == 64);
    rdx_set(v, "fold[%u].parts=%u", f, rdx_parts(term));
    rdx_set(v, "fold[%u].float=%d", f, !rdx_is_integer(term));
    rdx_set(v, "fold[%u].tally=%d", f, kind == RDX_FOLD_TALLY);
    rdx_set(v, "fold[%u].key=%c%u", f, rdx_types[term].kind == RDX_UNSIGNED ? 'u' : 's', bits);
    rdx_set(v, "fold[%u].pick=%s", f, greatest ? "max" : "min");
    rdx_set(v, "fold[%u].beats=%s", f, greatest ? "gt" : "lt");
    rdx_set(v, "fold[%u].both=%d", f, kind == RDX_FOLD_MINMAX);
    if (integer_steps[kind])
        rdx_set(v, "fold[%u].instruction=%s%u", f, integer_steps[kind], bits);
    if (!rdx_is_integer(term))
        bind_float_format(v, f, bits == 32);
}

/* A NaN takes the least key in a min and the greatest in a max, so that it propagates. */
static void bind_keys(struct rdx_variables *v, redux_type term)
{
    const uint64_t sign = UINT64_C(1) << (part_bits(term) - 1);
    rdx_set(v, "nan[min].key=0x%" PRIx64, sign);
    rdx_set(v, "nan[max].key=0x%" PRIx64, sign - 1);
    rdx_set(v, "magnitude_mask=0x%" PRIx64, sign - 1);
}

static void bind_element(struct rdx_variables *v, const struct rdx_recipe *r, enum rdx_layout layout)
{
    const struct rdx_type_info *element = &rdx_types[r->element], *work = &rdx_types[r->work];
    const struct rdx_type_info *loaded = &rdx_types[element->work];
    const unsigned bits = part_bits(r->element);
    rdx_set(v, "element.size=%u", element->size);
    rdx_set(v, "element.type=%s", element->ptx);
    rdx_set(v, "element.parts=%u", rdx_parts(r->element));
    rdx_set(v, "element.part_size=%u", bits / 8);
    rdx_set(v, "element.register=b%u", RDX_MAX(bits, 32));
    rdx_set(v, "element.signed=%d", element->kind == RDX_SIGNED && bits < 32);
    rdx_set(v, "element.decode=%s",
            r->element == REDUX_F16    ? "f16"
            : r->element == REDUX_BF16 ? (r->work == REDUX_F64 ? "bf16-wide" : "bf16")
                                       : "plain");
    rdx_set(v, "dense=%d", layout == RDX_LAYOUT_DENSE);
    rdx_set(v, "load=%s",
            layout == RDX_LAYOUT_UNALIGNED                               ? "bytes"
            : layout == RDX_LAYOUT_DENSE && element->kind == RDX_COMPLEX ? "pair"
                                                                         : "parts");
    if (loaded == work)
        rdx_set(v, "widen=mov.b%u", part_bits(r->work));
    else
        rdx_set(v, "widen=cvt%s.%s.%s", rdx_is_integer(r->element) && r->work == REDUX_F64 ? ".rn" : "",
                work->ptx, loaded->ptx);
    rdx_set(v, "work.type=%s", work->ptx);
    rdx_set(v, "work.bits=%u", part_bits(r->work));
    rdx_set(v, "work.wide=%d", part_bits(r->work) == 64);
}

static void bind_result(struct rdx_variables *v, const struct rdx_recipe *r)
{
    const struct rdx_type_info *result = &rdx_types[r->result];
    const unsigned bits = part_bits(r->result);
    rdx_set(v, "result.size=%zu", rdx_result_size(r));
    rdx_set(v, "result.scalars=%u", rdx_parts(r->result) * rdx_ops[r->op].values);
    rdx_set(v, "result.scalar_size=%u", bits / 8);
    rdx_set(v, "result.bits=%u", bits);
    rdx_set(v, "result.wide=%d", bits == 64);
    rdx_set(v, "result.narrow=%d", bits < 32);
    rdx_set(v, "result.highest=%u", bits < 32 ? (1U << (bits - (result->kind == RDX_SIGNED))) - 1 : 0);
    rdx_set(v, "result.lowest=%d", bits < 32 && result->kind == RDX_SIGNED ? -(1 << (bits - 1)) : 0);
    rdx_set(v, "result.position=%d", rdx_gives_position(r));
    rdx_set(v, "result.truth=%d", r->op == REDUX_AND || r->op == REDUX_OR);
    rdx_set(v, "plain_sum=%d", !(r->flags & (REDUX_MEAN | REDUX_SQRT)) && r->term == r->result);
    rdx_set(v, "magnitudes=%d", rdx_maps[r->map].magnitude);
    rdx_set(v, "mean=%d", !!(r->flags & REDUX_MEAN));
    rdx_set(v, "sqrt=%d", !!(r->flags & REDUX_SQRT));
    rdx_set(v, "sample=%d", !!(r->flags & REDUX_SAMPLE));
}

static void bind_pass(struct rdx_variables *v, const struct rdx_recipe *r, enum rdx_layout layout)
{
    static const char *const map_files[] = {"integer", "integer", "real", "complex"};
    struct rdx_state identity;
    r->fold->identity(&identity);
    rdx_set(v, "folds=1");
    rdx_set(v, "fold=0");
    rdx_set(v, "words=%u", r->fold->words);
    for (unsigned w = 0; w < r->fold->words; w++)
        rdx_bind_word(v, w, 0, w, r->fold->word_size[w], identity.word[w].u64);
    rdx_bind_fold(v, 0, r->fold->kind, r->term);
    bind_keys(v, r->term);
    bind_element(v, r, layout);
    rdx_set(v, "operands=%s", rdx_reads_y(r) ? "x y" : "x");
    rdx_set(v, "reads_y=%d", rdx_reads_y(r));
    rdx_set(v, "last_part=%u", rdx_parts(r->term) - 1);
    if (r->map == REDUX_MAP_NONE)
        rdx_set(v, "map=term:unmapped");
    else
        rdx_set(v, "map=map/%s:%s", map_files[rdx_types[r->work].kind], rdx_maps[r->map].name);
    rdx_set(v, "skip_nan=%d", !!(r->flags & REDUX_SKIP_NAN));
    bind_result(v, r);
    rdx_set(v, "scaled=%d", r->scale != 0);
    rdx_set(v, "scale=0d%016" PRIX64, to_bits_F64(scale_F64(1, r->scale)));
    rdx_set(v, "amends=0");
    rdx_set(v, "marks_zeros=%d", r->op == REDUX_SUM && rdx_range_needs(r, RDX_PASS_TINY));
    rdx_set(v, "marks_tiny=%d", r->op == REDUX_MEANVAR && rdx_range_needs(r, RDX_PASS_TINY));
}

static void bind_range_limits(struct rdx_variables *v, const struct rdx_recipe *r)
{
    const double limit = rdx_range_tiny_limit(r);
    const unsigned word = rdx_range_first_word(r);
    rdx_set(v, "range.words=%u %.0u", word, rdx_parts(r->term) - 1);
    rdx_set(v, "first_store=range:already-stored");
    rdx_set(v, "range.squares=%u", word);
    rdx_set(v, "range.limit=0x%" PRIx64,
            part_bits(r->term) == 32 ? to_bits_F32((float)limit) : to_bits_F64(limit));
    rdx_set(v, "range.root_limit=0d%016" PRIX64, to_bits_F64(sqrt(limit)));
    rdx_set(v, "range.rows=%d",
            r->op == REDUX_SUM && rdx_types[r->element].size <= 8 && !rdx_reads_y(r) ? 2 : 1);
}

/* One text serves both later passes, which differ only in numbers. */
static void bind_later_passes(struct rdx_variables *v, const struct rdx_recipe *r, enum rdx_layout layout)
{
    for (enum rdx_pass pass = RDX_PASS_HUGE; pass < RDX_PASSES; pass++) {
        const struct rdx_recipe later = rdx_range_recipe(r, pass);
        const char *name = pass == RDX_PASS_HUGE ? "huge" : "tiny";
        rdx_set(v, "%s.scale=0d%016" PRIX64, name, to_bits_F64(scale_F64(1, later.scale)));
        rdx_set(v, "%s.undo=%d", name, -rdx_range_term_scale(&later) / 2);
        rdx_set(v, "%s.limit=0d%016" PRIX64, name, to_bits_F64(rdx_range_settle_limit(&later)));
    }
    const struct rdx_recipe later = rdx_range_recipe(r, RDX_PASS_HUGE);
    v->scope = RDX_LATER_SCOPE;
    bind_pass(v, &later, layout);
    rdx_set(v, "plain_sum=0");
    rdx_set(v, "scale=%%range_scale");
    rdx_set(v, "amends=1");
    v->scope = NULL;
}

void rdx_bind_recipe(struct rdx_variables *v, const struct rdx_recipe *r, enum rdx_layout layout)
{
    bind_pass(v, r, layout);
    rdx_set(v, "range.huge=%d", rdx_range_needs(r, RDX_PASS_HUGE));
    rdx_set(v, "range.tiny=%d", rdx_range_needs(r, RDX_PASS_TINY));
    if (rdx_range_needs(r, RDX_PASS_HUGE)) {
        bind_range_limits(v, r);
        bind_later_passes(v, r, layout);
    }
}

struct rdx_empty_value rdx_empty_value(const struct rdx_recipe *recipe, const void *empty)
{
    struct rdx_empty_value value = {.given = empty != NULL};
    const size_t size = part_bits(recipe->result) / 8;
    for (size_t i = 0; empty && i < rdx_result_size(recipe) / size; i++)
        memcpy(&value.scalar[i], (const char *)empty + i * size, size);
    return value;
}
