/* Adds dense arrays to long accumulators, on the CPU's vectors. Calls of a thousand terms or more go at full
 * speed. Pad with -0.0, which changes no sum. */
#ifndef RDX_EXACT_DENSE_H
#define RDX_EXACT_DENSE_H

#include "redux.h"
#include "sum.h"

#include <stddef.h>

/* Adds `count` aligned terms of type f32 or f64 to sums[0]; or of type c32 or c64, whose imaginary parts go
 * to sums[1]. */
void rdx_exact_add_terms(struct rdx_exact_sum *sums, redux_type type, const void *terms, size_t count);

/* Adds each a[i] * b[i], unrounded, to sums[i % parts], where parts is 1 or 2. `narrow` says that all the
 * factors have f32 values, whose products fit an f64. */
void rdx_exact_add_products(struct rdx_exact_sum *sums, unsigned parts, const double *a, const double *b,
                            size_t count, bool narrow);

#endif
