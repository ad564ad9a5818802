/* The functions of <math.h> that redux has its own versions of, and libredux's part in them. */
#ifndef REDUX_LIBM_LIST_H
#define REDUX_LIBM_LIST_H

#define REDUX_LIBM_API __attribute__((__visibility__("default")))

/* A function's traits. The first four are the errors that it can have. */
enum {
    REDUX_HAS_DOMAIN = 1,
    REDUX_HAS_POLE = 2,
    REDUX_OVERFLOWS = 4,
    REDUX_UNDERFLOWS = 8,
    REDUX_BRANCHES = 16 /* its code for any argument cannot fill vectors */
};

/* X(name, arguments, traits). Each has a version for float too. */
#define REDUX_LIBM_FUNCTIONS(X)                                                                              \
    X(exp, 1, REDUX_OVERFLOWS | REDUX_UNDERFLOWS)                                                            \
    X(exp2, 1, REDUX_OVERFLOWS | REDUX_UNDERFLOWS)                                                           \
    X(expm1, 1, REDUX_OVERFLOWS)                                                                             \
    X(log, 1, REDUX_HAS_DOMAIN | REDUX_HAS_POLE)                                                             \
    X(log2, 1, REDUX_HAS_DOMAIN | REDUX_HAS_POLE)                                                            \
    X(log10, 1, REDUX_HAS_DOMAIN | REDUX_HAS_POLE)                                                           \
    X(log1p, 1, REDUX_HAS_DOMAIN | REDUX_HAS_POLE)                                                           \
    X(pow, 2, REDUX_HAS_DOMAIN | REDUX_HAS_POLE | REDUX_OVERFLOWS | REDUX_UNDERFLOWS)                        \
    X(cbrt, 1, 0)                                                                                            \
    X(hypot, 2, REDUX_OVERFLOWS)                                                                             \
    X(sin, 1, REDUX_HAS_DOMAIN | REDUX_BRANCHES)                                                             \
    X(cos, 1, REDUX_HAS_DOMAIN | REDUX_BRANCHES)                                                             \
    X(tan, 1, REDUX_HAS_DOMAIN | REDUX_BRANCHES)                                                             \
    X(atan, 1, 0)                                                                                            \
    X(atan2, 2, REDUX_UNDERFLOWS)                                                                            \
    X(tanh, 1, 0)                                                                                            \
    X(erf, 1, 0)

/* X(name, signature) for those that redux/libm/calls.h makes from the ones above. A PAIR returns nothing. */
#define REDUX_LIBM_DERIVED(X) X(exp10, 1) X(sincos, PAIR) X(cabs, COMPLEX) X(carg, COMPLEX)

/* The ways in which a term can take them. Its `error` has the way in its second word, which is known when
 * compiling, and a report in its first, or in its third and fourth for a speculative function of doubles. */
enum {
    REDUX_LIBM_SCALAR,      /* by a call to libredux; an error sets errno at once */
    REDUX_LIBM_BRANCHING,   /* the same, but inlined for usual arguments */
    REDUX_LIBM_LANES,       /* inlined, without branches; reports the last error */
    REDUX_LIBM_SPECULATIVE, /* inlined, for usual arguments only; reports whether the term is wrong */
    REDUX_LIBM_PROBING      /* the same, but the term stores nothing */
};

#define REDUX_PARAMETERS_1(type) type redux_x
#define REDUX_PARAMETERS_2(type) type redux_x, type redux_y
#define REDUX_PARAMETERS_COMPLEX(type) type _Complex redux_x
#define REDUX_PARAMETERS_PAIR(type) type redux_x, type *redux_sine, type *redux_cosine
#define REDUX_ARGUMENTS_1 redux_x
#define REDUX_ARGUMENTS_2 redux_x, redux_y
#define REDUX_ARGUMENTS_COMPLEX redux_x
#define REDUX_ARGUMENTS_PAIR redux_x, redux_sine, redux_cosine

/* Each function for one argument at a time, with the best instructions that the CPU has. They leave errno
 * alone, and need rounding to nearest. */
#define REDUX_DECLARE(name, count, traits)                                                                   \
    REDUX_LIBM_API double redux_libm_##name(REDUX_PARAMETERS_##count(double)) __attribute__((__const__));    \
    REDUX_LIBM_API float redux_libm_##name##f(REDUX_PARAMETERS_##count(float)) __attribute__((__const__));
REDUX_LIBM_FUNCTIONS(REDUX_DECLARE)
#undef REDUX_DECLARE

/* Sets errno, and raises the exception, for one of the four errors. */
REDUX_LIBM_API void redux_libm_fail(unsigned);

/* If the C library's function of that name is what the stand-in's executable or library imports, its calls
 * go to the stand-in from now on. */
REDUX_LIBM_API void redux_libm_redirect(const char *, void (*)(void));

#endif
