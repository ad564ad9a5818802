/* The sum and product of 64-bit integers of either sign. */

#define KIND SUM
#define WORD0 T(term)
#define IDENTITY 0
#define APPLY(a, b) ((a) + (b))
#include "simple.h"

#define KIND PROD
#define WORD0 T(term)
#define IDENTITY 1
#define APPLY(a, b) ((a) * (b))
#include "simple.h"
