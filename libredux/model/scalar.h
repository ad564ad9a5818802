/* Branch-free scalar helpers for each term type, named NAME_TYPE so that templates reach them as T(NAME). */
#ifndef RDX_MODEL_SCALAR_H
#define RDX_MODEL_SCALAR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define RDX_INLINE static inline __attribute__((always_inline, unused))
/* Marks a loop whose iterations are independent. */
#ifdef __clang__
#define RDX_LANE_LOOP
#else
#define RDX_LANE_LOOP _Pragma("GCC ivdep")
#endif
#define RDX_PASTE_TOKENS(a, b) a##_##b
#define RDX_PASTE(a, b) RDX_PASTE_TOKENS(a, b)
#define T(name) RDX_PASTE(name, TYPE)
#define P(name) RDX_PASTE(name, PART)

typedef int32_t term_I32, key_I32, key_F32;
typedef uint32_t term_U32, key_U32, bits_F32;
typedef int64_t term_I64, key_I64, key_F64;
typedef uint64_t term_U64, key_U64, bits_F64;
typedef float term_F32;
typedef double term_F64;
typedef struct {
    float re, im;
} term_C32;
typedef struct {
    double re, im;
} term_C64;

enum { FRACTION_F32 = 23, BIAS_F32 = 127, FRACTION_F64 = 52, BIAS_F64 = 1023 };

#define TYPE F32
#include "scalar_real_tmpl.h"
#define TYPE F64
#include "scalar_real_tmpl.h"

RDX_INLINE double rdx_scalar_at(bool single, const void *scalars, size_t i)
{
    return single ? ((const float *)scalars)[i] : ((const double *)scalars)[i];
}

RDX_INLINE void rdx_from_keys(bool single, const void *keys, size_t count, void *out)
{
    for (size_t i = 0; i < count && single; i++)
        ((float *)out)[i] = from_key_F32(((const int32_t *)keys)[i]);
    for (size_t i = 0; i < count && !single; i++)
        ((double *)out)[i] = from_key_F64(((const int64_t *)keys)[i]);
}

/* Scaling by these moves any f64 to where its square neither overflows nor underflows. */
#define RDX_SCALE_UP 0x1p600
#define RDX_SCALE_DOWN 0x1p-600
#define RDX_HUGE 0x1p400
#define RDX_TINY 0x1p-400
/* A sum of squares below this may have lost terms to underflow. */
#define RDX_SQUARES_FLOOR 0x1p-900

/* hypot, spelt out so that the GPU can give the same bits. */
RDX_INLINE double rdx_magnitude(double re, double im)
{
    const bool huge = (fabs(re) > RDX_HUGE) | (fabs(im) > RDX_HUGE);
    const bool tiny = (fabs(re) < RDX_TINY) & (fabs(im) < RDX_TINY);
    const double scale = huge ? RDX_SCALE_DOWN : tiny ? RDX_SCALE_UP : 1;
    const double undo = huge ? RDX_SCALE_UP : tiny ? RDX_SCALE_DOWN : 1;
    re *= scale;
    im *= scale;
    return sqrt(re * re + im * im) * undo;
}

RDX_INLINE term_C64 rdx_from_c32(term_C32 z)
{
    return (term_C64){z.re, z.im};
}

RDX_INLINE float rdx_from_bf16(uint16_t half)
{
    return from_bits_F32((uint32_t)half << 16);
}

RDX_INLINE float rdx_from_f16(uint16_t half)
{
    const uint32_t size = half & 0x7fffU, sign = (uint32_t)(half & 0x8000U) << 16;
    const uint32_t normal = (size << 13) + ((uint32_t)(size >= 0x7c00 ? 224 : 112) << 23);
    const uint32_t subnormal = to_bits_F32((float)(int32_t)size * 0x1p-24F);
    return from_bits_F32(sign | (size < 0x400 ? subnormal : normal));
}

#endif
