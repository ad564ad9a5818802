/* What each BLAS routine computes, once its arguments are decoded. The edges are those of Netlib's reference.
 * It is all inline, so that each exported name keeps only its own case. */
#ifndef RDX_PRELOAD_BLAS_H
#define RDX_PRELOAD_BLAS_H

#include "call.h"

#define BLAS_INLINE static inline __attribute__((always_inline))

enum blas_kind { BLAS_ASUM, BLAS_SUM, BLAS_NRM2, BLAS_AMAX, BLAS_DOT, BLAS_WIDE_DOT, BLAS_CONJ_DOT };

struct blas_arguments {
    int64_t n, incx, incy;
    const char *x, *y;
};

union blas_result {
    float f32[2];
    double f64[2];
    int64_t position; /* from 0; -1 if there is none */
};

BLAS_INLINE bool blas_is_complex(redux_type type)
{
    return type == REDUX_C32 || type == REDUX_C64;
}

/* A vector with a negative increment is passed by its lowest address, which is its last element's. */
BLAS_INLINE const char *blas_first(const char *lowest, size_t n, int64_t inc, redux_type type)
{
    const int64_t size = type == REDUX_F32 ? 4 : type == REDUX_C64 ? 16 : 8;
    return inc < 0 && n > 0 ? lowest + (1 - (int64_t)n) * inc * size : lowest;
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

BLAS_INLINE union blas_result blas_reduce(struct rdx_routine *routine, enum blas_kind kind, redux_type type,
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
    options.flags = kind == BLAS_WIDE_DOT ? REDUX_WIDE : 0;
    options.stride = rdx_stride(a.incx);
    options.empty = kind == BLAS_AMAX ? &no_position : NULL;
    if (kind >= BLAS_DOT) {
        options.y = blas_first(a.y, n, a.incy, type);
        options.y_stride = rdx_stride(a.incy);
    }
    union blas_result result = {.f64 = {0, 0}};
    const struct rdx_call call = rdx_call_begin(routine, a.x, n);
    rdx_call_reduce(&call, op, as_real ? part : type, blas_first(a.x, n, a.incx, type), as_real ? 2 * n : n,
                    &result, &options);
    rdx_call_end(&call);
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
