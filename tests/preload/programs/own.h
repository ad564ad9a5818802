/* A program's own routines, in each form that `redux run --replace` maps. replace.sh reads the operators from
 * the comments. */
#include <stddef.h>
#include <stdint.h>

double vec_sum(const double *x, int n);                                    /* sum */
double wide_sum(size_t count, const float values[]);                       /* sum */
long double long_sum(const double *x, long n);                             /* sum */
int byte_sum(unsigned short n, const signed char *x);                      /* sum */
float strided_max(const float *x, ptrdiff_t stride, unsigned n);           /* max */
double average(const int32_t *x, uint8_t n);                               /* mean */
double inner(int n, const double *x, int incx, const double *y, int incy); /* dot */
double _Complex complex_sum(const double _Complex *z, int n);              /* sum */
size_t lowest(const double *x, size_t n);                                  /* argmin */
int lowest_(const int *n, const double *x);                                /* argmin */
int isum_(int *ix, int *n, int *incx);                                     /* sum */
void vsum_(double *x, int64_t *n, float *result);                          /* asum */
