/* The variables of ptx/keys/. A bin's state has the recipe's fold, then one for the count if that is kept. */
#include "config.h"

#include "exact/gpu.h"
#include "gpu.h"

#include <inttypes.h>

enum { COUNT_FOLD = 1 };

/* The atomic instruction that combines one word, or "0". A position is found afterwards. */
static const char *atomic_for(const struct rdx_fold *fold, unsigned word)
{
    static const char *const extremes[2][2][2] = {{{"min.s32", "min.s64"}, {"min.u32", "min.u64"}},
                                                  {{"max.s32", "max.s64"}, {"max.u32", "max.u64"}}};
    const bool wide = fold->word_size[word] == 8, is_unsigned = rdx_types[fold->term].kind == RDX_UNSIGNED;
    switch (fold->kind) {
    case RDX_FOLD_SUM: return "add.u64";
    case RDX_FOLD_MIN:
    case RDX_FOLD_MAX:
    case RDX_FOLD_MINMAX: return extremes[fold->kind == RDX_FOLD_MAX || word == 1][is_unsigned][wide];
    case RDX_FOLD_ARGMIN:
    case RDX_FOLD_ARGMAX: return word == 0 ? extremes[fold->kind == RDX_FOLD_ARGMAX][is_unsigned][wide] : "0";
    case RDX_FOLD_BITAND: return wide ? "and.b64" : "and.b32";
    case RDX_FOLD_BITOR: return wide ? "or.b64" : "or.b32";
    case RDX_FOLD_BITXOR: return wide ? "xor.b64" : "xor.b32";
    default: return "0";
    }
}

unsigned rdx_keys_slot_size(const struct rdx_binning *binning)
{
    return 8 * (binning->recipe.fold->words + binning->counted);
}

unsigned rdx_keys_columns(const struct rdx_binning *binning, struct rdx_column_kind *kinds)
{
    for (unsigned t = 0; t < binning->totals; t++)
        kinds[t] = binning->total[t];
    kinds[binning->totals] = (struct rdx_column_kind){.addend = RDX_ADD_ONES};
    return binning->totals ? binning->totals + binning->counted : 0;
}

static void bind_state(struct rdx_variables *v, const struct rdx_binning *binning)
{
    const struct rdx_fold *fold = binning->recipe.fold;
    for (unsigned w = 0; w < fold->words; w++)
        rdx_set(v, "word[%u].atomic=%s", w, atomic_for(fold, w));
    if (binning->counted) {
        rdx_bind_fold(v, COUNT_FOLD, RDX_FOLD_SUM, REDUX_U64);
        rdx_bind_word(v, fold->words, COUNT_FOLD, 0, sizeof(uint64_t), 0);
        rdx_set(v, "word[%u].atomic=add.u64", fold->words);
        rdx_set(v, "words=%u", fold->words + 1);
        rdx_set(v, "folds=2");
    }
    rdx_set(v, "slot_size=%u", rdx_keys_slot_size(binning));
    rdx_set(v, "float_product=%d", rdx_is_float_product(&binning->recipe));
    rdx_set(v, "wrapping_product=%d", fold->kind == RDX_FOLD_PROD && rdx_is_integer(fold->term));
}

static void bind_totals(struct rdx_variables *v, const struct rdx_binning *b)
{
    const struct rdx_recipe *r = &b->recipe;
    const bool single_terms = rdx_types[r->term].part == REDUX_F32;
    const struct rdx_exponents squares = b->total[b->totals - 1].span;
    if (b->unrounded)
        rdx_exact_bind_products(v, r);
    else
        rdx_set(v, "products=0");
    if (r->op == REDUX_NORM) {
        rdx_set(v, "plain_sum=0");
        rdx_set(v, "sqrt=1");
    }
    rdx_set(v, "has_sums=%d", b->has_sums);
    rdx_set(v, "has_squares=%d", b->has_squares);
    rdx_set(v, "has_variance=%d", r->op == REDUX_MEANVAR);
    rdx_set(v, "count_column=%u", b->totals);
    rdx_set(v, "narrowed=%d", b->total->addend == RDX_ADD_SINGLES && !single_terms);
    rdx_set(v, "zero_flag=%d", b->total->zeros == RDX_SIGNED_ZEROS ? 0 : RDX_EXACT_PLUS_ZERO);
    rdx_set(v, "recomputes=%d", b->recomputes);
    rdx_set(v, "recomputes_tiny=%d", b->tiny > 0);
    rdx_set(v, "tiny_term=0d%016" PRIX64, to_bits_F64(b->tiny));
    rdx_set(v, "spread_bottom=%d", squares.bottom);
    rdx_set(v, "spread_words=%u", rdx_gpu_number_words(squares) + 2);
    rdx_set(v, "most_spread=0d%016" PRIX64, to_bits_F64(rdx_most_spread(r)));
}

static void bind(struct rdx_variables *v, const void *context)
{
    const struct rdx_keys_kernels *kernels = context;
    const struct rdx_binning *binning = kernels->binning;
    const unsigned bits = 8 * binning->key_size;
    struct rdx_column_kind kinds[RDX_KEY_COLUMNS];
    rdx_bind_recipe(v, &binning->recipe, kernels->layout);
    rdx_gpu_columns_bind(v, kinds, rdx_keys_columns(binning, kinds), "column_list", 0);
    (binning->totals ? bind_totals : bind_state)(v, binning);
    rdx_set(v, "counted=%d", binning->counted);
    rdx_set(v, "has_values=%d", binning->has_values);
    rdx_set(v, "rows=%u", rdx_key_rows(binning));
    rdx_set(v, "column_list_size=%zu", sizeof(struct rdx_gpu_column[RDX_KEY_COLUMNS]));
    rdx_set(v, "key_bits=%u", bits);
    rdx_set(v, "key_size=%u", binning->key_size);
    rdx_set(v, "key_wide=%d", bits == 64);
    rdx_set(v, "key_register=%u", RDX_MAX(bits, 32));
    rdx_set(v, "keys_per_word=%u", RDX_MAX(32 / bits, 1));
    rdx_set(v, "name=%s.keys%u", binning->has_values ? rdx_recipe_name(&binning->recipe).text : "histogram",
            bits);
}

struct rdx_module_source rdx_keys_module(const struct rdx_keys_kernels *kernels)
{
    static const char part[] = "keys/bins:module";
    const struct rdx_binning *b = kernels->binning;
    const uint64_t kind = b->key_size << 4 | kernels->layout << 2 | (unsigned)b->counted << 1 | b->has_values;
    return (struct rdx_module_source){part, kind << 32 | rdx_recipe_key(&b->recipe), bind,
                                      .context = kernels};
}

static redux_status text_of(struct rdx_binning binning, char **text)
{
    const struct rdx_keys_kernels kernels = {&binning, RDX_LAYOUT_DENSE};
    const struct rdx_module_source source = rdx_keys_module(&kernels);
    return rdx_module_text(&source, text);
}

redux_status rdx_keys_text(const struct rdx_recipe *recipe, unsigned has_empty, char **text)
{
    return text_of(rdx_binning_make(recipe, true, sizeof(uint32_t), has_empty), text);
}

redux_status rdx_histogram_text(const struct rdx_recipe *recipe, unsigned unused, char **text)
{
    struct rdx_recipe ones;
    (void)unused;
    if (!rdx_is_integer(recipe->element))
        return rdx_fail(REDUX_ERROR_UNSUPPORTED, "a histogram's keys are integers, as in sum.u8");
    const redux_status status = rdx_recipe_make(&ones, REDUX_SUM, REDUX_U64, REDUX_MAP_NONE, 0);
    return status != REDUX_OK
               ? status
               : text_of(rdx_binning_make(&ones, false, rdx_types[recipe->element].size, false), text);
}
