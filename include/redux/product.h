/* Float products in rewritten files, which keep a factor and a separate exponent. redux/inline.h includes
 * this.
 *
 * Scaling after every term costs more than the term. So a tile first takes its terms without scaling, and
 * only watches that no lane strays far from 1. If none does, no term was extreme either, and scaling each
 * lane once at the end gives the same bits. Otherwise the tile is done again. */
#ifndef REDUX_PRODUCT_H
#define REDUX_PRODUCT_H

/* The exponent of a lane that has strayed. Merging a tile's lanes cannot bring it down to half of this. */
#define REDUX_STRAYED ((redux_i64)1 << 40)

union redux_single {
    float redux_f;
    unsigned redux_u32;
};

/* Scales a finite, non-zero factor into [1, 2), and adds what it took out to an exponent. */
REDUX_INLINE void redux_normalise(double *redux_x, redux_i64 *redux_exponent)
{
    union redux_word redux_w;
    redux_i64 redux_field, redux_tiny = __builtin_fabs(*redux_x) < (double)1e-300L;
    redux_w.redux_d = *redux_x * (redux_tiny ? (double)18446744073709551616.0L : 1);
    redux_field = (redux_i64)(redux_w.redux_u >> 52 & 0x7ff);
    redux_field = ((redux_field != 0) & (redux_field != 0x7ff)) ? redux_field - 1023 : 0;
    redux_w.redux_u -= (redux_u64)redux_field << 52;
    *redux_x = redux_w.redux_d;
    *redux_exponent += redux_field - 64 * redux_tiny;
}

REDUX_INLINE void redux_normalisef(float *redux_x, redux_i64 *redux_exponent)
{
    union redux_single redux_w;
    int redux_field, redux_tiny = __builtin_fabsf(*redux_x) < 1e-30f;
    redux_w.redux_f = *redux_x * (redux_tiny ? 4294967296.0f : 1);
    redux_field = (int)(redux_w.redux_u32 >> 23 & 0xff);
    redux_field = ((redux_field != 0) & (redux_field != 0xff)) ? redux_field - 127 : 0;
    redux_w.redux_u32 -= (unsigned)redux_field << 23;
    *redux_x = redux_w.redux_f;
    *redux_exponent += redux_field - 32 * redux_tiny;
}

/* Takes the exponent out of a factor, or with `sign` -1 a divisor, that might carry a lane out of range. */
REDUX_INLINE double redux_tame(double redux_x, redux_i64 *redux_exponent, int redux_sign)
{
    redux_i64 redux_power = 0;
    if (!REDUX_LIKELY(__builtin_fabs(redux_x) >= 1.0f / 256 && __builtin_fabs(redux_x) <= 256))
        redux_normalise(&redux_x, &redux_power);
    *redux_exponent += redux_sign * redux_power;
    return redux_x;
}

REDUX_INLINE float redux_tamef(float redux_x, redux_i64 *redux_exponent, int redux_sign)
{
    redux_i64 redux_power = 0;
    if (!REDUX_LIKELY(__builtin_fabsf(redux_x) >= 1.0f / 256 && __builtin_fabsf(redux_x) <= 256))
        redux_normalisef(&redux_x, &redux_power);
    *redux_exponent += redux_sign * redux_power;
    return redux_x;
}

#ifndef __NVPTX__
REDUX_INLINE long double redux_tamel(long double redux_x, redux_i64 *redux_exponent, int redux_sign)
{
    for (; __builtin_fabsl(redux_x) > 256 && __builtin_fabsl(redux_x) <= __LDBL_MAX__; redux_x /= 256)
        *redux_exponent += 8 * redux_sign;
    for (; __builtin_fabsl(redux_x) < 1.0f / 256 && __builtin_fabsl(redux_x) > 0; redux_x *= 256)
        *redux_exponent -= 8 * redux_sign;
    return redux_x;
}
#endif

/* Whether a product that has no exponent of its own may have left the range, or lost digits near its edge.
 * For the type of its parts, `magnitude` is the absolute value function and `limits` a prefix such as
 * __DBL. */
#define REDUX_LEFT_RANGE(magnitude, limits, x)                                                               \
    (!((magnitude(__real__(x)) + magnitude(__imag__(x)) >= limits##_MIN__ / limits##_EPSILON__) &            \
       (magnitude(__real__(x)) + magnitude(__imag__(x)) <= limits##_MAX__)))

/* Sets bit 62 unless x is within 2^500 of 1, either way. Each difference leaves that bit clear for a run of
 * 1024 exponents, and the two runs overlap in just those. */
REDUX_INLINE void redux_watch(double redux_x, redux_i64 *redux_watched)
{
    union redux_word redux_w;
    redux_w.redux_d = redux_x;
    *redux_watched |= (redux_i64)((redux_w.redux_u - ((redux_u64)(1023 - 500) << 52)) |
                                  (redux_w.redux_u - ((redux_u64)(1023 + 500 - 1024) << 52)));
}

/* The same with bit 30, and 2^60. */
REDUX_INLINE void redux_watchf(float redux_x, redux_i64 *redux_watched)
{
    union redux_single redux_w;
    redux_w.redux_f = redux_x;
    *redux_watched |=
        (redux_w.redux_u32 - ((127u - 60) << 23)) | (redux_w.redux_u32 - ((127u + 60 - 128) << 23));
}

/* As redux_normalise, for a factor that has been watched. */
REDUX_INLINE void redux_catch_up(double *redux_x, redux_i64 *redux_exponent)
{
    union redux_word redux_w;
    redux_i64 redux_power;
    redux_w.redux_d = *redux_x;
    redux_power = (redux_i64)(redux_w.redux_u >> 52 & 0x7ff) - 1023;
    redux_w.redux_u -= (redux_u64)redux_power << 52;
    *redux_x = redux_w.redux_d;
    *redux_exponent = redux_power + ((redux_i64)((redux_u64)*redux_exponent >> 22) & REDUX_STRAYED);
}

REDUX_INLINE void redux_catch_upf(float *redux_x, redux_i64 *redux_exponent)
{
    union redux_single redux_w;
    int redux_power;
    redux_w.redux_f = *redux_x;
    redux_power = (int)(redux_w.redux_u32 >> 23 & 0xff) - 127;
    redux_w.redux_u32 -= (unsigned)redux_power << 23;
    *redux_x = redux_w.redux_f;
    *redux_exponent = redux_power + (*redux_exponent << 10 & REDUX_STRAYED);
}

/* x * 2^exponent, for x in [1, 2^34), without libm. */
REDUX_INLINE double redux_scaled(double redux_x, redux_i64 redux_exponent)
{
    union redux_word redux_half, redux_rest;
    if (REDUX_LIKELY((redux_u64)(redux_exponent + 1000) <= 2000)) {
        redux_half.redux_u = (redux_u64)(redux_exponent + 1023) << 52;
        return redux_x * redux_half.redux_d;
    }
    redux_exponent = redux_exponent > 2000 ? 2000 : redux_exponent < -2000 ? -2000 : redux_exponent;
    redux_half.redux_u = (redux_u64)(redux_exponent / 2 + 1023) << 52;
    redux_rest.redux_u = (redux_u64)(redux_exponent - redux_exponent / 2 + 1023) << 52;
    return redux_x * redux_half.redux_d * redux_rest.redux_d;
}

#endif
