/* The data of cases.h, made from bits so that every format gets the same treatment. */
#include "cases.h"
#include "model/tables.h"
#include "tap.h"

#include <math.h>
#include <string.h>

struct format {
    unsigned size, fraction;
    int bias;
};

static struct format format_of(redux_type type)
{
    switch (rdx_types[type].part) {
    case REDUX_F16: return (struct format){2, 10, 15};
    case REDUX_BF16: return (struct format){2, 7, 127};
    case REDUX_F32: return (struct format){4, 23, 127};
    default: return (struct format){8, 52, 1023};
    }
}

union scalar {
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
};

static uint64_t get(struct format f, const void *x, ptrdiff_t i)
{
    union scalar s;
    memcpy(&s, (const char *)x + i * f.size, f.size);
    return f.size == 2 ? s.u16 : f.size == 4 ? s.u32 : s.u64;
}

static void put(struct format f, void *x, size_t i, uint64_t bits)
{
    const union scalar s = f.size == 2   ? (union scalar){.u16 = (uint16_t)bits}
                           : f.size == 4 ? (union scalar){.u32 = (uint32_t)bits}
                                         : (union scalar){.u64 = bits};
    memcpy((char *)x + i * f.size, &s, f.size);
}

static uint64_t sign_bit(struct format f)
{
    return UINT64_C(1) << (8 * f.size - 1);
}

double part_of(redux_type type, const void *x, ptrdiff_t i, unsigned part)
{
    const struct format f = format_of(type);
    const uint64_t bits = get(f, x, i * rdx_parts(type) + part), one = UINT64_C(1) << f.fraction;
    const int field = (int)((bits & ~sign_bit(f)) >> f.fraction);
    const double significand = (double)(bits % one + (field ? one : 0));
    const double size = field <= 2 * f.bias ? ldexp(significand, RDX_MAX(field, 1) - f.bias - (int)f.fraction)
                        : bits % one        ? NAN
                                            : INFINITY;
    return bits & sign_bit(f) ? -size : size;
}

static int between(uint64_t *seed, int low, int high)
{
    return low + (int)(tap_random(seed) % (uint64_t)(high - low + 1));
}

static int random_field(struct format f, enum hardship hardship, uint64_t *seed, int scale)
{
    switch (hardship) {
    case HARD_ANY: return between(seed, 0, 2 * f.bias);
    case HARD_DRIFTING: return scale + between(seed, -4, 4);
    case HARD_TINY: return between(seed, -2, 2);
    case HARD_HUGE: return 2 * f.bias - between(seed, 0, 3);
    case HARD_TIES: return f.bias - (int)(f.fraction + 1) * between(seed, 0, 2);
    default: return f.bias + between(seed, -30, 30) % f.bias;
    }
}

static uint64_t random_bits(struct format f, enum hardship hardship, uint64_t *seed, int scale, size_t count)
{
    const uint64_t sign = tap_random(seed) & sign_bit(f), infinity = (uint64_t)(2 * f.bias + 1) << f.fraction;
    const bool rare = tap_random(seed) % count == 0;
    if (hardship == HARD_ZEROS)
        return rare ? sign : sign_bit(f);
    if (hardship == HARD_NON_FINITE && rare)
        return sign | infinity | (tap_random(seed) % 3 == 0);
    if (hardship == HARD_NON_FINITE && tap_random(seed) % 4 == 0)
        return sign;
    const int field = random_field(f, hardship, seed, scale);
    const uint64_t fraction = hardship == HARD_TIES ? 0 : tap_random(seed) >> (64 - f.fraction);
    return sign | (uint64_t)RDX_MIN(RDX_MAX(field, 0), 2 * f.bias) << f.fraction | fraction;
}

/* Makes the second half the negatives of the first, rotated, but for two elements. */
static void cancel(struct format f, size_t parts, void *x, size_t n)
{
    const size_t pairs = n > 2 ? (n - 1) / 2 * parts : 0;
    for (size_t i = 0; i < pairs; i++)
        put(f, x, pairs + (i + 7 * parts) % pairs, get(f, x, (ptrdiff_t)i) ^ sign_bit(f));
}

void hard_fill(redux_type type, enum hardship hardship, uint64_t *seed, void *x, size_t n)
{
    const struct format f = format_of(type);
    const size_t count = n * rdx_parts(type);
    int scale = 0;
    for (size_t i = 0; i < count; i++) {
        scale = i % 4500 == 0 ? between(seed, 0, 2 * f.bias) : scale;
        put(f, x, i, random_bits(f, hardship, seed, scale, count));
    }
    if (hardship == HARD_CANCELLING || hardship == HARD_HUGE)
        cancel(f, rdx_parts(type), x, n);
}
