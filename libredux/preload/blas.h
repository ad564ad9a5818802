/* What each BLAS routine computes, once its arguments are decoded. The edges are those of Netlib's reference.
 * It is all inline, so that each exported name keeps only its own case. */
#ifndef RDX_PRELOAD_BLAS_H
#define RDX_PRELOAD_BLAS_H

#include "abi.h"
#include "base/finite.h"
#include "call.h"
#include "in_order.h"
#include "where.h"

#define BLAS_INLINE static inline __attribute__((always_inline))

/* Who is calling. */
struct blas_site {
    struct rdx_blas_symbol *symbol;
    const void *caller;
    void *original; /* set if the call must go there after all */
};

BLAS_INLINE bool blas_is_complex(redux_type type)
{
    return type == REDUX_C32 || type == REDUX_C64;
}

BLAS_INLINE int64_t blas_size(redux_type type)
{
    return type == REDUX_F32 ? 4 : type == REDUX_C64 ? 16 : 8;
}

/* A vector with a negative increment is passed by its lowest address, which is its last element's. */
BLAS_INLINE const char *blas_first(const char *lowest, size_t n, int64_t inc, redux_type type)
{
    return inc < 0 && n > 0 ? lowest + (1 - (int64_t)n) * inc * blas_size(type) : lowest;
}

BLAS_INLINE double blas_part(const union blas_result *value, bool single, unsigned part)
{
    return single ? value->f32[part] : value->f64[part];
}

BLAS_INLINE bool blas_is_finite(const union blas_result *value, bool single, bool two_parts)
{
    return rdx_is_finite(value, single) &&
           (!two_parts || rdx_is_finite(single ? (const void *)&value->f32[1] : &value->f64[1], single));
}

BLAS_INLINE bool blas_check_sum(const struct rdx_call *call, const union blas_result *sum, bool single,
                                bool two_parts)
{
    if (__builtin_expect(!call->prepared, 1))
        return blas_is_finite(sum, single, two_parts);
    return rdx_sum_is_plain(call, blas_part(sum, single, 0)) &&
           (!two_parts || rdx_sum_is_plain(call, blas_part(sum, single, 1)));
}

/* Whether redux's position is sure to be the reference's. It is not if redux has found a NaN, or a subnormal
 * number that the caller flushes. Device memory cannot go to another loop, so there this searches again past
 * a NaN that is not the first element. */
BLAS_INLINE bool blas_check_greatest(const struct rdx_call *call, redux_type type, struct blas_arguments a,
                                     redux_options *options, int64_t *position)
{
    const bool single = type == REDUX_F32 || type == REDUX_C32;
    union blas_result found = {.f64 = {0, 0}};
    rdx_call_fetch(call, type, (size_t)blas_size(type), a.x + *position * a.incx * blas_size(type), &found);
    if (__builtin_expect(blas_is_finite(&found, single, blas_is_complex(type)), 1))
        return !(call->caller.control & RDX_FPENV_FLUSHING) || blas_part(&found, single, 0) != 0 ||
               blas_part(&found, single, 1) != 0;
    options->flags |= REDUX_SKIP_NAN;
    if (*position > 0 && rdx_is_device_memory(a.x))
        rdx_call_reduce(call, REDUX_ARGMAX, type, a.x, call->n, position, options);
    return false;
}

BLAS_INLINE redux_map blas_map(enum blas_kind kind, bool complex_terms)
{
    switch (kind) {
    case BLAS_ASUM:
    case BLAS_AMAX: return complex_terms ? REDUX_MAP_ABS_PARTS : REDUX_MAP_ABS;
    case BLAS_DOT:
    case BLAS_WIDE_DOT: return REDUX_MAP_DOT;
    case BLAS_CONJ_DOT: return REDUX_MAP_CONJ_DOT;
    default: return REDUX_MAP_NONE;
    }
}

BLAS_INLINE union blas_result blas_reduce(struct blas_site *site, enum blas_kind kind, redux_type type,
                                          struct blas_arguments a)
{
    static const int64_t no_position = -1;
    const redux_op op = kind == BLAS_NRM2 ? REDUX_NORM : kind == BLAS_AMAX ? REDUX_ARGMAX : REDUX_SUM;
    const bool any_increment = kind == BLAS_NRM2 || kind >= BLAS_DOT;
    const size_t n = a.n > 0 && (a.incx > 0 || any_increment) ? (size_t)a.n : 0;
    /* These treat the two parts of a number alike, so a dense complex vector is a real one. */
    const bool as_real = blas_is_complex(type) && kind <= BLAS_NRM2 && a.incx == 1;
    const redux_type part = type == REDUX_C32 ? REDUX_F32 : REDUX_F64;

    redux_options options = rdx_blank_options;
    options.map = blas_map(kind, blas_is_complex(type) && !as_real);
    options.flags |= kind == BLAS_WIDE_DOT ? REDUX_WIDE : 0;
    options.stride = rdx_stride(a.incx);
    options.empty = kind == BLAS_AMAX ? &no_position : NULL;
    a.x = blas_first(a.x, n, a.incx, type);
    if (kind >= BLAS_DOT) {
        options.y = a.y = blas_first(a.y, n, a.incy, type);
        options.y_stride = rdx_stride(a.incy);
    }
    union blas_result result = {.f64 = {0, 0}};
    struct rdx_call call;
    rdx_call_begin(&call, &site->symbol->routine, a.x, options.y, n,
                   kind == BLAS_NRM2   ? RDX_RULE_SCALED
                   : kind == BLAS_AMAX ? RDX_RULE_EXTREME
                                       : RDX_RULE_SUM);
    options.status = kind == BLAS_AMAX ? &call.status : NULL;
    rdx_call_reduce(&call, op, as_real ? part : type, a.x, as_real ? 2 * n : n, &result, &options);
    const bool single = (type == REDUX_F32 || type == REDUX_C32) && kind != BLAS_WIDE_DOT;
    const bool two_parts = blas_is_complex(type) && !as_real && kind != BLAS_ASUM && kind != BLAS_NRM2;
    const bool plain =
        n == 0 || (kind == BLAS_AMAX ? blas_check_greatest(&call, type, a, &options, &result.position)
                                     : blas_check_sum(&call, &result, single, two_parts));
    /* Libraries agree on a norm's value, but each has its own way of scaling, and so its own flags. */
    if (!rdx_call_end(&call, plain) &&
        !(kind == BLAS_NRM2 && a.incx > 0 && (site->original = rdx_abi_original(site->symbol, site->caller))))
        rdx_blas_in_order(kind, type, a, &result);
    return result;
}

/* A real result. Adding the second part completes a complex ?sum. Otherwise that part is the +0 that the
 * reference's sums start from. */
BLAS_INLINE float blas_single(union blas_result result)
{
    return result.f32[0] + result.f32[1];
}

BLAS_INLINE double blas_double(union blas_result result)
{
    return result.f64[0] + result.f64[1];
}

#endif
