/* Exact sums on the CPU against MPFR, with enough bits that it never rounds before the end. */
#include "config.h"

#include "cases.h"
#include "model/recipe.h"
#include "tap.h"

#ifdef HAVE_MPFR
#include <math.h>
#include <mpfr.h>
#include <string.h>

enum { EXACT_BITS = 4400, PRODUCT_BITS = 106 };

static mpfr_t total[2], term[2], product, rounded;

static void add_product(mpfr_t to, double a, double b)
{
    mpfr_set_d(product, a, MPFR_RNDN);
    mpfr_mul_d(product, product, b, MPFR_RNDN);
    mpfr_add(to, to, product, MPFR_RNDN);
}

/* A rounded term is what an ordinary sum of that one element gives. */
static void add_rounded_term(const struct sum_case *c, const struct rdx_recipe *r, ptrdiff_t i)
{
    const ptrdiff_t offset = i * (ptrdiff_t)redux_type_size(c->type);
    redux_options options = case_options(c, c->y);
    char value[RDX_MAX_RESULT_SIZE];
    options.flags &= REDUX_WIDE;
    options.device = REDUX_DEVICE_CPU;
    options.y = (const char *)options.y + offset;
    redux_require(redux_reduce(REDUX_SUM, c->type, case_start(c, c->x) + offset, 1, value, &options),
                  "a term");
    for (unsigned p = 0; p < rdx_parts(r->term); p++)
        add_product(term[p], part_of(r->term, value, 0, p), 1);
}

static void make_term(const struct sum_case *c, const struct rdx_recipe *r, ptrdiff_t i)
{
    const bool imaginary = rdx_parts(c->type) == 2;
    const char *x = case_start(c, c->x), *y = c->map == REDUX_MAP_SQUARE ? x : case_start(c, c->y);
    mpfr_set_zero(term[0], -1);
    mpfr_set_zero(term[1], -1);
    if (c->map != REDUX_MAP_SQUARE && c->map != REDUX_MAP_DOT && c->map != REDUX_MAP_CONJ_DOT) {
        add_rounded_term(c, r, i);
        return;
    }
    const double x_re = part_of(c->type, x, i, 0), y_re = part_of(c->type, y, i, 0);
    add_product(term[0], x_re, y_re);
    if (!imaginary)
        return;
    const double x_im = (c->map == REDUX_MAP_DOT ? 1 : -1) * part_of(c->type, x, i, 1);
    add_product(term[0], -x_im, part_of(c->type, y, i, 1));
    if (c->map != REDUX_MAP_SQUARE) {
        add_product(term[1], x_re, part_of(c->type, y, i, 1));
        add_product(term[1], x_im, y_re);
    }
}

static void store(const struct rdx_recipe *r, mpfr_t sum, unsigned long terms, char *result)
{
    if (terms == 0)
        mpfr_set_zero(sum, 1);
    mpfr_set(rounded, sum, MPFR_RNDN);
    if (r->flags & REDUX_MEAN)
        mpfr_div_d(rounded, rounded, (double)terms, MPFR_RNDN);
    if (r->flags & REDUX_SQRT)
        mpfr_sqrt(rounded, rounded, MPFR_RNDN);
    mpfr_srcptr value = r->flags & (REDUX_MEAN | REDUX_SQRT) ? rounded : sum;
    const double wide = mpfr_nan_p(value) ? NAN : mpfr_get_d(value, MPFR_RNDN);
    const float narrow = mpfr_nan_p(value) ? NAN : mpfr_get_flt(value, MPFR_RNDN);
    if (rdx_types[r->result].part == REDUX_F32)
        memcpy(result, &narrow, sizeof narrow);
    else
        memcpy(result, &wide, sizeof wide);
}

static bool is_right(const struct sum_case *c)
{
    struct rdx_recipe r;
    char expected[RDX_MAX_RESULT_SIZE];
    unsigned long terms = 0;
    rdx_recipe_make(&r, REDUX_SUM, c->type, c->map, c->flags);
    mpfr_set_zero(total[0], -1);
    mpfr_set_zero(total[1], -1);
    for (size_t i = 0; i < c->n; i++) {
        make_term(c, &r, (ptrdiff_t)i * c->stride);
        if (c->flags & REDUX_SKIP_NAN && mpfr_unordered_p(term[0], term[1]))
            continue;
        mpfr_add(total[0], total[0], term[0], MPFR_RNDN);
        mpfr_add(total[1], total[1], term[1], MPFR_RNDN);
        terms++;
    }
    for (size_t p = 0; p < rdx_parts(r.result); p++)
        store(&r, total[p], terms, expected + p * rdx_types[r.result].size / 2);
    return cpu_gives(c, expected);
}

static void test(redux_type type, redux_map map, unsigned flags, const char *name)
{
    tap_ok(for_each_case(type, map, flags, is_right), "%s is what MPFR gives", name);
}

int main(void)
{
    mpfr_inits2(EXACT_BITS, total[0], total[1], term[0], term[1], (mpfr_ptr)NULL);
    mpfr_init2(product, PRODUCT_BITS);
    mpfr_init2(rounded, 53);
    for (size_t i = 0; i < FLOAT_TYPES; i++)
        for_each_recipe(float_types[i], test);
    return tap_done();
}
#else
int main(void)
{
    tap_skip("no MPFR", "exact sums are what MPFR gives");
    return tap_done();
}
#endif
