/* A loop's running extremes of the real type TYPE, which are never NaN, and keep the first of equal zeros. */

#define KIND LEAST
#define WORD0 T(term)
#define IDENTITY INFINITY
#define APPLY(a, b) ((b) < (a) ? (b) : (a))
#include "model/folds/simple.h"

#define KIND GREATEST
#define WORD0 T(term)
#define IDENTITY (-INFINITY)
#define APPLY(a, b) ((b) > (a) ? (b) : (a))
#include "model/folds/simple.h"
