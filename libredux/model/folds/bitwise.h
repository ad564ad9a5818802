/* The bitwise folds of the unsigned type TYPE. */

#define KIND BITAND
#define WORD0 T(term)
#define IDENTITY ((T(term)) - 1)
#define APPLY(a, b) ((a) & (b))
#include "simple.h"

#define KIND BITOR
#define WORD0 T(term)
#define IDENTITY 0
#define APPLY(a, b) ((a) | (b))
#include "simple.h"

#define KIND BITXOR
#define WORD0 T(term)
#define IDENTITY 0
#define APPLY(a, b) ((a) ^ (b))
#include "simple.h"
