/* The model of reference.h: it decodes the elements, maps them to terms, and judges a result against totals
 * in long double. */
#include "reference.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Holds any element exactly, on the machines where long double is wider than double. */
typedef long double complex number;

static number make(long double re, long double im)
{
    number z;
    __real__ z = re;
    __imag__ z = im;
    return z;
}

/* The bits of an integer, sign-extended. */
static uint64_t read_bits(redux_type type, const char *at)
{
    const unsigned spare = 64 - 8 * (unsigned)redux_type_size(type);
    uint64_t bits = 0;
    memcpy(&bits, at, redux_type_size(type));
    return is_signed(type) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits;
}

static long double read_half(const char *at, int fraction_bits)
{
    const unsigned bits = (unsigned)read_bits(REDUX_U16, at), top = (1U << (15 - fraction_bits)) - 1;
    const unsigned field = bits >> fraction_bits & top, fraction = bits & ((1U << fraction_bits) - 1);
    const int exponent = (int)(field ? field : 1) - (int)top / 2 - fraction_bits;
    const long double size = field == top ? (fraction ? NAN : INFINITY)
                                          : ldexpl(fraction + (field ? 1U << fraction_bits : 0), exponent);
    return bits >> 15 ? -size : size;
}

static number read_number(redux_type type, const char *at)
{
    float single[2] = {0};
    double wide[2] = {0};
    if (is_integer(type))
        return is_signed(type) ? (long double)(int64_t)read_bits(type, at) : (long double)read_bits(type, at);
    if (type == REDUX_F16 || type == REDUX_BF16)
        return read_half(at, type == REDUX_F16 ? 10 : 7);
    if (type == REDUX_F32 || type == REDUX_C32) {
        memcpy(single, at, redux_type_size(type));
        return make(single[0], single[1]);
    }
    memcpy(wide, at, redux_type_size(type));
    return make(wide[0], wide[1]);
}

static redux_type result_type(const struct reduction *r)
{
    redux_options options = REDUX_OPTIONS_INIT;
    redux_type type = REDUX_I8;
    options.map = r->map;
    options.flags = r->flags;
    redux_result_type(r->op, r->type, &options, &type);
    return type;
}

static size_t result_values(const struct reduction *r)
{
    return r->op == REDUX_MINMAX || r->op == REDUX_MEANVAR ? 2 : 1;
}

size_t reference_result_size(const struct reduction *r)
{
    return redux_type_size(result_type(r)) * result_values(r);
}

static bool same_real(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool same_number(number a, number b)
{
    return same_real(creall(a), creall(b)) && same_real(cimagl(a), cimagl(b));
}

static number read_result(const struct reduction *r, const void *result, size_t index)
{
    const redux_type type = result_type(r);
    return read_number(type, (const char *)result + index * redux_type_size(type));
}

bool reference_same(const struct reduction *r, const void *a, const void *b)
{
    return same_number(read_result(r, a, 0), read_result(r, b, 0)) &&
           (result_values(r) == 1 || same_number(read_result(r, a, 1), read_result(r, b, 1)));
}

/* Terms. */

enum arithmetic { WRAPPING, SINGLE, DOUBLE };

struct model {
    const struct reduction *r;
    enum arithmetic arithmetic;
    size_t n;
    number *terms;
    uint64_t *bits; /* of integer terms */
    int scale;      /* elements are multiplied by this power of two */
};

static enum arithmetic arithmetic_of(const struct reduction *r)
{
    if (r->map == REDUX_MAP_NONZERO || r->op == REDUX_AND || r->op == REDUX_OR)
        return WRAPPING;
    if (r->flags & REDUX_WIDE || r->op == REDUX_MEANVAR || r->type == REDUX_F64 || r->type == REDUX_C64)
        return DOUBLE;
    if (!is_integer(r->type))
        return SINGLE;
    return r->op == REDUX_NORM || r->flags & (REDUX_MEAN | REDUX_SQRT) ? DOUBLE : WRAPPING;
}

static long double add(const struct model *m, long double a, long double b)
{
    return m->arithmetic == SINGLE ? (long double)((float)a + (float)b)
                                   : (long double)((double)a + (double)b);
}

static long double multiply(const struct model *m, long double a, long double b)
{
    return m->arithmetic == SINGLE ? (long double)((float)a * (float)b)
                                   : (long double)((double)a * (double)b);
}

/* The documented formula: in f64, scaled by a power of two where the squares would be at risk. */
static long double modulus(const struct model *m, long double re, long double im)
{
    const double larger = (double)fmaxl(fabsl(re), fabsl(im));
    const int shift = larger > 0x1p400 ? -600 : larger < 0x1p-400 ? 600 : 0;
    const double a = ldexp((double)re, shift), b = ldexp((double)im, shift);
    return multiply(m, ldexp(sqrt(a * a + b * b), -shift), 1);
}

static number float_term(const struct model *m, number x, number y)
{
    const redux_map map = m->r->map;
    const bool real = !is_complex(m->r->type),
               difference = map == REDUX_MAP_ABS_DIFF || map == REDUX_MAP_SQ_DIFF;
    const long double re = difference ? add(m, creall(x), -creall(y)) : multiply(m, creall(x), 1);
    const long double im = difference                  ? add(m, cimagl(x), -cimagl(y))
                           : map == REDUX_MAP_CONJ_DOT ? -cimagl(x)
                                                       : cimagl(x);
    switch (map) {
    case REDUX_MAP_ABS:
    case REDUX_MAP_ABS_DIFF: return real ? fabsl(re) : modulus(m, re, im);
    case REDUX_MAP_ABS_PARTS: return add(m, fabsl(re), fabsl(im));
    case REDUX_MAP_SQUARE:
    case REDUX_MAP_SQ_DIFF: return add(m, multiply(m, re, re), multiply(m, im, im));
    case REDUX_MAP_DOT:
    case REDUX_MAP_CONJ_DOT:
        return real ? multiply(m, re, creall(y))
                    : make(add(m, multiply(m, re, creall(y)), -multiply(m, im, cimagl(y))),
                           add(m, multiply(m, re, cimagl(y)), multiply(m, im, creall(y))));
    default: return make(re, im);
    }
}

static number scaled(number z, int exponent)
{
    return make(ldexpl(creall(z), exponent), ldexpl(cimagl(z), exponent));
}

static number read_element(const struct model *m, const char *at)
{
    const number z = scaled(read_number(m->r->type, at), m->scale);
    return m->scale ? make((double)creall(z), (double)cimagl(z)) : z;
}

static uint64_t integer_term(const struct reduction *r, const char *x, const char *y)
{
    if (r->map == REDUX_MAP_NONZERO || r->op == REDUX_AND || r->op == REDUX_OR)
        return read_number(r->type, x) != 0;
    const uint64_t a = read_bits(r->type, x), b = y ? read_bits(r->type, y) : 0;
    const bool below = is_signed(r->type) ? (int64_t)a < (int64_t)b : a < b;
    switch (r->map) {
    case REDUX_MAP_NONE: return a;
    case REDUX_MAP_SQUARE:
    case REDUX_MAP_SQ_DIFF: return (a - b) * (a - b);
    case REDUX_MAP_DOT:
    case REDUX_MAP_CONJ_DOT: return a * b;
    default: return below ? b - a : a - b;
    }
}

static void make_terms(struct model *m, struct input in)
{
    const struct reduction *r = m->r;
    const bool product = r->map == REDUX_MAP_DOT || r->map == REDUX_MAP_CONJ_DOT;
    const bool reads_y = product || r->map == REDUX_MAP_ABS_DIFF || r->map == REDUX_MAP_SQ_DIFF;
    const bool keeps_sign = is_signed(r->type) && (r->map == REDUX_MAP_NONE || product);
    for (size_t i = 0; i < in.n; i++) {
        const char *x = in.x + (ptrdiff_t)i * in.step, *y = reads_y ? in.y + (ptrdiff_t)i * in.step : NULL;
        if (m->arithmetic == WRAPPING) {
            m->bits[i] = integer_term(r, x, y);
            m->terms[i] = keeps_sign ? (long double)(int64_t)m->bits[i] : (long double)m->bits[i];
        } else {
            m->terms[i] = float_term(m, read_element(m, x), y ? read_element(m, y) : 0);
        }
    }
}

static bool is_nan(number z)
{
    return isnan(creall(z)) || isnan(cimagl(z));
}

static bool is_skipped(const struct model *m, size_t i)
{
    return m->r->flags & REDUX_SKIP_NAN && is_nan(m->terms[i]);
}

/* The fixed order, word for word. */

static long double term_part(const struct model *m, size_t i, bool imaginary)
{
    return i >= m->n || is_skipped(m, i) ? -0.0L : imaginary ? cimagl(m->terms[i]) : creall(m->terms[i]);
}

static long double sum_of_tiles(const struct model *m, size_t first, size_t tiles, bool imaginary)
{
    long double lane[32];
    if (tiles > 1)
        return add(m, sum_of_tiles(m, first, tiles / 2, imaginary),
                   sum_of_tiles(m, first + tiles / 2, tiles / 2, imaginary));
    for (size_t l = 0; l < 32; l++) {
        lane[l] = -0.0L;
        for (size_t row = 0; row < 32; row++)
            lane[l] = add(m, lane[l], term_part(m, first * 1024 + row * 32 + l, imaginary));
    }
    for (size_t half = 16; half > 0; half /= 2)
        for (size_t l = 0; l < half; l++)
            lane[l] = add(m, lane[l], lane[l + half]);
    return lane[0];
}

static long double sum_in_fixed_order(const struct model *m, bool imaginary)
{
    long double sum = -0.0L;
    size_t tiles = 1;
    for (size_t i = 0; i < m->n && m->n <= 32; i++)
        sum = add(m, sum, term_part(m, i, imaginary));
    while (tiles * 1024 < m->n)
        tiles *= 2;
    return m->n <= 32 ? sum : sum_of_tiles(m, 0, tiles, imaginary);
}

/* Verdicts. */

struct totals {
    number sum, product; /* the product is to be scaled by 2^exponent */
    long double exponent, count, sizes, squares, deviations;
};

static void multiply_into(struct totals *t, number factor, bool has_imaginary)
{
    t->product = has_imaginary ? t->product * factor : creall(t->product) * creall(factor);
    const int shift = isnormal(cabsl(t->product)) ? ilogbl(cabsl(t->product)) : 0;
    t->product = scaled(t->product, -shift);
    t->exponent += shift;
}

static struct totals totals_of(const struct model *m)
{
    struct totals t = {.product = 1};
    for (size_t i = 0; i < m->n; i++) {
        if (is_skipped(m, i))
            continue;
        const long double re = creall(m->terms[i]), im = cimagl(m->terms[i]);
        t.count++;
        t.sum += m->terms[i];
        if (m->r->op == REDUX_PROD)
            multiply_into(&t, m->terms[i], is_complex(m->r->type));
        t.sizes += fabsl(re) + fabsl(im);
        t.squares += re * re + im * im;
    }
    for (size_t i = 0; i < m->n && m->r->op == REDUX_MEANVAR; i++) {
        const long double deviation = creall(m->terms[i]) - creall(t.sum) / t.count;
        t.deviations += is_skipped(m, i) ? 0 : deviation * deviation;
    }
    return t;
}

/* Whether the error is at most `roundings` times the epsilon at size `scale`. If that could take the result
 * beyond the type's range, an infinity or a NaN will do. */
static bool is_close(const struct model *m, number got, number want, long double scale, long double roundings)
{
    const redux_type type = result_type(m->r);
    const bool single = type == REDUX_F32 || type == REDUX_C32;
    const long double largest = single ? FLT_MAX : DBL_MAX, smallest = single ? FLT_MIN : DBL_MIN;
    const long double error = roundings * (single ? FLT_EPSILON : DBL_EPSILON) * scale + smallest;
    if (is_nan(want))
        return is_nan(got) || (!isfinite(scale) && !isfinite(cabsl(got)));
    if (!(cabsl(want) + error < largest) && !isfinite(cabsl(got)))
        return true;
    return cabsl(got - want) <= error;
}

/* The second pass, word for word. */

static bool has_products(const struct reduction *r)
{
    return r->map == REDUX_MAP_SQUARE || r->map == REDUX_MAP_SQ_DIFF || r->map == REDUX_MAP_DOT ||
           r->map == REDUX_MAP_CONJ_DOT;
}

static int term_scale(const struct model *m)
{
    return m->scale * (has_products(m->r) ? 2 : 1);
}

/* `direction` is -1 for results that are too large, and 1 for those that are too small. */
static struct model second_pass(const struct model *m, struct input in, int direction)
{
    const int size = m->r->op == REDUX_MEANVAR  ? (has_products(m->r) ? 300 : 600)
                     : !has_products(m->r)      ? 68
                     : m->r->flags & REDUX_SQRT ? 600
                                                : 34;
    struct model second = {m->r, DOUBLE,
                           m->n, calloc(m->n, sizeof(number)),
                           NULL, m->arithmetic == SINGLE ? 0 : direction * size};
    if (!second.terms)
        abort();
    make_terms(&second, in);
    return second;
}

static number sums_in_fixed_order(const struct model *m)
{
    return make(sum_in_fixed_order(m, false),
                is_complex(result_type(m->r)) ? sum_in_fixed_order(m, true) : 0);
}

static long double after(const struct model *m, long double sum, long double count)
{
    const redux_type type = result_type(m->r);
    const double mean = (count == 0 ? 0 : (double)sum) / (m->r->flags & REDUX_MEAN ? (double)count : 1);
    const double value =
        m->r->flags & REDUX_SQRT ? ldexp(sqrt(mean), -term_scale(m) / 2) : ldexp(mean, -term_scale(m));
    return type == REDUX_F32 || type == REDUX_C32 ? (float)value : value;
}

static number result_in_fixed_order(const struct model *m, struct input in, long double count)
{
    const number sums = sums_in_fixed_order(m);
    const bool huge = !isfinite(cabsl(sums)),
               root_of_squares = m->r->flags & REDUX_SQRT &&
                                 (m->r->map == REDUX_MAP_SQUARE || m->r->map == REDUX_MAP_SQ_DIFF);
    long double part[] = {after(m, creall(sums), count),
                          is_complex(result_type(m->r)) ? after(m, cimagl(sums), count) : 0};
    if (!huge && !root_of_squares)
        return make(part[0], part[1]);
    const struct model second = second_pass(m, in, huge ? -1 : 1);
    const number again = sums_in_fixed_order(&second);
    const long double floor = m->arithmetic == SINGLE ? FLT_MIN : 0x1p-900;
    if (isfinite(cabsl(again)) && (huge || creall(scaled(again, -term_scale(&second))) < floor)) {
        for (int p = 0; p < 2; p++) {
            const long double value = after(&second, p ? cimagl(again) : creall(again), count);
            part[p] = !isnan(value) && (huge ? !isfinite(part[p]) : p == 0) ? value : part[p];
        }
    }
    free(second.terms);
    return make(part[0], part[1]);
}

/* Terms that have overflowed count at their true size. */
static struct totals true_totals(const struct model *m, struct input in)
{
    struct totals t = totals_of(m);
    if (isfinite(t.sizes))
        return t;
    const struct model second = second_pass(m, in, -1);
    for (size_t i = 0; i < m->n; i++)
        second.terms[i] = scaled(second.terms[i], -term_scale(&second));
    const struct totals wide = totals_of(&second);
    free(second.terms);
    return isfinite(wide.sizes) ? wide : t;
}

static bool accepts_sum(const struct model *m, struct input in, number got, bool fixed_order)
{
    const struct totals t = true_totals(m, in);
    const long double divisor = m->r->flags & REDUX_MEAN ? t.count : 1;
    if (fixed_order && !same_number(got, result_in_fixed_order(m, in, t.count)))
        return false;
    if (!isfinite(t.sizes) && !isfinite(cabsl(got)))
        return true;
    if (m->r->flags & REDUX_SQRT && isinf(creall(got)))
        return is_close(m, got, sqrtl(fabsl(creall(t.sum)) / divisor), sqrtl(t.sizes / divisor), 64);
    if (m->r->flags & REDUX_SQRT)
        return isnan(creall(got)) ? !(creall(t.sum) > t.sizes / 1e4)
                                  : is_close(m, got * got, t.sum / divisor, t.sizes / divisor, 64);
    return is_close(m, got, make(creall(t.sum) / divisor, cimagl(t.sum) / divisor), t.sizes / divisor, 64);
}

static bool accepts_moments(const struct model *m, const void *result, struct totals t)
{
    const long double variance = t.deviations / (m->r->flags & REDUX_SAMPLE ? t.count - 1 : t.count);
    const long double spread = m->r->flags & REDUX_SQRT ? sqrtl(variance) : variance;
    if (!isfinite(t.sizes))
        return !isfinite(creall(read_result(m->r, result, 1)));
    return is_close(m, read_result(m->r, result, 0), creall(t.sum) / t.count, t.sizes / t.count, 256) &&
           is_close(m, read_result(m->r, result, 1), spread, spread, 4096);
}

/* The position of the first best term, or n if all are skipped. */
static size_t best_position(const struct model *m, bool greatest)
{
    size_t best = m->n;
    for (size_t i = 0; i < m->n; i++) {
        if (is_skipped(m, i))
            continue;
        const long double t = creall(m->terms[i]), b = best < m->n ? creall(m->terms[best]) : t;
        if (isnan(t))
            return i;
        const long double low = greatest ? b : t, high = greatest ? t : b;
        if (best == m->n || low < high || (low == high && signbit(low) && !signbit(high)))
            best = i;
    }
    return best;
}

static bool accepts_extreme(const struct model *m, number got, bool greatest)
{
    const size_t best = best_position(m, greatest);
    return same_real(creall(got), best < m->n ? creall(m->terms[best]) : greatest ? -INFINITY : INFINITY);
}

static bool accepts_wrapping(const struct model *m, const void *result)
{
    const redux_op op = m->r->op;
    uint64_t want = m->bits[0];
    for (size_t i = 1; i < m->n; i++) {
        const uint64_t t = m->bits[i];
        want = op == REDUX_SUM                         ? want + t
               : op == REDUX_PROD                      ? want * t
               : op == REDUX_BITXOR                    ? want ^ t
               : op == REDUX_AND || op == REDUX_BITAND ? want & t
                                                       : want | t;
    }
    return read_bits(result_type(m->r), result) == want;
}

static bool accepts(const struct model *m, struct input in, const void *result, bool fixed_order)
{
    const redux_op op = m->r->op;
    const number got = read_result(m->r, result, 0);
    if (op == REDUX_ARGMIN || op == REDUX_ARGMAX) {
        const size_t best = best_position(m, op == REDUX_ARGMAX);
        return got == (best < m->n ? (long double)best : -1);
    }
    if (op == REDUX_MIN || op == REDUX_MAX || op == REDUX_MINMAX)
        return accepts_extreme(m, got, op == REDUX_MAX) &&
               (op != REDUX_MINMAX || accepts_extreme(m, read_result(m->r, result, 1), true));
    if (m->arithmetic == WRAPPING)
        return accepts_wrapping(m, result);
    if (op == REDUX_SUM)
        return accepts_sum(m, in, got, fixed_order);
    if (op == REDUX_MEANVAR)
        return accepts_moments(m, result, true_totals(m, in));
    const struct totals t = totals_of(m);
    if (op == REDUX_NORM)
        return is_close(m, got, sqrtl(t.squares), sqrtl(t.squares), 64);
    const int exponent = (int)fmaxl(fminl(t.exponent, 4000), -4000); /* far beyond either type's range */
    const number product = scaled(t.product, exponent);
    return is_close(m, got, product, cabsl(product), 4 * t.count + 4);
}

bool reference_accepts(const struct reduction *r, struct input input, const void *result, bool fixed_order)
{
    struct model m = {
        r, arithmetic_of(r), input.n, calloc(input.n, sizeof(number)), calloc(input.n, sizeof(uint64_t)), 0};
    bool accepted = m.terms && m.bits;
    if (accepted) {
        make_terms(&m, input);
        accepted = accepts(&m, input, result, fixed_order);
    }
    free(m.terms);
    free(m.bits);
    return accepted;
}
