/* Arguments for the tests of redux's libm: every pair of special values, and then random ones of many kinds.
 */
#ifndef TESTS_LIBM_ARGUMENTS_H
#define TESTS_LIBM_ARGUMENTS_H

#include "redux/libm/list.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Each also counts with the other sign. The last lies closer to a multiple of pi/2 than any other double. */
static const double specials[] = {0,
                                  1,
                                  0.5,
                                  2,
                                  3,
                                  2.5,
                                  710,
                                  746,
                                  1e300,
                                  0x1p53 - 1,
                                  0x1p53,
                                  1e-300,
                                  DBL_MIN,
                                  DBL_TRUE_MIN,
                                  DBL_MAX,
                                  FLT_MIN,
                                  FLT_TRUE_MIN,
                                  FLT_MAX,
                                  0x1p24 - 1,
                                  INFINITY,
                                  NAN,
                                  0x1.6ac5b262ca1ffp849};
enum { SPECIALS = 2 * sizeof specials / sizeof *specials, SPECIAL_PAIRS = SPECIALS * SPECIALS };

static inline double special(uint64_t k)
{
    return k % 2 ? -specials[k / 2] : specials[k / 2];
}

static inline uint64_t scrambled(uint64_t u)
{
    for (int round = 0; round < 3; round++)
        u = (u ^ u >> 29) * 0xd1342543de82ef95u + 1;
    return u ^ u >> 32;
}

static inline double any_bits(uint64_t u, bool is_float)
{
    union {
        uint64_t u;
        double d;
        float f;
    } bits = {u};
    return is_float ? bits.f : bits.d;
}

static inline double random_argument(uint64_t seed, bool is_float)
{
    const uint64_t kind = scrambled(seed), u = scrambled(~seed);
    const double unit = (double)(int64_t)u * 0x1p-63;
    const int size = (int)(kind >> 8 & 0xffff) % (is_float ? 26 : 55);
    const double whole = rint(ldexp(unit, size));
    switch (kind % 10) {
    case 0: return any_bits(u, is_float);
    case 1: return unit;
    case 2: return 2 * unit;
    case 3: return 8 * unit;
    case 4: return (is_float ? 160 : 1100) * unit;
    case 5: return ldexp(unit, -size);
    case 6: return ldexp(unit, size);
    case 7: return 1 + ldexp(unit, -size);
    case 8: return fma(whole, M_PI_2, whole * 0x1.1a62633145c07p-54);
    default: return rint(40 * unit);
    }
}

/* Some second arguments are near the first in size, and some make any power that is in range. */
static inline void arguments_at(uint64_t k, bool is_float, double *x, double *y)
{
    const double unit = (double)(int64_t)scrambled(4 * k + 2) * 0x1p-63;
    *x = k < SPECIAL_PAIRS ? special(k % SPECIALS) : random_argument(4 * k, is_float);
    *x = is_float ? (float)*x : *x;
    *y = k < SPECIAL_PAIRS ? special(k / SPECIALS)
         : k % 3 == 0      ? random_argument(4 * k + 1, is_float)
         : k % 3 == 1      ? 3 * unit * *x
                           : (is_float ? 150 : 1075) * unit / redux_libm_log2(fabs(*x));
    *y = is_float ? (float)*y : *y;
}

#endif
