/* A few BLAS routines, under the conventions that -DILP64, -DRESULT_POINTER and -DDOUBLE_RESULT select. */
#include <stdint.h>

#ifdef ILP64
typedef int64_t integer;
#else
typedef int32_t integer;
#endif

#ifdef DOUBLE_RESULT
typedef double real_result;
#else
typedef float real_result;
#endif

#define DOT_PARAMETERS(type)                                                                                 \
    const integer *n, const type *x, const integer *incx, const type *y, const integer *incy
#ifdef RESULT_POINTER
#define COMPLEX_DOT(name, type) void name(type *result, DOT_PARAMETERS(type))
#define CALL(name, result, ...) name(&(result), __VA_ARGS__)
#else
#define COMPLEX_DOT(name, type) type name(DOT_PARAMETERS(type))
#define CALL(name, result, ...) ((result) = name(__VA_ARGS__))
#endif

double dasum_(const integer *n, const double *x, const integer *incx);
real_result sasum_(const integer *n, const float *x, const integer *incx);
double cblas_dnrm2(integer n, const double *x, integer incx);
COMPLEX_DOT(cdotu_, float _Complex);
COMPLEX_DOT(zdotu_, double _Complex);

/* dialect_caller.c: returns 0 if every answer is right. */
int call_all(void);
