/* What state.c calls: Fortran's BLAS, and the routines of state_own.c. */
#ifndef TEST_STATE_H
#define TEST_STATE_H

typedef const int *count;

float sasum_(count n, const float *x, count inc), scasum_(count n, const float *x, count inc);
float snrm2_(count n, const float *x, count inc), scnrm2_(count n, const float *x, count inc);
double dasum_(count n, const double *x, count inc), dzasum_(count n, const double *x, count inc);
double dnrm2_(count n, const double *x, count inc), dznrm2_(count n, const double *x, count inc);
int isamax_(count n, const float *x, count inc), icamax_(count n, const float *x, count inc);
int idamax_(count n, const double *x, count inc), izamax_(count n, const double *x, count inc);
float sdot_(count n, const float *x, count incx, const float *y, count incy);
float sdsdot_(count n, const float *start, const float *x, count incx, const float *y, count incy);
double dsdot_(count n, const float *x, count incx, const float *y, count incy);
double ddot_(count n, const double *x, count incx, const double *y, count incy);
float _Complex cdotu_(count n, const float *x, count incx, const float *y, count incy);
float _Complex cdotc_(count n, const float *x, count incx, const float *y, count incy);
double _Complex zdotu_(count n, const double *x, count incx, const double *y, count incy);
double _Complex zdotc_(count n, const double *x, count incx, const double *y, count incy);

double own_sum(const double *x, int n);               /* sum */
float own_dot(const float *x, const float *y, int n); /* dot */
double own_max(const double *x, int n);               /* max */
int own_argmin(const double *x, int n);               /* argmin */
double own_mean(const float *x, int n);               /* mean */
double own_product(const double *x, int n);           /* prod */

#endif
