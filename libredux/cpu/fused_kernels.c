/* The commonest reductions, from elements to state in one pass, for speed in cache. They give
 * the results of the general kernels, or decline. Compiled for each instruction set. */
#include "config.h"

#include "kernels.h"
#include "maps.h"
#include "vector.h"

/* The index lists are for shuffles within the (re, im) pairs of a vector of floats, and of doubles. */
#if VECTOR_SIZE == 64
#define PAIRS_F32(pair) PAIRS_F64(pair), pair(8), pair(10), pair(12), pair(14)
#define PAIRS_F64(pair) pair(0), pair(2), pair(4), pair(6)
#elif VECTOR_SIZE == 32
#define PAIRS_F32(pair) PAIRS_F64(pair), pair(4), pair(6)
#define PAIRS_F64(pair) pair(0), pair(2)
#else
#define PAIRS_F32(pair) pair(0), pair(2)
#define PAIRS_F64(pair) pair(0)
#endif
#define BOTH_RE(re) re, re
#define BOTH_IM(re) re + 1, re + 1
#define SWAPPED(re) re + 1, re
#define ONLY_RE(re) 1, 0
#ifdef __clang__
#define SHUFFLE(v, pair) __builtin_shufflevector(v, v, T(PAIRS)(pair))
#else
#define SHUFFLE(v, pair) __builtin_shuffle(v, (T(bit_vector)){T(PAIRS)(pair)})
#endif

/* What a sum kernel is compiled for. */
struct form {
    redux_map map;
    size_t parts; /* 2 for complex numbers */
    bool widen;   /* the elements are f32, and the sum is f64 */
};

/* As T(name), for the complex type whose parts are of TYPE. */
#define C(name) RDX_PASTE(name, T(COMPLEX))
#define COMPLEX_F32 C32
#define COMPLEX_F64 C64

#define TYPE F32
#include "fused_extremes_tmpl.h"
#include "fused_sums_tmpl.h"
#undef TYPE
#define TYPE F64
#include "fused_extremes_tmpl.h"
#include "fused_sums_tmpl.h"
#undef TYPE

/* Whether the plain sum of squares is in a range where the norm needs neither of the scaled sums. */
RDX_INLINE bool plain_squares_suffice(struct rdx_state *state)
{
    state->word[1].f64 = state->word[2].f64 = 0;
    return state->word[0].f64 >= RDX_SQUARES_FLOOR && state->word[0].f64 < RDX_HUGE * RDX_HUGE;
}

#define KERNEL(name, value)                                                                                  \
    static bool name(const void *x, const void *y __attribute__((unused)), unsigned count,                   \
                     struct rdx_state *state)                                                                \
    {                                                                                                        \
        return value;                                                                                        \
    }

#define TYPE I8
#define ELEMENT int8_t
#define TOTAL int32_t
#define WORK I32
#include "fused_integers_tmpl.h"
#define TYPE U8
#define ELEMENT uint8_t
#define TOTAL uint32_t
#define WORK U32
#include "fused_integers_tmpl.h"
#define TYPE I16
#define ELEMENT int16_t
#define TOTAL int32_t
#define WORK I32
#include "fused_integers_tmpl.h"
#define TYPE U16
#define ELEMENT uint16_t
#define TOTAL uint32_t
#define WORK U32
#include "fused_integers_tmpl.h"
#define TYPE I32
#define ELEMENT int32_t
#define TOTAL int64_t
#define WORK I32
#include "fused_integers_tmpl.h"
#define TYPE U32
#define ELEMENT uint32_t
#define TOTAL uint64_t
#define WORK U32
#include "fused_integers_tmpl.h"

#define SUM(map, element, wide, total, parts)                                                                \
    KERNEL(sum_##map##_##element##_##wide,                                                                   \
           sum_##total((struct form){REDUX_MAP_##map, parts, wide}, x, y, count, state))                     \
    KERNEL(few_##map##_##element##_##wide,                                                                   \
           in_order_##total((struct form){REDUX_MAP_##map, parts, wide}, x, y, count, state))
#define NORM(element, wide)                                                                                  \
    KERNEL(norm_##element,                                                                                   \
           sum_SQUARE_##element##_##wide(x, y, count, state) && plain_squares_suffice(state))                \
    KERNEL(few_norm_##element,                                                                               \
           few_SQUARE_##element##_##wide(x, y, count, state) && plain_squares_suffice(state))
#define EXTREME(kind, map, element)                                                                          \
    KERNEL(kind##_##map##_##element,                                                                         \
           extreme_##element(RDX_FOLD_##kind, REDUX_MAP_##map == REDUX_MAP_ABS, x, count, state))
#include "fused.def"

#define ROW(kind, map, element, wide, run, in_order)                                                         \
    [RDX_FOLD_##kind][REDUX_MAP_##map][REDUX_##element][wide] = &(const struct rdx_fused){run, in_order},

#define ANY_ORDER(kind, map, element, name) ROW(kind, map, element, 0, name##_##element, name##_##element)
// clang-format off
#define INTEGERS(element)                                                                                    \
    ANY_ORDER(SUM, NONE, element, sum) ANY_ORDER(SUM, NONZERO, element, count)                               \
    ANY_ORDER(BITAND, NONZERO, element, all) ANY_ORDER(BITOR, NONZERO, element, any)                         \
    ANY_ORDER(MIN, NONE, element, MIN) ANY_ORDER(ARGMIN, NONE, element, ARGMIN)                              \
    ANY_ORDER(MAX, NONE, element, MAX) ANY_ORDER(ARGMAX, NONE, element, ARGMAX)
// clang-format on

const struct rdx_fused_kernels RDX_ISA_NAME(rdx_fused_kernels) = {{
#define SUM(map, element, wide, total, parts)                                                                \
    ROW(SUM, map, element, wide, sum_##map##_##element##_##wide, few_##map##_##element##_##wide)
#define NORM(element, wide) ROW(NORM, NONE, element, 0, norm_##element, few_norm_##element)
#define EXTREME(kind, map, element)                                                                          \
    ROW(kind, map, element, 0, kind##_##map##_##element, kind##_##map##_##element)
#include "fused.def"
    INTEGERS(I8) INTEGERS(U8) INTEGERS(I16) INTEGERS(U16) INTEGERS(I32) INTEGERS(U32)}};
