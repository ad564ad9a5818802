/* What a loop's code calls: redux_call_NAME(error, arguments...), where `error` is its term's array of that
 * name. redux/libm/list.h says how each kind of code takes the functions. */

/* One of the four errors, or 0. As in the C library, an underflow counts only if it reaches zero. */
REDUX_INLINE unsigned F(error)(real x, real y, real result, unsigned traits)
{
    const int are_finite = F(is_below)(x, INFINITE) & F(is_below)(y, INFINITE);
    const unsigned infinity =
        !(traits & REDUX_HAS_POLE) || (traits & REDUX_OVERFLOWS && x != 0) ? REDUX_OVERFLOWS : REDUX_HAS_POLE;
    unsigned error = 0;
    if (traits & (REDUX_HAS_POLE | REDUX_OVERFLOWS))
        error = are_finite & (ABS(result) == INFINITE) ? infinity : 0;
    if (traits & REDUX_UNDERFLOWS)
        error = are_finite & (result == 0) & (x != 0) ? REDUX_UNDERFLOWS : error;
    if (traits & REDUX_HAS_DOMAIN)
        error = (result != result) & (x == x) & (y == y) ? REDUX_HAS_DOMAIN : error;
    return error;
}

#define BOTH_1 redux_x, redux_x
#define BOTH_2 redux_x, redux_y

#ifdef __NVPTX__
/* Each term of an unrolled loop has its own copy of the usual code, but they share the longer rare ones. */
#define CALL(name, count, traits)                                                                            \
    static __attribute__((__noinline__, __unused__)) real F(name##_apart)(REDUX_PARAMETERS_##count(real))    \
    {                                                                                                        \
        return F(name)(REDUX_ARGUMENTS_##count, 1);                                                          \
    }                                                                                                        \
    REDUX_INLINE real SUFFIXED(redux_call_##name)(unsigned *error, REDUX_PARAMETERS_##count(real))           \
    {                                                                                                        \
        real result = F(name)(REDUX_ARGUMENTS_##count, 0);                                                   \
        if (__builtin_expect(F(name##_is_usual)(REDUX_ARGUMENTS_##count), 1))                                \
            return result;                                                                                   \
        result = (count) == 2 || (traits) & (REDUX_BRANCHES | REDUX_HAS_POLE)                                \
                     ? F(name##_apart)(REDUX_ARGUMENTS_##count)                                              \
                     : F(name)(REDUX_ARGUMENTS_##count, 1);                                                  \
        const unsigned kind = F(error)(BOTH_##count, result, traits);                                        \
        *error = kind == REDUX_HAS_DOMAIN ? REDUX_EDOM : kind ? REDUX_ERANGE : *error;                       \
        return result;                                                                                       \
    }
#else
REDUX_INLINE real F(noted)(unsigned *error, real x, real y, real result, unsigned traits)
{
    unsigned kind;
    if (error[1] == REDUX_LIBM_SCALAR && __builtin_expect(F(is_positive_normal)(ABS(result)), 1))
        return result;
    kind = F(error)(x, y, result, traits);
    if (error[1] != REDUX_LIBM_SCALAR)
        *error = kind ? kind : *error;
    else if (kind)
        redux_libm_fail(kind);
    return result;
}

#define CALL(name, count, traits)                                                                            \
    REDUX_INLINE real SUFFIXED(redux_call_##name)(unsigned *error, REDUX_PARAMETERS_##count(real))           \
    {                                                                                                        \
        const int is_usual = F(name##_is_usual)(REDUX_ARGUMENTS_##count);                                    \
        if (error[1] == REDUX_LIBM_HASTY)                                                                    \
            *error |= !is_usual;                                                                             \
        if (error[1] == REDUX_LIBM_HASTY ||                                                                  \
            (error[1] == REDUX_LIBM_LANES && (traits)&REDUX_BRANCHES && __builtin_expect(is_usual, 1)))      \
            return F(name)(REDUX_ARGUMENTS_##count, 0);                                                      \
        return F(noted)(error, BOTH_##count,                                                                 \
                        error[1] == REDUX_LIBM_SCALAR || (traits)&REDUX_BRANCHES                             \
                            ? SUFFIXED(redux_libm_##name)(REDUX_ARGUMENTS_##count)                           \
                            : F(name)(REDUX_ARGUMENTS_##count, 1),                                           \
                        traits);                                                                             \
    }

/* So that the last of a term's errors is known, its roots report theirs in the same way. */
REDUX_INLINE real SUFFIXED(redux_call_sqrt)(unsigned *error, real x)
{
    return F(noted)(error, x, x, SUFFIXED(redux_sqrt)(x), REDUX_HAS_DOMAIN);
}
#endif

REDUX_LIBM_FUNCTIONS(CALL)
#undef CALL
#undef BOTH_1
#undef BOTH_2

REDUX_INLINE void SUFFIXED(redux_call_sincos)(unsigned *error, real x, real *sine, real *cosine)
{
    *sine = SUFFIXED(redux_call_sin)(error, x);
    *cosine = SUFFIXED(redux_call_cos)(error, x);
}

REDUX_INLINE real SUFFIXED(redux_call_exp10)(unsigned *error, real x)
{
    return SUFFIXED(redux_call_pow)(error, 10, x);
}

__extension__ REDUX_INLINE real SUFFIXED(redux_call_cabs)(unsigned *error, real _Complex z)
{
    return SUFFIXED(redux_call_hypot)(error, __real__ z, __imag__ z);
}

__extension__ REDUX_INLINE real SUFFIXED(redux_call_carg)(unsigned *error, real _Complex z)
{
    return SUFFIXED(redux_call_atan2)(error, __imag__ z, __real__ z);
}

/* For a pow whose exponent is written as 2, which compilers too make a product of, without errno. */
REDUX_INLINE real SUFFIXED(redux_call_square)(unsigned *error, real x, real two)
{
    (void)error, (void)two;
    return x * x;
}
