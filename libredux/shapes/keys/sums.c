#include "config.h"

#include "exact/split.h"
#include "exact/terms.h"
#include "model/range.h"
#include "model/scalar.h"
#include "sums.h"

enum { BATCH = RDX_DIGIT_BATCH };

static unsigned columns_of(const struct rdx_binning *binning, unsigned total)
{
    return total < binning->totals ? 1 + (binning->total[total].addend == RDX_ADD_PAIRS) : 0;
}

unsigned rdx_key_sums_cells(const struct rdx_binning *binning)
{
    return columns_of(binning, 0) + columns_of(binning, 1);
}

bool rdx_key_sums_open(struct rdx_key_sums *sums, const struct rdx_keyed *keyed, size_t slots,
                       unsigned slices, unsigned copies)
{
    const struct rdx_binning *binning = &keyed->binning;
    bool opened = true;
    sums->keyed = keyed;
    for (unsigned t = 0; t < binning->totals; t++)
        for (unsigned half = 0; half < columns_of(binning, t); half++)
            opened &= rdx_column_open(&sums->column[t][half], binning->total[t].span, slots, slices, copies);
    for (enum rdx_pass pass = 0; pass < RDX_PASSES && rdx_reads_elements(binning); pass++) {
        sums->later[pass] = pass ? rdx_range_recipe(&binning->recipe, pass) : binning->recipe;
        rdx_source_init(&sums->source[pass], &sums->later[pass], keyed->problem.x, keyed->problem.y);
    }
    return opened;
}

void rdx_key_sums_close(struct rdx_key_sums *sums)
{
    for (unsigned t = 0; t < sums->keyed->binning.totals; t++)
        for (unsigned half = 0; half < columns_of(&sums->keyed->binning, t); half++)
            rdx_column_close(&sums->column[t][half]);
}

bool rdx_key_sums_failed(const struct rdx_key_sums *sums)
{
    return sums->column[0][0].failed || sums->column[0][1].failed || sums->column[1][0].failed ||
           sums->column[1][1].failed;
}

void rdx_key_sums_clear(const struct rdx_key_sums *sums, unsigned slice, size_t first, size_t count)
{
    for (unsigned t = 0; t < sums->keyed->binning.totals; t++)
        for (unsigned half = 0; half < columns_of(&sums->keyed->binning, t); half++)
            rdx_column_clear(&sums->column[t][half], slice, first, count);
}

static void add(struct rdx_key_sums *sums, struct rdx_column *column, const struct rdx_batch *batch,
                const void *terms, bool single)
{
    rdx_column_add(column, batch->slice,
                   (struct rdx_addends){batch->index, terms, batch->count, single, batch->one_bin,
                                        sums->keyed->binning.total->zeros == RDX_SIGNED_ZEROS});
}

/* Adds a * b * 2^scale, whatever the factors. */
static void add_product_slowly(struct rdx_column *column, unsigned slice, uint32_t index, double a, double b,
                               int scale)
{
    int64_t exponent = scale;
    a = split_F64(a, &exponent);
    b = split_F64(b, &exponent);
    rdx_column_add_scaled(column, slice, index, a * b, (int)exponent);
    if (isnormal(a * b))
        rdx_column_add_scaled(column, slice, index, fma(a, b, -(a * b)), (int)exponent);
}

static void add_products(struct rdx_key_sums *sums, unsigned total, const struct rdx_batch *batch,
                         const double *a, const double *b)
{
    const struct rdx_split_kernels *kernels = RDX_ISA_PICK(rdx_split_kernels);
    alignas(64) double high[BATCH], low[BATCH];
    struct rdx_column *column = sums->column[total];
    const bool safe = kernels->multiply(a, b, batch->count, high, low);
    for (size_t i = 0; i < batch->count && !safe; i++) {
        if (kernels->multiply(a + i, b + i, 1, high + i, low + i))
            continue;
        add_product_slowly(column, batch->slice, batch->index[i], a[i], b[i], 0);
        high[i] = low[i] = -0.0;
    }
    add(sums, column, batch, high, false);
    if (columns_of(&sums->keyed->binning, total) > 1)
        add(sums, column + 1, batch, low, false);
}

static uint64_t position_of(const struct rdx_batch *batch, size_t i)
{
    return batch->position + (batch->offsets ? batch->offsets[i] : i);
}

/* The parts of a batch's terms, or those of x and then of y. One that is not to be added becomes -0. */
struct parts {
    alignas(64) double of[4][BATCH];
    bool skipped[BATCH];
};

static void add_unrounded(struct rdx_key_sums *sums, const struct rdx_batch *batch, struct parts *parts)
{
    const struct rdx_source *source = sums->source;
    const struct rdx_recipe *recipe = source->recipe;
    const struct rdx_exact_product *products;
    const unsigned each = rdx_exact_products(recipe, &products);
    const struct rdx_operand operands[] = {source->x, source->y.at ? source->y : source->x};
    for (size_t i = 0; i < batch->count; i++) {
        double work[2], sum[2] = {0};
        for (unsigned o = 0; o < 2; o++) {
            source->widen(operands[o].at + (ptrdiff_t)position_of(batch, i) * operands[o].step, 0, 1, work);
            for (unsigned p = 0; p < rdx_parts(recipe->work); p++)
                parts->of[2 * o + p][i] = rdx_scalar_at(rdx_types[recipe->work].part == REDUX_F32, work, p);
        }
        for (const struct rdx_exact_product *p = products; p < products + each; p++) {
            const double a = parts->of[p->left][i], b = parts->of[2 + p->right][i];
            sum[p->part] += isfinite(a) && isfinite(b) ? 0 : a * (p->negated ? -b : b);
        }
        parts->skipped[i] = recipe->flags & REDUX_SKIP_NAN && isunordered(sum[0], sum[1]);
    }
    for (const struct rdx_exact_product *p = products; p < products + each; p++) {
        alignas(64) double a[BATCH], b[BATCH];
        for (size_t i = 0; i < batch->count; i++) {
            a[i] = parts->skipped[i] ? -0.0 : p->negated ? -parts->of[p->left][i] : parts->of[p->left][i];
            b[i] = parts->skipped[i] ? 1 : parts->of[2 + p->right][i];
        }
        add_products(sums, p->part, batch, a, b);
    }
}

/* A term that may have left the range is made again, as a later pass would, and is added in that form if it
 * is then finite. Returns whether it was. */
static bool recompute(struct rdx_key_sums *sums, const struct rdx_batch *batch, size_t i, enum rdx_pass pass)
{
    const struct rdx_recipe *later = &sums->later[pass];
    const unsigned parts = rdx_parts(later->term);
    const int scale = -rdx_range_term_scale(later);
    struct rdx_term_buffers buffers;
    const double *term = rdx_source_terms(&sums->source[pass], position_of(batch, i), 1, &buffers);
    if (!isfinite(term[0]) || !isfinite(term[parts - 1]))
        return false;
    for (unsigned p = 0; p < parts && (term[0] != 0 || term[parts - 1] != 0); p++)
        rdx_column_add_scaled(sums->column[p], batch->slice, batch->index[i], term[p], scale);
    if (sums->keyed->binning.has_squares)
        add_product_slowly(sums->column[1], batch->slice, batch->index[i], *term, *term, 2 * scale);
    return true;
}

static void add_rounded(struct rdx_key_sums *sums, const struct rdx_batch *batch, struct parts *parts)
{
    const struct rdx_binning *binning = &sums->keyed->binning;
    const unsigned count = rdx_parts(binning->recipe.term);
    const bool single = rdx_types[binning->recipe.term].part == REDUX_F32,
               skips = binning->recipe.flags & REDUX_SKIP_NAN;
    double *first = parts->of[0], *last = parts->of[count - 1];
    for (unsigned p = 0; p < count; p++)
        for (size_t i = 0; i < batch->count; i++)
            parts->of[p][i] = rdx_scalar_at(single, batch->terms, i * count + p);
    for (size_t i = 0; i < batch->count && (skips || binning->recomputes); i++) {
        const bool huge = !isfinite(first[i]) || !isfinite(last[i]);
        const bool taken = binning->recomputes && (huge || fabs(last[i]) < binning->tiny) &&
                           recompute(sums, batch, i, huge ? RDX_PASS_HUGE : RDX_PASS_TINY);
        parts->skipped[i] = skips && !taken && isunordered(first[i], last[i]);
        if (taken || parts->skipped[i])
            first[i] = last[i] = -0.0;
    }
    for (unsigned p = 0; p < count; p++) {
        if (binning->has_sums)
            add(sums, sums->column[p], batch, parts->of[p], false);
        if (binning->has_squares)
            add_products(sums, binning->has_sums, batch, parts->of[p], parts->of[p]);
    }
}

static void add_batch(struct rdx_key_sums *sums, const struct rdx_batch *batch, union rdx_word *counts)
{
    const struct rdx_binning *binning = &sums->keyed->binning;
    const bool skips = binning->recipe.flags & REDUX_SKIP_NAN;
    struct parts parts;
    if (binning->unrounded)
        add_unrounded(sums, batch, &parts);
    else if (binning->totals > 1 || binning->has_squares || binning->recomputes || skips)
        add_rounded(sums, batch, &parts);
    else
        add(sums, *sums->column, batch, batch->terms, binning->recipe.term == REDUX_F32);
    for (size_t i = 0; i < batch->count && counts && !skips; i++)
        counts[batch->index[i]].u64++;
    for (size_t i = 0; i < batch->count && counts && skips; i++) {
        counts[2 * (size_t)batch->index[i]].u64 += !parts.skipped[i];
        counts[2 * (size_t)batch->index[i] + 1].u64++;
    }
}

void rdx_key_sums_add(struct rdx_key_sums *sums, const struct rdx_batch *batch, union rdx_word *counts)
{
    const size_t size = rdx_types[sums->keyed->binning.recipe.term].size;
    struct rdx_batch some = *batch;
    for (size_t done = 0; done < batch->count; done += BATCH) {
        some.count = RDX_MIN(batch->count - done, BATCH);
        some.index = batch->index + done;
        some.terms = (const char *)batch->terms + done * size;
        some.offsets = batch->offsets ? batch->offsets + done : NULL;
        some.position = batch->position + (batch->offsets ? 0 : done);
        add_batch(sums, &some, counts);
    }
}

/* The sign of a zero goes by the products themselves, and not by their low halves. */
static void total_of(const struct rdx_key_sums *sums, unsigned t, size_t bin, struct rdx_number *total)
{
    const struct rdx_binning *binning = &sums->keyed->binning;
    rdx_number_start(total, binning->total[t].span);
    for (unsigned half = columns_of(binning, t); half-- > 0;) {
        total->flags = binning->total[t].zeros == RDX_SIGNED_ZEROS ? 0 : RDX_EXACT_PLUS_ZERO;
        if (bin < sums->keyed->limit)
            rdx_column_total(&sums->column[t][half], bin, total);
    }
}

static void finish_moments(const struct rdx_key_sums *sums, size_t bin, uint64_t terms, char *result)
{
    const struct rdx_recipe *recipe = &sums->keyed->binning.recipe;
    struct rdx_number sum, squares, spread;
    total_of(sums, 0, bin, &sum);
    total_of(sums, 1, bin, &squares);
    const bool finite = sum.flags == RDX_EXACT_PLUS_ZERO;
    rdx_exact_round_leading(rdx_number_leading(&sum), finite ? sum.flags : RDX_EXACT_NAN, terms, REDUX_MEAN,
                            recipe->result, result);
    rdx_number_spread(&sum, &squares, terms, &spread);
    rdx_exact_round_spread(finite ? rdx_number_leading(&spread) : (struct rdx_leading){0}, finite ? terms : 0,
                           recipe->flags, rdx_most_spread(recipe), recipe->result,
                           result + rdx_types[recipe->result].size);
}

bool rdx_key_sums_round(const struct rdx_key_sums *sums, size_t first, size_t count, void *results)
{
    const struct rdx_binning *binning = &sums->keyed->binning;
    const struct rdx_recipe *recipe = &binning->recipe;
    if (binning->totals != 1 || recipe->op != REDUX_SUM || recipe->flags & REDUX_SQRT || binning->counted ||
        binning->recomputes)
        return false;
    rdx_column_round(*sums->column, first, count, recipe->result == REDUX_F32, false, results);
    return true;
}

void rdx_key_sums_finish(const struct rdx_key_sums *sums, size_t bin, uint64_t terms, void *result)
{
    const struct rdx_binning *binning = &sums->keyed->binning;
    const struct rdx_recipe *recipe = &binning->recipe;
    const redux_type type = rdx_types[recipe->result].part;
    const unsigned flags = recipe->op == REDUX_NORM ? REDUX_SQRT : recipe->flags;
    if (recipe->op == REDUX_MEANVAR) {
        finish_moments(sums, bin, terms, result);
        return;
    }
    for (unsigned t = 0; t < binning->totals; t++, result = (char *)result + rdx_types[type].size) {
        struct rdx_number total;
        total_of(sums, t, bin, &total);
        rdx_exact_round_leading(rdx_number_leading(&total), total.flags, terms, flags, type, result);
    }
}
