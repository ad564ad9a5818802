#include "config.h"

#include "array.h"
#include "gpu.h"
#include "split.h"
#include "terms.h"

#include <string.h>

/* After a sum's digits come a word of flags and a count. A ledger has two rows for each digit, positive and
 * negative, and two for the halves of the count. */
enum { EXTRA_WORDS = 2, EXTRA_ROWS = 3 };
enum { MAX_DIGITS = 136, MAX_COPIES = 8, SHARED_BYTES = 24 << 10 };

/* The bins hold addends whose exponents differ by 60, or by 120 if they are products. The number of digits
 * is a multiple of four, which ptx/exact/round.ptx takes at a time. */
static const struct format {
    int bottom;
    unsigned digits, bins, precision;
} formats[] = {[RDX_EXACT_SINGLE] = {-224, 16, 2, 24},
               [RDX_EXACT_DOUBLE] = {-1088, 68, 3, 53},
               [RDX_EXACT_SINGLE_PRODUCT] = {-352, 24, 4, 48},
               [RDX_EXACT_DOUBLE_PRODUCT] = {RDX_EXACT_BOTTOM, MAX_DIGITS, 5, 106}};

static unsigned words_of(struct rdx_exact_layout layout)
{
    return layout.sums * (formats[layout.format].digits + EXTRA_WORDS);
}

static bool fits_mailbox(struct rdx_exact_layout layout)
{
    return 2 * words_of(layout) <= RDX_MAIL_SLOTS;
}

size_t rdx_exact_ledger_bytes(struct rdx_exact_layout layout)
{
    return layout.sums * sizeof(uint32_t) * (2 * formats[layout.format].digits + EXTRA_ROWS);
}

/* The running totals lie among the tickets, after the one that is drawn. */
size_t rdx_exact_lease_bytes(struct rdx_exact_layout layout)
{
    return (words_of(layout) + 1) * sizeof(uint64_t) * RDX_WORK_PER_TICKET_BYTE;
}

/* Sets what ledger.ptx, window.ptx, total.ptx and round.ptx need, for ledgers in shared memory. A ledger is
 * the GPU's long accumulator. */
static void bind_ledgers(struct rdx_variables *v, struct rdx_exact_layout layout)
{
    const struct format *f = &formats[layout.format];
    unsigned copies = MAX_COPIES;
    while (copies > 1 && copies * rdx_exact_ledger_bytes(layout) > SHARED_BYTES)
        copies /= 2;
    rdx_set(v, "sums=%u", layout.sums);
    rdx_set(v, "ledger.space=shared");
    rdx_set(v, "ledger.copies=%u", copies);
    rdx_set(v, "exact.cells=%zu", copies * rdx_exact_ledger_bytes(layout) / sizeof(uint32_t));
    rdx_set(v, "exact.rows=%u", 2 * f->digits + EXTRA_ROWS);
    rdx_set(v, "exact.digits=%u", f->digits);
    rdx_set(v, "exact.depth=%d", -f->bottom);
    rdx_set(v, "exact.sum_words=%u", f->digits + EXTRA_WORDS);
    rdx_set(v, "exact.words=%u", words_of(layout));
    rdx_set(v, "exact.posted=%d", fits_mailbox(layout));
    rdx_set(v, "exact.bins=%u", f->bins);
    rdx_set(v, "exact.width=%u", f->bins * RDX_BIN_BITS);
    rdx_set(v, "exact.precision=%u", f->precision);
    rdx_set(v, "exact.least_unit=%d", RDX_MAX(f->bottom, RDX_LEAST_UNIT));
    rdx_set(v, "exact.pairs=%d", layout.format == RDX_EXACT_DOUBLE_PRODUCT);
    rdx_set(v, "exact.subnormals=%d", layout.format == RDX_EXACT_DOUBLE);
    for (unsigned b = 0; b < f->bins; b++) { /* the bins are numbered from the top */
        rdx_set(v, "bin[%u].place=%u", b, (f->bins - 1 - b) * RDX_BIN_BITS);
        rdx_set(v, "bin[%u].last=%d", b, b + 1 == f->bins);
    }
}

struct rdx_exact_layout rdx_exact_layout_of(const struct rdx_recipe *r)
{
    const struct rdx_exact_product *products;
    const bool narrow = rdx_exact_is_narrow(r),
               unrounded = r->map == REDUX_MAP_NONE || r->map == REDUX_MAP_ABS;
    struct rdx_exact_layout layout = {RDX_EXACT_DOUBLE, rdx_parts(r->term)};
    if (rdx_exact_products(r, &products))
        layout.format = narrow ? RDX_EXACT_SINGLE_PRODUCT : RDX_EXACT_DOUBLE_PRODUCT;
    else if (rdx_types[r->term].part == REDUX_F32 || (narrow && unrounded))
        layout.format = RDX_EXACT_SINGLE;
    return layout;
}

void rdx_exact_bind_recipe(struct rdx_variables *v, const struct rdx_recipe *recipe, enum rdx_layout layout)
{
    rdx_bind_recipe(v, recipe, layout);
    bind_ledgers(v, rdx_exact_layout_of(recipe));
    rdx_exact_bind_products(v, recipe);
}

void rdx_exact_bind_products(struct rdx_variables *v, const struct rdx_recipe *recipe)
{
    const struct rdx_exact_product *products;
    const unsigned count = rdx_exact_products(recipe, &products);
    rdx_set(v, "products=%u", count);
    rdx_set(v, "right_operand=%c", rdx_reads_y(recipe) ? 'y' : 'x');
    for (unsigned k = 0; k < count; k++) {
        rdx_set(v, "product[%u].part=%u", k, products[k].part);
        rdx_set(v, "product[%u].left=%u", k, products[k].left);
        rdx_set(v, "product[%u].right=%u", k, products[k].right);
        rdx_set(v, "product[%u].sign=%s", k, products[k].negated ? "neg" : "mov");
    }
}

static struct rdx_module_source module_source(const struct rdx_exact_family *family,
                                              const struct rdx_exact_kernel *kind)
{
    return (struct rdx_module_source){family->part,
                                      (uint64_t)kind->layout << 32 | rdx_recipe_key(kind->recipe),
                                      family->bind, .context = kind};
}

redux_status rdx_exact_module(const struct rdx_queue *queue, const struct rdx_exact_family *family,
                              const struct rdx_exact_kernel *kind, struct rdx_module **module)
{
    const struct rdx_module_source source = module_source(family, kind);
    return rdx_module_get(queue, &source, module);
}

redux_status rdx_exact_text(const struct rdx_exact_family *family, const struct rdx_recipe *recipe,
                            enum rdx_layout layout, char **text)
{
    struct rdx_recipe exact;
    const redux_status status = rdx_exact_recipe(recipe, &exact);
    if (status != REDUX_OK)
        return status;
    const struct rdx_exact_kernel kind = {&exact, layout};
    const struct rdx_module_source source = module_source(family, &kind);
    return rdx_module_text(&source, text);
}

static redux_status fetch_words(const struct rdx_queue *queue, const struct rdx_lease *lease,
                                struct rdx_exact_layout layout, int64_t *words)
{
    if (fits_mailbox(layout))
        return rdx_lease_receive(queue, lease, words_of(layout), words);
    const redux_status status =
        rdx_cuda_check(rdx_cu.download(words, lease->work, words_of(layout) * sizeof *words, queue->stream),
                       "fetching a sum");
    return status != REDUX_OK ? status : rdx_queue_wait(queue);
}

redux_status rdx_exact_receive(const struct rdx_queue *queue, struct rdx_lease *lease,
                               struct rdx_exact_layout layout, struct rdx_exact_sum *sums, uint64_t *terms)
{
    const struct format *f = &formats[layout.format];
    int64_t words[RDX_EXACT_MAX_SUMS * (MAX_DIGITS + EXTRA_WORDS)];
    const redux_status status = fetch_words(queue, lease, layout, words);
    rdx_lease_release(queue, lease, status == REDUX_OK ? RDX_LEASE_FINISHED : RDX_LEASE_POSTING);
    for (size_t s = 0; s < layout.sums && status == REDUX_OK; s++) {
        const int64_t *word = &words[s * (f->digits + EXTRA_WORDS)];
        struct rdx_exact_sum sum = {.flags = (uint32_t)word[f->digits]};
        memcpy(&sum.digit[(f->bottom - RDX_EXACT_BOTTOM) / RDX_EXACT_DIGIT_BITS], word,
               RDX_MIN(f->digits, RDX_EXACT_DIGITS) * sizeof *word);
        rdx_exact_carry(&sum);
        rdx_exact_merge(&sums[s], &sum);
        *terms += (uint64_t)word[f->digits + 1];
    }
    return status;
}
