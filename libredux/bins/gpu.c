#include "config.h"

#include "cuda/bind.h"
#include "gpu.h"

#include <inttypes.h>

enum {
    NO_BASE = 1 << 30,
    MARK_CLAIMED = 32,
    LEDGER_SHIFT = 6,
    MOST_LEDGERS = (1 << (32 - LEDGER_SHIFT)) - 2,
    WIDE_TABLE_BYTES = 2 << 20, /* a table of fewer gives each bin more words */
    LEAST_POOL_BYTES = 4 << 20,
    POOL_BYTES_PER_BIN = 16,
    HEADROOM = 20, /* bits of a bin's words above the greatest of the first terms */
    DIGIT_BITS = 34,
    DIGIT_HEADROOM = 2,
    SPARE_NEAR_WORDS = 7,
    TAGGED_COPIES = 4,
    ALIGNMENT = 256
};

/* Starts as zeros. */
struct header {
    uint32_t
        unit; /* counted from the column's bottom, plus one; its high half has the digits', without the one */
    uint32_t used, signs_zeros;
};

static const struct addend {
    unsigned pieces, near_words, far_words; /* that one term touches; and the fewest that a bin needs */
    int bias, fraction;
} addends[] = {[RDX_ADD_SINGLES] = {2, 2, 2, BIAS_F32, FRACTION_F32},
               [RDX_ADD_DOUBLES] = {3, 3, 2, BIAS_F64, FRACTION_F64},
               [RDX_ADD_PAIRS] = {3, 6, 3, BIAS_F64, FRACTION_F64},
               [RDX_ADD_ONES] = {1, 1, 1, 0, 0}};

static uint64_t allot(size_t *used, size_t bytes)
{
    const size_t start = *used;
    *used += rdx_round_up(bytes, ALIGNMENT);
    return start;
}

/* Where blocks hand over whole tables, each word of neighbouring bins lies together. */
static void plan_far(struct rdx_gpu_columns *all, unsigned i)
{
    struct rdx_gpu_column *c = &all->column[i];
    const struct rdx_column_kind kind = all->kind[i];
    const unsigned least = addends[kind.addend].far_words;
    const uint64_t bins = RDX_MAX(all->bins[i], 1);
    c->bottom = kind.span.bottom;
    c->ledger_words = kind.addend == RDX_ADD_ONES ? 1 : rdx_words_for(kind.span);
    c->words = (uint32_t)RDX_MIN(RDX_MAX(WIDE_TABLE_BYTES / sizeof(uint64_t) / bins, least), c->ledger_words);
    const bool by_word = !c->tags && c->lines > 0;
    c->bin_pitch = sizeof(uint64_t) * (by_word ? 1 : c->words);
    c->far_pitch = sizeof(uint64_t) * (by_word ? bins : 1);
    c->unit_lift = HEADROOM + 64 * ((int)(c->words - least) / 4 - (int)c->words);
    c->most_unit = c->bottom + 64 * (int)(c->ledger_words - c->words);
    const uint64_t wanted = c->words < c->ledger_words ? bins : 0;
    const uint64_t pooled =
        RDX_MAX(LEAST_POOL_BYTES, POOL_BYTES_PER_BIN * bins) / (sizeof(uint64_t) * c->ledger_words);
    c->capacity = (uint32_t)RDX_MIN(RDX_MIN(wanted, all->unfailing ? wanted : pooled), MOST_LEDGERS);
    all->may_fill |= c->capacity < wanted;
    c->header = allot(&all->bytes, sizeof(struct header));
    c->marks = allot(&all->bytes, bins * sizeof(uint32_t));
    c->cells = allot(&all->bytes, bins * c->words * sizeof(uint64_t));
    if (!by_word && (kind.addend == RDX_ADD_SINGLES || kind.addend == RDX_ADD_DOUBLES))
        c->digits = allot(&all->bytes, bins * 2 * sizeof(uint64_t));
}

static uint64_t least_near_bytes(const struct rdx_gpu_columns *all, unsigned i)
{
    return RDX_MAX(all->bins[i], 1) * sizeof(uint32_t) * addends[all->kind[i].addend].near_words;
}

/* A column asks for a line for each bin if that could fit, and otherwise or besides for a modest share. */
static uint64_t near_wish(const struct rdx_gpu_columns *all, unsigned i)
{
    const uint64_t least = least_near_bytes(all, i);
    return RDX_MAX(least <= all->shared_room ? least : 0,
                   RDX_MIN(least * 2 * RDX_LANES, all->shared_room / (4 * all->count) + 1));
}

/* Copies of a line spare the lanes from taking turns, and more words take a wider span of exponents. */
static void plan_near(struct rdx_gpu_columns *all, unsigned i, uint32_t room)
{
    struct rdx_gpu_column *c = &all->column[i];
    const struct addend *a = &addends[all->kind[i].addend];
    const bool counts = all->kind[i].addend == RDX_ADD_ONES, tagged = least_near_bytes(all, i) > room;
    const uint32_t cells = room / sizeof(uint32_t);
    c->lines = tagged ? cells / (a->near_words * TAGGED_COPIES + 1) : RDX_MAX(all->bins[i], 1);
    const uint32_t each = tagged ? a->near_words * TAGGED_COPIES : cells / c->lines;
    uint32_t copies = tagged ? TAGGED_COPIES : RDX_LANES;
    while (!tagged && copies > 1 && copies * (a->near_words + !counts) > each)
        copies /= 2;
    c->near_words = counts ? 1 : RDX_MIN(each / copies, a->near_words + SPARE_NEAR_WORDS);
    c->line_pitch = copies * sizeof(uint32_t);
    c->word_pitch = c->lines * c->line_pitch;
    c->near = all->shared_bytes;
    all->shared_bytes += c->near_words * c->word_pitch;
    c->tags = tagged && c->lines > 0 ? all->shared_bytes : 0;
    all->shared_bytes += tagged ? c->lines * (uint32_t)sizeof(uint32_t) : 0;

    const int positions = c->lines ? RDX_MIN(32 * (int)(c->near_words - a->pieces + 1), 2 * a->bias) : 0;
    c->positions = (uint32_t)positions;
    c->base = counts ? 0 : NO_BASE;
    c->base_of_units = a->bias + a->fraction;
    c->base_lift = a->bias - positions + 4 * (int)(c->near_words - a->near_words + 1);
    c->most_base = 2 * a->bias + 1 - positions;
    c->top = INT32_MIN;
}

void rdx_gpu_columns_plan(struct rdx_gpu_columns *all)
{
    uint64_t wishes = 0;
    all->may_fill = false;
    all->bytes = 0;
    all->shared_bytes = all->shared_start;
    for (unsigned i = 0; i < all->count; i++)
        wishes += near_wish(all, i);
    for (unsigned i = 0; i < all->count; i++) {
        all->column[i] = (struct rdx_gpu_column){0};
        plan_near(all, i, (uint32_t)(all->shared_room * near_wish(all, i) / wishes));
        plan_far(all, i);
    }
    all->zeroed_bytes = all->bytes;
    for (struct rdx_gpu_column *c = all->column; c < all->column + all->count; c++)
        c->pool = allot(&all->bytes, (c->capacity + UINT64_C(1)) * c->ledger_words * sizeof(uint64_t));
}

void rdx_gpu_columns_place(struct rdx_gpu_columns *all, CUdeviceptr memory, CUdeviceptr full)
{
    for (struct rdx_gpu_column *c = all->column; c < all->column + all->count; c++) {
        c->header += memory;
        c->marks += memory;
        c->cells += memory;
        c->digits += c->digits ? memory : 0;
        c->pool += memory;
        c->full = full;
    }
}

static void bind_layout(struct rdx_variables *v)
{
#define MEMBER(name)                                                                                         \
    {                                                                                                        \
#name, offsetof(struct rdx_gpu_column, name)                                                         \
    }
    static const struct {
        const char *name;
        size_t offset;
    } members[] = {MEMBER(cells),      MEMBER(far_pitch),   MEMBER(bin_pitch),    MEMBER(words),
                   MEMBER(marks),      MEMBER(pool),        MEMBER(header),       MEMBER(full),
                   MEMBER(capacity),   MEMBER(bottom),      MEMBER(ledger_words), MEMBER(near),
                   MEMBER(tags),       MEMBER(lines),       MEMBER(line_pitch),   MEMBER(word_pitch),
                   MEMBER(positions),  MEMBER(near_words),  MEMBER(base),         MEMBER(base_of_units),
                   MEMBER(base_lift),  MEMBER(most_base),   MEMBER(unit),         MEMBER(unit_lift),
                   MEMBER(most_unit),  MEMBER(top),         MEMBER(claims),       MEMBER(digits),
                   MEMBER(digit_unit), MEMBER(digits_taken)};
#undef MEMBER
    for (size_t i = 0; i < RDX_COUNT(members); i++)
        rdx_set(v, "of.%s=%zu", members[i].name, members[i].offset);
    rdx_set(v, "column_size=%zu", sizeof(struct rdx_gpu_column));
    rdx_set(v, "column_words=%zu", sizeof(struct rdx_gpu_column) / sizeof(uint64_t));
    rdx_set(v, "header.unit=%zu", offsetof(struct header, unit));
    rdx_set(v, "header.used=%zu", offsetof(struct header, used));
    rdx_set(v, "header.signs_zeros=%zu", offsetof(struct header, signs_zeros));
    rdx_set(v, "mark.spare=%d", RDX_MARK_SPARE);
    rdx_set(v, "mark.claimed=%d", MARK_CLAIMED);
    rdx_set(v, "mark.ledger_shift=%d", LEDGER_SHIFT);
    rdx_set(v, "digit_bits=%d", DIGIT_BITS);
    rdx_set(v, "digit_lift=%d", DIGIT_HEADROOM - 2 * DIGIT_BITS);
    rdx_set(v, "digit_mask=%" PRIu64, (UINT64_C(1) << DIGIT_BITS) - 1);
    rdx_set(v, "most_in_digits=%d", 1 << (63 - DIGIT_BITS));
    rdx_set(v, "no_base=%d", NO_BASE);
    rdx_set(v, "least_product=0d%016" PRIX64, to_bits_F64(RDX_SQUARES_FLOOR));
}

static const char *minus_zero(bool single)
{
    return single ? "0x80000000" : "0x8000000000000000";
}

void rdx_gpu_columns_bind(struct rdx_variables *v, const struct rdx_column_kind *kinds, unsigned count,
                          const char *name, size_t offset)
{
    bind_layout(v);
    rdx_set(v, "columns=%u", count);
    rdx_set(v, "columns_in=%s", name);
    rdx_set(v, "columns_at=%zu", offset);
    for (unsigned i = 0; i < count; i++) {
        const struct addend *a = &addends[kinds[i].addend];
        const bool single = kinds[i].addend == RDX_ADD_SINGLES;
        rdx_set(v, "column[%u].single=%d", i, single);
        rdx_set(v, "column[%u].bits=%d", i, single ? 32 : 64);
        rdx_set(v, "column[%u].pairs=%d", i, kinds[i].addend == RDX_ADD_PAIRS);
        rdx_set(v, "column[%u].minus_zero=%s", i, minus_zero(single));
        rdx_set(v, "column[%u].signs=%d", i, kinds[i].zeros == RDX_SIGNED_ZEROS);
        rdx_set(v, "column[%u].may_sign=%d", i, kinds[i].zeros == RDX_SURVEYED_ZEROS);
        rdx_set(v, "column[%u].carry_exponent=%d", i, 32 * (int)a->pieces - a->bias - a->fraction);
        rdx_set(v, "column[%u].bottom=%d", i, kinds[i].span.bottom);
        rdx_set(v, "column[%u].number_words=%u", i, rdx_gpu_number_words(kinds[i].span));
    }
}

/* One module serves every column whose terms are f32 or f64. */
static void bind_section(struct rdx_variables *v, const void *context)
{
    const struct rdx_recipe *recipe = context;
    rdx_bind_recipe(v, recipe, RDX_LAYOUT_DENSE);
    rdx_gpu_columns_bind(v, NULL, 0, "column_list", 0);
    rdx_set(v, "name=%s.section", rdx_recipe_name(recipe).text);
    rdx_set(v, "minus_zero=%s", minus_zero(recipe->result == REDUX_F32));
    rdx_set(v, "total_bottom=%d", rdx_exponents_of(false).bottom);
    rdx_set(v, "total_words=%u", rdx_gpu_number_words(rdx_exponents_of(false)));
}

static struct rdx_module_source section_source(bool single, struct rdx_recipe *recipe)
{
    static const char part[] = "bins/section:module";
    rdx_recipe_make(recipe, REDUX_SUM, single ? REDUX_F32 : REDUX_F64, REDUX_MAP_NONE, 0);
    return (struct rdx_module_source){part, single, bind_section, .context = recipe};
}

redux_status rdx_section_text(const struct rdx_recipe *recipe, unsigned unused, char **text)
{
    struct rdx_recipe sum;
    const struct rdx_module_source source = section_source(recipe->result == REDUX_F32, &sum);
    (void)unused;
    return rdx_module_text(&source, text);
}

redux_status rdx_gpu_column_section(const struct rdx_queue *queue, const char *entry,
                                    struct rdx_gpu_columns *columns, unsigned which, CUdeviceptr elements,
                                    bool single)
{
    struct rdx_recipe sum;
    struct rdx_module *module;
    const struct rdx_module_source source = section_source(single, &sum);
    void *arguments[] = {&columns->column[which], &elements, &columns->bins[which]};
    const redux_status status = rdx_module_get(queue, &source, &module);
    return status != REDUX_OK ? status
                              : rdx_launch_over(queue, module, entry, columns->bins[which], arguments);
}
