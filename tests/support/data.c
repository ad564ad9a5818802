/* Seeded elements of every type, for reference.h. */
#include "reference.h"
#include "tap.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double uniform(uint64_t *seed)
{
    return (double)(tap_random(seed) >> 11) * 0x1p-53;
}

static double random_real(const struct reduction *r, enum flavour flavour, uint64_t *seed)
{
    static const double ties[] = {0.0, -0.0, 1, 1, -1, 2, 0.5, -0.5};
    const bool wide = r->type == REDUX_F64 || r->type == REDUX_C64;
    const double sign = tap_random(seed) & 1 ? -1 : 1;
    if (flavour == DATA_TIES)
        return ties[tap_random(seed) % 8];
    if (flavour == DATA_NAN && tap_random(seed) % 50 == 0)
        return NAN;
    if (flavour == DATA_SPECIAL && tap_random(seed) % 16 == 0) {
        const double specials[] = {wide ? DBL_MIN / 8 : FLT_MIN / 8, wide ? DBL_MAX : FLT_MAX, INFINITY};
        return sign * specials[tap_random(seed) % 400 / 199];
    }
    if (r->op == REDUX_PROD)
        return sign * exp2((uniform(seed) - 0.5) / 8) * (is_complex(r->type) ? M_SQRT1_2 : 1);
    return sign * ldexp(1 + uniform(seed), (int)(tap_random(seed) % 12) - 6);
}

/* Truncates; what matters is only that the result is some value of the type. */
static uint16_t to_f16(double value)
{
    const unsigned sign = signbit(value) ? 0x8000 : 0;
    const double size = fabs(value);
    if (!(size <= 65504))
        return (uint16_t)(sign | (isnan(size) ? 0x7e00 : isinf(size) ? 0x7c00 : 0x7bff));
    if (size < 0x1p-14)
        return (uint16_t)(sign | (size == 0 ? 0 : (unsigned)ldexp(size, 24) | 1));
    return (uint16_t)(sign |
                      (((unsigned)(ilogb(size) + 14) << 10) + (unsigned)ldexp(size, 10 - ilogb(size))));
}

static uint64_t random_integer(const struct reduction *r, enum flavour flavour, uint64_t *seed)
{
    const uint64_t bits = tap_random(seed), top = UINT64_C(1) << (8 * redux_type_size(r->type) - 1);
    const uint64_t extremes[] = {top, top - 1, UINT64_MAX, 0};
    if (flavour == DATA_TIES)
        return bits % 5 - 2;
    if (flavour == DATA_SPECIAL)
        return extremes[bits % 4];
    if (r->op == REDUX_BITAND || r->op == REDUX_BITOR) /* rare bits, or the result would soon saturate */
        return (r->op == REDUX_BITAND ? UINT64_MAX : 0) ^ (bits % 512 == 0 ? UINT64_C(1) << (bits >> 58) : 0);
    return r->op == REDUX_PROD ? bits | 1 : r->op == REDUX_OR ? bits * (bits % 1500 == 0) : bits;
}

void reference_fill(const struct reduction *r, enum flavour flavour, uint64_t *seed, char *x, ptrdiff_t step,
                    size_t n)
{
    for (size_t i = 0; i < n; i++) {
        const uint64_t integer = is_integer(r->type) ? random_integer(r, flavour, seed) : 0;
        const double wide[2] = {random_real(r, flavour, seed), random_real(r, flavour, seed)};
        const float single[2] = {(float)wide[0], (float)wide[1]};
        const uint16_t half = r->type == REDUX_F16 ? to_f16(wide[0]) : 0;
        const void *from = is_integer(r->type)     ? (const void *)&integer
                           : r->type == REDUX_F16  ? (const void *)&half
                           : r->type == REDUX_BF16 ? (const void *)((const char *)single + 2)
                           : r->type == REDUX_F32 || r->type == REDUX_C32 ? (const void *)single
                                                                          : (const void *)wide;
        memcpy(x + (ptrdiff_t)i * step, from, redux_type_size(r->type));
    }
}
