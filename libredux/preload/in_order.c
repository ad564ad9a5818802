#include "config.h"

#include "in_order.h"

#include <stdbool.h>
#include <tgmath.h>

#define REAL float
#define NAME(stem) stem##_single
#define PARTS f32
#include "in_order_tmpl.h"

#define REAL double
#define NAME(stem) stem##_double
#define PARTS f64
#include "in_order_tmpl.h"

static union blas_result wide_dot(struct blas_arguments a)
{
    const float *x = (const float *)a.x, *y = (const float *)a.y;
    double sum = 0;
    for (int64_t i = 0; i < a.n; i++)
        sum += (double)x[i * a.incx] * y[i * a.incy];
    return (union blas_result){.f64 = {sum, 0}};
}

void rdx_blas_in_order(enum blas_kind kind, redux_type type, struct blas_arguments a,
                       union blas_result *result)
{
    const int parts = type == REDUX_C32 || type == REDUX_C64 ? 2 : 1;
    if (kind == BLAS_WIDE_DOT)
        *result = wide_dot(a);
    else
        *result = type == REDUX_F32 || type == REDUX_C32 ? answer_single(kind, parts, a)
                                                         : answer_double(kind, parts, a);
}
