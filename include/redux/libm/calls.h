/* What a loop's code calls: redux_call_NAME(error, arguments...), where `error` is its term's array of that
 * name. redux/libm/list.h says how each kind of code takes the functions. */

/* One of the four errors, or 0. As in the C library, an underflow counts only if it reaches zero. */
REDUX_INLINE unsigned F(error)(real x, real y, real result, unsigned traits)
{
    const int are_finite = F(is_below)(x, INFINITE) & F(is_below)(y, INFINITE);
    word error = 0;
    if (traits & REDUX_OVERFLOWS)
        error = F(choose_bits)(are_finite & (ABS(result) == INFINITE), REDUX_OVERFLOWS, 0);
    if (traits & REDUX_HAS_POLE)
        error = traits & REDUX_OVERFLOWS ? F(choose_bits)((error != 0) & (x == 0), REDUX_HAS_POLE, error)
                                         : F(choose_bits)(result == -INFINITE, REDUX_HAS_POLE, 0);
    if (traits & REDUX_UNDERFLOWS)
        error = F(choose_bits)(are_finite & (result == 0) & (x != 0), REDUX_UNDERFLOWS, error);
    if (traits & REDUX_HAS_DOMAIN)
        error = F(choose_bits)((result != result) & (x == x) & (y == y), REDUX_HAS_DOMAIN, error);
    return (unsigned)error;
}

/* gcc adds a vector's terms in order only if all of the loop's values have one width. */
REDUX_INLINE void F(report_unless)(unsigned *error, int is_usual)
{
    word report;
    __builtin_memcpy(&report, error + BY_TYPE(2, 0), sizeof report);
    report |= (word)!is_usual;
    __builtin_memcpy(error + BY_TYPE(2, 0), &report, sizeof report);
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
        const int is_usual = F(name##_is_usual)(REDUX_ARGUMENTS_##count);                                    \
        if (error[1] == REDUX_LIBM_SPECULATIVE)                                                              \
            F(report_unless)(error, is_usual);                                                               \
        if (error[1] == REDUX_LIBM_SPECULATIVE || __builtin_expect(is_usual, 1))                             \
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
    if (error[1] < REDUX_LIBM_LANES && __builtin_expect(F(is_positive_normal)(ABS(result)), 1))
        return result;
    kind = F(error)(x, y, result, traits);
    if (error[1] >= REDUX_LIBM_LANES)
        *error = kind | (*error & -(unsigned)(kind == 0));
    else if (kind)
        redux_libm_fail(kind);
    return result;
}

#define CALL(name, count, traits)                                                                            \
    REDUX_INLINE real SUFFIXED(redux_call_##name)(unsigned *error, REDUX_PARAMETERS_##count(real))           \
    {                                                                                                        \
        const int is_usual = F(name##_is_usual)(REDUX_ARGUMENTS_##count);                                    \
        if (error[1] == REDUX_LIBM_LANES && !((traits)&REDUX_BRANCHES))                                      \
            return F(noted)(error, BOTH_##count, F(name)(REDUX_ARGUMENTS_##count, 1), traits);               \
        if (error[1] >= REDUX_LIBM_SPECULATIVE)                                                              \
            F(report_unless)(error, is_usual);                                                               \
        else if (error[1] == REDUX_LIBM_SCALAR || __builtin_expect(!is_usual, 0))                            \
            return F(noted)(error, BOTH_##count, SUFFIXED(redux_libm_##name)(REDUX_ARGUMENTS_##count),       \
                            traits);                                                                         \
        return F(name)(REDUX_ARGUMENTS_##count, 0);                                                          \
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
