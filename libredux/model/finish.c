/* From a state to a result. The `finish` parts of ptx/fold/ do the same arithmetic on the GPU. */
#include "config.h"

#include "range.h"
#include "two.h"

#include <float.h>

/* The asm keeps a compiler from converting ahead of the test that guards this, and so raising a flag. */
static float narrow(double value)
{
    __asm__ volatile("" : "+r"(value));
    return (float)value;
}

/* Stores value number `index` of the result. */
RDX_INLINE void put_real(const struct rdx_recipe *r, void *result, unsigned index, double value)
{
    if (r->result == REDUX_F32 || r->result == REDUX_C32)
        memcpy((char *)result + index * sizeof(float), &(float){narrow(value)}, sizeof(float));
    else
        memcpy((char *)result + index * sizeof value, &value, sizeof value);
}

static bool holds_finite(const struct rdx_recipe *r, const void *result, unsigned index)
{
    const unsigned size = rdx_types[rdx_types[r->result].part].size;
    return rdx_is_finite((const char *)result + index * size, size == sizeof(float));
}

__attribute__((noinline, cold)) static void amend(const struct rdx_recipe *r, void *result, unsigned index,
                                                  double value, int halves)
{
    if (!isnan(value) && (r->pass == RDX_PASS_TINY || !holds_finite(r, result, index)))
        put_real(r, result, index, scale_F64(value, -rdx_range_term_scale(r) / 2 * halves));
}

/* Stores a value that is proportional to the terms' scale to the power `halves` / 2. A later pass undoes that
 * scale. */
RDX_INLINE void put_unscaled(const struct rdx_recipe *r, bool later, void *result, unsigned index,
                             double value, int halves)
{
    later ? amend(r, result, index, value, halves) : put_real(r, result, index, value);
}

static void put_integer(const struct rdx_recipe *r, void *result, unsigned index, uint64_t value)
{
    const uint8_t u8 = (uint8_t)value;
    const uint16_t u16 = (uint16_t)value;
    const uint32_t u32 = (uint32_t)value;
    switch (rdx_types[r->result].size) {
    case 1: memcpy((char *)result + index * sizeof u8, &u8, sizeof u8); break;
    case 2: memcpy((char *)result + index * sizeof u16, &u16, sizeof u16); break;
    case 4: memcpy((char *)result + index * sizeof u32, &u32, sizeof u32); break;
    default: memcpy((char *)result + index * sizeof value, &value, sizeof value);
    }
}

static bool is_single(const struct rdx_recipe *r)
{
    return rdx_types[r->term].part == REDUX_F32;
}

RDX_INLINE void finish_part(const struct rdx_recipe *r, bool later, double total, uint64_t count,
                            void *result, unsigned part)
{
    double value = count == 0 ? 0 : total;
    if (r->flags & REDUX_MEAN)
        value /= (double)count;
    if (r->flags & REDUX_SQRT) /* the GPU gives squares of zeros a sum of -0; see ptx/range.ptx */
        value = sqrt(rdx_maps[r->map].magnitude ? fabs(value) : value);
    put_unscaled(r, later, result, part, value, r->flags & REDUX_SQRT ? 1 : 2);
}

RDX_INLINE void finish_sum(const struct rdx_recipe *r, bool later, const union rdx_word *word, uint64_t count,
                           void *result)
{
    const bool single = r->term == REDUX_F32 || r->term == REDUX_C32,
               two = r->term == REDUX_C32 || r->term == REDUX_C64;
    if (r->fold->kind == RDX_FOLD_TALLY)
        count = word[1 + two].u64;
    finish_part(r, later, single ? word[0].f32 : word[0].f64, count, result, 0);
    if (two)
        finish_part(r, later, single ? word[1].f32 : word[1].f64, count, result, 1);
}

/* Gives NaN where exact/round.c might give anything else. */
static void finish_pair(const struct rdx_recipe *r, const union rdx_word *word, uint64_t count, void *result)
{
    const double sum = rdx_round_pair(word[0].f64, word[1].f64,
                                      r->result == REDUX_F32 && !(r->flags & (REDUX_MEAN | REDUX_SQRT)));
    double value = count == 0 ? 0 : r->flags & REDUX_SKIP_NAN && sum == 0 && signbit(sum) ? NAN : sum;
    if (r->flags & (REDUX_MEAN | REDUX_SQRT)) {
        value = value != 0 && (fabs(value) < RDX_SQUARES_FLOOR || isinf(value)) ? NAN : value;
        value = r->flags & REDUX_MEAN ? value / (double)count : value;
        value = r->flags & REDUX_SQRT ? sqrt(value) : value;
    }
    put_real(r, result, 0, isnan(value) ? NAN : value);
}

static void finish_prod(const struct rdx_recipe *r, const union rdx_word *word, void *result)
{
    const unsigned parts = rdx_parts(r->term);
    const int64_t exponent = word[parts].i64;
    for (unsigned p = 0; p < parts; p++)
        put_real(r, result, p,
                 is_single(r) ? scale_F32(word[p].f32, exponent) : scale_F64(word[p].f64, exponent));
}

/* The identity of a 32-bit key lies outside the range of a narrower element. */
static uint64_t clamp_to_result(const struct rdx_recipe *r, union rdx_word key)
{
    const struct rdx_type_info *type = &rdx_types[r->result];
    if (type->size == 8)
        return key.u64;
    const int64_t highest = (INT64_C(1) << (8 * type->size - (type->kind == RDX_SIGNED))) - 1;
    const int64_t value = type->kind == RDX_SIGNED ? (int64_t)key.i32 : (int64_t)key.u32;
    return (uint64_t)RDX_MAX(RDX_MIN(value, highest), -highest - 1);
}

static void finish_extremes(const struct rdx_recipe *r, const union rdx_word *word, void *result)
{
    for (unsigned v = 0; v < r->fold->words; v++) {
        if (rdx_is_integer(r->term))
            put_integer(r, result, v, clamp_to_result(r, word[v]));
        else
            put_real(r, result, v, is_single(r) ? from_key_F32(word[v].i32) : from_key_F64(word[v].i64));
    }
}

static double finish_norm(const struct rdx_recipe *r, const union rdx_word *word)
{
    if (!is_single(r) && word[0].f64 == INFINITY)
        return sqrt(word[1].f64) * RDX_SCALE_UP;
    if (!is_single(r) && word[0].f64 < RDX_SQUARES_FLOOR)
        return sqrt(word[2].f64) * RDX_SCALE_DOWN;
    return sqrt(word[0].f64);
}

/* The standard deviation. In a later pass, that of DBL_MAX and -DBL_MAX, scaled by 2^-600, must not round up
 * out of range. */
RDX_INLINE double deviation(bool later, double variance)
{
    const double root = sqrt(variance), largest = DBL_MAX * RDX_SCALE_DOWN;
    return later && isless(root, 0x1.0000000001p424) ? RDX_MIN(root, largest) : root;
}

RDX_INLINE void finish_moments(const struct rdx_recipe *r, bool later, const union rdx_word *word,
                               void *result)
{
    const double count = word[0].f64, offset = word[2].f64 / count;
    const double squares = word[3].f64 - word[2].f64 * offset;
    const double variance = (squares < 0 ? 0 : squares) / (r->flags & REDUX_SAMPLE ? count - 1 : count);
    const bool root = r->flags & REDUX_SQRT;
    put_unscaled(r, later, result, 0, word[1].f64 + offset, 2);
    put_unscaled(r, later, result, 1, root ? deviation(later, variance) : variance, root ? 2 : 4);
}

__attribute__((noinline, cold)) static void
finish_later(const struct rdx_recipe *r, const struct rdx_state *state, uint64_t count, void *result)
{
    if (rdx_range_settles(r, state))
        r->op == REDUX_SUM ? finish_sum(r, true, state->word, count, result)
                           : finish_moments(r, true, state->word, result);
}

void rdx_finish(const struct rdx_recipe *r, const struct rdx_state *state, uint64_t count, void *result)
{
    const union rdx_word *word = state->word;
    const bool integer = rdx_is_integer(r->term);
    if (r->pass != RDX_PASS_FIRST) {
        finish_later(r, state, count, result);
        return;
    }
    if (r->fold->kind == RDX_FOLD_PAIR) {
        finish_pair(r, word, count, result);
        return;
    }
    switch (r->op) {
    case REDUX_SUM:
        integer ? put_integer(r, result, 0, word->u64) : finish_sum(r, false, word, count, result);
        break;
    case REDUX_PROD: integer ? put_integer(r, result, 0, word->u64) : finish_prod(r, word, result); break;
    case REDUX_MIN:
    case REDUX_MAX:
    case REDUX_MINMAX: finish_extremes(r, word, result); break;
    case REDUX_ARGMIN:
    case REDUX_ARGMAX: put_integer(r, result, 0, word[1].u64); break;
    case REDUX_AND:
    case REDUX_OR: put_integer(r, result, 0, word->u64 & 1); break;
    case REDUX_BITAND:
    case REDUX_BITOR:
    case REDUX_BITXOR: put_integer(r, result, 0, r->fold->word_size[0] == 4 ? word->u32 : word->u64); break;
    case REDUX_NORM: put_real(r, result, 0, finish_norm(r, word)); break;
    case REDUX_MEANVAR: finish_moments(r, false, word, result); break;
    }
}
