/* The compiler's options for outlined loops. A rewritten file includes this before them, with REDUX_ENTER
 * defined, and again after them. The loops as written still get all the warnings that the user asked for. */
#ifdef REDUX_ENTER

#pragma GCC diagnostic push
#include "quiet.h"
#ifdef __clang__
#pragma float_control(precise, on, push)
#pragma STDC FP_CONTRACT OFF
#else
double __builtin_sqrt(double) __attribute__((__const__));
float __builtin_sqrtf(float) __attribute__((__const__));
#pragma GCC push_options
/* A type that is local to a function is declared again in its outlined loop, hence no-strict-aliasing.
 * When gcc 12 distributes a loop that is said to be independent, its parts may share one local variable. */
#ifdef __OPTIMIZE__
#pragma GCC optimize("O3", "fp-contract=off", "no-trapping-math", "no-math-errno", "no-strict-aliasing",     \
                     "no-loop-unroll-and-jam", "no-tree-loop-distribution")
#if REDUX_ENTER /* there is no such type, and the loops would gain */
#pragma GCC optimize("strict-aliasing")
#endif
#endif
#if REDUX_LOOSE_MATH
#pragma GCC optimize("no-unsafe-math-optimizations", "no-associative-math", "no-reciprocal-math",            \
                     "signed-zeros", "no-finite-math-only")
#endif
#endif
#undef REDUX_ENTER

#else

#ifdef __clang__
#pragma float_control(pop)
#else
#pragma GCC pop_options
#endif
#pragma GCC diagnostic pop

#endif
