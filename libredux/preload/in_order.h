/* The reference BLAS's own loops, for calls whose answer depends on the order of the terms, or on what they
 * raise. They need no library, and give Netlib's answer whichever the program has. */
#ifndef RDX_PRELOAD_IN_ORDER_H
#define RDX_PRELOAD_IN_ORDER_H

#include "redux.h"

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

/* x and y point at their first elements, in memory that the host can read, and n is positive. */
void rdx_blas_in_order(enum blas_kind kind, redux_type type, struct blas_arguments a,
                       union blas_result *result);

#endif
