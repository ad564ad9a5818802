/* The type-generic one-liners of redux.h, for C11 and C++: `double s = redux_sum(x, n);`.
 * Each evaluates its arguments once, and calls the error handler if redux_reduce fails. */
#ifndef REDUX_GENERIC_H
#define REDUX_GENERIC_H

#define REDUX_INTEGER_TYPE(T)                                                                                \
    ((redux_type)((sizeof(T) == 1   ? REDUX_I8                                                               \
                   : sizeof(T) == 2 ? REDUX_I16                                                              \
                   : sizeof(T) == 4 ? REDUX_I32                                                              \
                                    : REDUX_I64) +                                                           \
                  ((T)-1 > 0)))

/* Each row: a name, the element type, its code, and the type of its sum. */
#define REDUX_ARITHMETIC_TYPES(ROW)                                                                          \
    ROW(char, char, REDUX_INTEGER_TYPE(char), int64_t)                                                       \
    ROW(schar, signed char, REDUX_I8, int64_t)                                                               \
    ROW(uchar, unsigned char, REDUX_U8, uint64_t)                                                            \
    ROW(short, short, REDUX_I16, int64_t)                                                                    \
    ROW(ushort, unsigned short, REDUX_U16, uint64_t)                                                         \
    ROW(int, int, REDUX_I32, int64_t)                                                                        \
    ROW(uint, unsigned, REDUX_U32, uint64_t)                                                                 \
    ROW(long, long, REDUX_INTEGER_TYPE(long), int64_t)                                                       \
    ROW(ulong, unsigned long, REDUX_INTEGER_TYPE(unsigned long), uint64_t)                                   \
    ROW(llong, long long, REDUX_I64, int64_t)                                                                \
    ROW(ullong, unsigned long long, REDUX_U64, uint64_t)                                                     \
    ROW(float, float, REDUX_F32, float)                                                                      \
    ROW(double, double, REDUX_F64, double)

#define REDUX_RETURNING(function, result, element, code)                                                     \
    static inline result function(redux_op op, const element *x, size_t n, const char *where)                \
    {                                                                                                        \
        result value = 0;                                                                                    \
        redux_require(redux_reduce(op, code, x, n, &value, NULL), where);                                    \
        return value;                                                                                        \
    }

#define REDUX_STRING(text) #text
#define REDUX_LINE_STRING(line) REDUX_STRING(line)
#define REDUX_HERE __FILE__ ":" REDUX_LINE_STRING(__LINE__)

#if defined __cplusplus
extern "C++" {
#include <complex>
#define REDUX_COMPLEX_TYPES(ROW)                                                                             \
    ROW(cfloat, std::complex<float>, REDUX_C32, std::complex<float>)                                         \
    ROW(cdouble, std::complex<double>, REDUX_C64, std::complex<double>)
#define REDUX_OVERLOADS(name, element, code, total)                                                          \
    REDUX_RETURNING(redux_total, total, element, code)                                                       \
    REDUX_RETURNING(redux_element, element, element, code)                                                   \
    REDUX_RETURNING(redux_index, int64_t, element, code)                                                     \
    REDUX_RETURNING(redux_truth, int32_t, element, code)
REDUX_ARITHMETIC_TYPES(REDUX_OVERLOADS)
REDUX_COMPLEX_TYPES(REDUX_OVERLOADS)
}
#define REDUX_CALL(returning, op, x, n) redux_##returning(op, x, n, REDUX_HERE)

#elif defined __STDC_VERSION__ && __STDC_VERSION__ >= 201112L
#ifdef __STDC_NO_COMPLEX__
#define REDUX_COMPLEX_TYPES(ROW)
#else
#define REDUX_COMPLEX_TYPES(ROW)                                                                             \
    ROW(cfloat, float _Complex, REDUX_C32, float _Complex)                                                   \
    ROW(cdouble, double _Complex, REDUX_C64, double _Complex)
#endif
#define REDUX_OVERLOADS(name, element, code, total)                                                          \
    REDUX_RETURNING(redux_total_##name, total, element, code)                                                \
    REDUX_RETURNING(redux_element_##name, element, element, code)                                            \
    REDUX_RETURNING(redux_index_##name, int64_t, element, code)                                              \
    REDUX_RETURNING(redux_truth_##name, int32_t, element, code)
REDUX_ARITHMETIC_TYPES(REDUX_OVERLOADS)
REDUX_COMPLEX_TYPES(REDUX_OVERLOADS)
#define REDUX_CASE_total(name, element, code, total) , element : redux_total_##name
#define REDUX_CASE_element(name, element, code, total) , element : redux_element_##name
#define REDUX_CASE_index(name, element, code, total) , element : redux_index_##name
#define REDUX_CASE_truth(name, element, code, total) , element : redux_truth_##name
#define REDUX_CALL(returning, op, x, n)                                                                      \
    _Generic((x)[0] REDUX_ARITHMETIC_TYPES(REDUX_CASE_##returning)                                           \
                 REDUX_COMPLEX_TYPES(REDUX_CASE_##returning))(op, x, n, REDUX_HERE)
#endif

#ifdef REDUX_CALL
#define redux_sum(x, n) REDUX_CALL(total, REDUX_SUM, x, n)
#define redux_prod(x, n) REDUX_CALL(total, REDUX_PROD, x, n)
#define redux_min(x, n) REDUX_CALL(element, REDUX_MIN, x, n)
#define redux_max(x, n) REDUX_CALL(element, REDUX_MAX, x, n)
#define redux_argmin(x, n) REDUX_CALL(index, REDUX_ARGMIN, x, n)
#define redux_argmax(x, n) REDUX_CALL(index, REDUX_ARGMAX, x, n)
#define redux_and(x, n) REDUX_CALL(truth, REDUX_AND, x, n)
#define redux_or(x, n) REDUX_CALL(truth, REDUX_OR, x, n)
#define redux_bitand(x, n) REDUX_CALL(element, REDUX_BITAND, x, n)
#define redux_bitor(x, n) REDUX_CALL(element, REDUX_BITOR, x, n)
#define redux_bitxor(x, n) REDUX_CALL(element, REDUX_BITXOR, x, n)
#endif

#endif
