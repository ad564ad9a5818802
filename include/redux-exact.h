/* An accumulator for exact sums of data that comes in pieces. It holds the total without any rounding, so the
 * result does not depend on how the terms were divided, their order, or the devices that added them.
 *
 * Any number of threads may read one accumulator, but while one changes it no other may use it. A function
 * that fails leaves the accumulator and its outputs as they were. */
#ifndef REDUX_EXACT_H
#define REDUX_EXACT_H

#include "redux.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct redux_exact redux_exact;

/* Makes an accumulator without terms, which the caller destroys. */
REDUX_API redux_status redux_exact_create(redux_exact **sum);
/* Both accept NULL. */
REDUX_API void redux_exact_destroy(redux_exact *sum);
REDUX_API void redux_exact_clear(redux_exact *sum);

/* Adds the terms that redux_reduce(REDUX_SUM, ...) would, from memory of any kind, and waits until it has.
 * Calls may mix types. The terms must be floats, so integers need REDUX_WIDE; the only other flags allowed
 * are REDUX_SKIP_NAN and REDUX_EXACT. */
REDUX_API redux_status redux_exact_add(redux_exact *sum, redux_type type, const void *x, size_t n,
                                       const redux_options *options);

/* Adds the terms of `other`, which may be `sum` itself. */
REDUX_API redux_status redux_exact_merge(redux_exact *sum, const redux_exact *other);

/* The number of terms so far, without those that were skipped; 0 for NULL. */
REDUX_API uint64_t redux_exact_count(const redux_exact *sum);

/* Stores the total in host memory, rounded to nearest even, as an f32, f64, c32 or c64. A total with complex
 * terms needs a complex type. `flags` may have REDUX_MEAN and REDUX_SQRT; a mean without terms is NaN. */
REDUX_API redux_status redux_exact_round(const redux_exact *sum, redux_type type, unsigned flags,
                                         void *result);

/* The saved form is the same on every machine and for any order of the same terms; see docs/exact.md. */
enum { REDUX_EXACT_SAVED_SIZE = 1120 };

/* Writes REDUX_EXACT_SAVED_SIZE bytes into a buffer of `size`. */
REDUX_API redux_status redux_exact_save(const redux_exact *sum, void *bytes, size_t size);
/* Replaces the total with a saved one. Damaged or missing bytes give REDUX_ERROR_DATA, and a later version of
 * the form gives REDUX_ERROR_UNSUPPORTED. */
REDUX_API redux_status redux_exact_load(redux_exact *sum, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
