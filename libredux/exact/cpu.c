#include "config.h"

#include "base/pool.h"
#include "base/scratch.h"
#include "cpu.h"
#include "dense.h"
#include "model/scalar.h"
#include "terms.h"

enum { TASKS_PER_THREAD = 8, FACTORS = 2048 };

/* Copies the terms that are not NaN, and returns their number. Both arrays may be the same. */
static unsigned keep_numbers(redux_type type, const void *terms, unsigned count, void *kept)
{
    const bool single = rdx_types[type].part == REDUX_F32;
    const size_t parts = rdx_parts(type), size = rdx_types[type].size;
    unsigned numbers = 0;
    for (size_t i = 0; i < count; i++)
        if (!isunordered(rdx_scalar_at(single, terms, i * parts),
                         rdx_scalar_at(single, terms, i * parts + parts - 1)))
            memmove((char *)kept + numbers++ * size, (const char *)terms + i * size, size);
    return numbers;
}

static void add_rounded_terms(const struct rdx_source *source, uint64_t first, unsigned count,
                              struct rdx_exact_total *total)
{
    struct rdx_term_buffers buffers;
    const void *terms = rdx_source_terms(source, first, count, &buffers);
    if (source->recipe->flags & REDUX_SKIP_NAN) {
        count = keep_numbers(source->recipe->term, terms, count, buffers.terms);
        terms = buffers.terms;
    }
    rdx_exact_add_terms(total->part, source->recipe->term, terms, count);
    total->terms += count;
}

struct factors {
    const struct rdx_exact_product *products;
    unsigned each; /* products in a term */
    alignas(64) double a[FACTORS], b[FACTORS];
};

static void spread(const struct rdx_source *source, struct rdx_operand operand, uint64_t first,
                   unsigned count, bool right, struct factors *f)
{
    const size_t parts = rdx_parts(source->recipe->work);
    const bool single = rdx_types[source->recipe->work].part == REDUX_F32;
    alignas(64) double work[FACTORS];
    double *to = right ? f->b : f->a;
    source->widen(operand.at + (ptrdiff_t)first * operand.step, operand.step, count, work);
    for (unsigned k = 0; k < f->each; k++) {
        const unsigned part = right ? f->products[k].right : f->products[k].left;
        const double sign = right && f->products[k].negated ? -1 : 1;
        for (size_t i = 0; i < count; i++)
            to[i * f->each + k] = sign * rdx_scalar_at(single, work, i * parts + part);
    }
}

/* Products of finite factors never make a term NaN, however large they are. */
static bool is_nan_term(const struct factors *f, size_t term)
{
    double part[2] = {0};
    for (size_t k = 0, i = term * f->each; k < f->each; k++, i++)
        if (!isfinite(f->a[i]) || !isfinite(f->b[i]))
            part[f->products[k].part] += f->a[i] * f->b[i];
    return isunordered(part[0], part[1]);
}

static unsigned keep_number_factors(struct factors *f, unsigned count)
{
    unsigned numbers = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_nan_term(f, i))
            continue;
        memmove(&f->a[numbers * f->each], &f->a[i * f->each], f->each * sizeof(double));
        memmove(&f->b[numbers * f->each], &f->b[i * f->each], f->each * sizeof(double));
        numbers++;
    }
    return numbers;
}

/* Real elements need no rearranging, so they are used where they lie or widened straight to f64. */
static const double *real_factors(const struct rdx_source *source, struct rdx_operand operand, bool ready,
                                  uint64_t first, unsigned count, double *buffer)
{
    const char *from = operand.at + (ptrdiff_t)first * operand.step;
    if (ready && source->recipe->work == REDUX_F64)
        return (const double *)from;
    RDX_ISA_PICK(rdx_term_kernels)
        ->widen[source->recipe->element][REDUX_F64](from, operand.step, count, buffer);
    return buffer;
}

static void add_product_terms(const struct rdx_source *source, uint64_t first, unsigned count,
                              struct rdx_exact_total *total)
{
    const struct rdx_recipe *recipe = source->recipe;
    const bool skip_nan = recipe->flags & REDUX_SKIP_NAN;
    struct factors f;
    const double *a = f.a, *b = f.b;
    f.each = rdx_exact_products(recipe, &f.products);
    if (f.each == 1 && !skip_nan) {
        a = real_factors(source, source->x, source->x_ready, first, count, f.a);
        b = source->y.at ? real_factors(source, source->y, source->y_ready, first, count, f.b) : a;
    } else {
        spread(source, source->x, first, count, false, &f);
        spread(source, source->y.at ? source->y : source->x, first, count, true, &f);
        count = skip_nan ? keep_number_factors(&f, count) : count;
    }
    rdx_exact_add_products(total->part, rdx_parts(recipe->term), a, b, (size_t)count * f.each,
                           rdx_exact_is_narrow(recipe));
    total->terms += count;
}

void rdx_exact_cpu_range(const struct rdx_source *source, uint64_t first, uint64_t n,
                         struct rdx_exact_total *total)
{
    const struct rdx_recipe *recipe = source->recipe;
    const struct rdx_exact_product *products;
    const unsigned each = rdx_exact_products(recipe, &products);
    if (n > 0 && source->x_ready && !source->map && !(recipe->flags & REDUX_SKIP_NAN)) {
        rdx_exact_add_terms(total->part, recipe->term, source->x.at + (ptrdiff_t)first * source->x.step, n);
        total->terms += n;
        return;
    }
    const unsigned most = each > 2 ? FACTORS / each : RDX_TILE;
    for (uint64_t done = 0; done < n; done += most)
        (each ? add_product_terms : add_rounded_terms)(source, first + done,
                                                       (unsigned)RDX_MIN(n - done, most), total);
}

struct job {
    const struct rdx_source *source;
    uint64_t first, n, length;
    struct worker {
        alignas(128) struct rdx_exact_total total;
    } * workers;
};

static void add_share(void *context, uint64_t task, unsigned worker)
{
    const struct job *job = context;
    const uint64_t start = task * job->length;
    rdx_exact_cpu_range(job->source, job->first + start, RDX_MIN(job->n - start, job->length),
                        &job->workers[worker].total);
}

double rdx_exact_cpu_ns(const struct rdx_source *source, uint64_t n)
{
    return (source->map ? 8 : 3) * rdx_source_ns(source, n);
}

unsigned rdx_exact_cpu_parallel(const struct rdx_source *source, uint64_t first, uint64_t n, unsigned limit,
                                struct rdx_exact_total *total)
{
    const unsigned threads = rdx_pool_threads(rdx_exact_cpu_ns(source, n), limit);
    struct job job = {source, first, n, 0,
                      threads > 1 ? rdx_scratch_take_zeroed(threads, sizeof(struct worker)) : NULL};
    if (!job.workers) {
        rdx_exact_cpu_range(source, first, n, total);
        return 1;
    }
    job.length = rdx_divide_up(n, (uint64_t)threads * TASKS_PER_THREAD * RDX_TILE) * RDX_TILE;
    const unsigned used = rdx_pool_run(threads, rdx_divide_up(n, job.length), add_share, &job);
    for (unsigned i = 0; i < threads; i++)
        rdx_exact_merge_totals(total, &job.workers[i].total);
    rdx_scratch_give(job.workers);
    return used;
}
