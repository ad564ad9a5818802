/* The originals of own.h. Each gives -1, so that a caller can tell who answered. */
#include "own.h"

#define ORIGINAL(type, name, ...)                                                                            \
    type name(__VA_ARGS__)                                                                                   \
    {                                                                                                        \
        return (type)-1;                                                                                     \
    }
ORIGINAL(double, vec_sum, const double *x, int n)
ORIGINAL(double, wide_sum, size_t count, const float values[])
ORIGINAL(long double, long_sum, const double *x, long n)
ORIGINAL(int, byte_sum, unsigned short n, const signed char *x)
ORIGINAL(float, strided_max, const float *x, ptrdiff_t stride, unsigned n)
ORIGINAL(double, average, const int32_t *x, uint8_t n)
ORIGINAL(double, inner, int n, const double *x, int incx, const double *y, int incy)
ORIGINAL(double _Complex, complex_sum, const double _Complex *z, int n)
ORIGINAL(size_t, lowest, const double *x, size_t n)
ORIGINAL(int, lowest_, const int *n, const double *x)
ORIGINAL(int, isum_, int *ix, int *n, int *incx)

void vsum_(double *x, int64_t *n, float *result)
{
    *result = -1;
}
