/* The variables of ptx/keys/. A bin's state has the kept fold, then one for the count if that is kept. */
#include "config.h"

#include "gpu.h"
#include "model/range.h"

enum { COUNT_FOLD = 1, TERM_FOLD = 2 };

/* The atomic instruction that combines one word, or NULL if the fold's words must change together. */
static const char *atomic_for(const struct rdx_fold *fold, unsigned word)
{
    static const char *const extremes[2][2][2] = {{{"min.s32", "min.s64"}, {"min.u32", "min.u64"}},
                                                  {{"max.s32", "max.s64"}, {"max.u32", "max.u64"}}};
    const bool wide = fold->word_size[word] == 8;
    switch (fold->kind) {
    case RDX_FOLD_SUM:
    case RDX_FOLD_NORM: return rdx_is_integer(fold->term) ? "add.u64" : "add.f64";
    case RDX_FOLD_TALLY: return word == fold->words - 1 ? "add.u64" : "add.f64";
    case RDX_FOLD_MIN:
    case RDX_FOLD_MAX:
    case RDX_FOLD_MINMAX:
        return extremes[fold->kind == RDX_FOLD_MAX || word == 1][rdx_types[fold->term].kind == RDX_UNSIGNED]
                       [wide];
    case RDX_FOLD_BITAND: return wide ? "and.b64" : "and.b32";
    case RDX_FOLD_BITOR: return wide ? "or.b64" : "or.b32";
    case RDX_FOLD_BITXOR: return wide ? "xor.b64" : "xor.b32";
    default: return NULL;
    }
}

bool rdx_keys_locked(const struct rdx_binning *binning)
{
    return !atomic_for(binning->kept.fold, 0);
}

unsigned rdx_keys_slot_size(const struct rdx_binning *binning)
{
    return 8 * (binning->kept.fold->words + binning->counted + rdx_keys_locked(binning));
}

static void bind_state(struct rdx_variables *v, const struct rdx_binning *binning)
{
    const struct rdx_fold *fold = binning->kept.fold;
    for (unsigned w = 0; w < fold->words; w++) {
        rdx_bind_word(v, w, 0, w, fold->word_size[w], binning->start.word[w].u64);
        if (!rdx_keys_locked(binning))
            rdx_set(v, "word[%u].atomic=%s", w, atomic_for(fold, w));
    }
    if (binning->counted) {
        rdx_bind_fold(v, COUNT_FOLD, RDX_FOLD_SUM, REDUX_U64);
        rdx_bind_word(v, fold->words, COUNT_FOLD, 0, sizeof(uint64_t), 0);
        rdx_set(v, "word[%u].atomic=add.u64", fold->words);
        rdx_set(v, "words=%u", fold->words + 1);
        rdx_set(v, "folds=2");
    }
    rdx_set(v, "counted=%d", binning->counted);
    rdx_set(v, "locked=%d", rdx_keys_locked(binning));
    rdx_set(v, "slot_size=%u", rdx_keys_slot_size(binning));
}

static void bind_pass(struct rdx_variables *v, const struct rdx_binning *binning)
{
    bind_state(v, binning);
    rdx_bind_fold(v, TERM_FOLD, binning->recipe.fold->kind, binning->recipe.term);
    rdx_set(v, "widened=%d", binning->kept.term != binning->recipe.term);
    rdx_set(v, "watches=0");
}

/* f32 terms are kept in f64, so only a map can take them out of range. */
static void bind_later_passes(struct rdx_variables *v, const struct rdx_binning *binning)
{
    const struct rdx_recipe *r = &binning->recipe;
    const bool single = binning->kept.term != r->term;
    if (!rdx_range_needs(r, RDX_PASS_HUGE) || (single && r->map == REDUX_MAP_NONE))
        return;
    const struct rdx_recipe recipe = rdx_range_recipe(r, RDX_PASS_HUGE);
    const struct rdx_binning later = rdx_binning_make(&recipe, true, binning->key_size, binning->counted);
    /* Up to these, which are the largest f32, 2^958 and 2^478, no number of terms can overflow a bin. */
    rdx_set(v, "tame_limit=%s",
            single               ? "0f7F7FFFFF"
            : r->op == REDUX_SUM ? "0d7BD0000000000000"
                                 : "0d5DD0000000000000");
    rdx_set(v, "watches=1");
    rdx_set(v, "finish_registers=%d", r->op == REDUX_SUM ? 32 : 48);
    rdx_set(v, "own_table_size=%u", 32 * (4 * rdx_keys_slot_size(&later) + 4));
    v->scope = RDX_LATER_SCOPE;
    bind_pass(v, &later);
    v->scope = NULL;
}

static void bind(struct rdx_variables *v, const void *context)
{
    const struct rdx_keys_kernels *kernels = context;
    const struct rdx_binning *binning = kernels->binning;
    const unsigned bits = 8 * binning->key_size;
    rdx_bind_recipe(v, &binning->kept, kernels->layout);
    bind_pass(v, binning);
    bind_later_passes(v, binning);
    rdx_set(v, "term_fold=%d", TERM_FOLD);
    rdx_set(v, "has_values=%d", binning->has_values);
    rdx_set(v, "rows=%d", RDX_KEY_ROWS);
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
    return (struct rdx_module_source){part, kind << 32 | rdx_recipe_key(&b->recipe), bind, kernels};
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
