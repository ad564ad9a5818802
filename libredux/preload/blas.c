/* The exported BLAS names: each routine of blas.def, by its Fortran and its C name, in every spelling. */
#include "config.h"

#include "blas.h"

#include <string.h>

BLAS_INLINE int64_t by_value(rdx_word word, unsigned abi)
{
    return abi & RDX_ABI_ILP64 ? (int64_t)word : (int32_t)word;
}

BLAS_INLINE int64_t by_reference(rdx_word word, unsigned abi)
{
    const void *at = rdx_word_pointer(word);
    return abi & RDX_ABI_ILP64 ? *(const int64_t *)at : *(const int32_t *)at;
}

/* Decodes (n, x, incx[, y, incy]) and reduces. */
BLAS_INLINE union blas_result answer(struct blas_site *site, unsigned abi, bool fortran, enum blas_kind kind,
                                     redux_type type, rdx_word n, rdx_word x, rdx_word incx, rdx_word y,
                                     rdx_word incy)
{
    struct blas_arguments a = {.n = fortran ? by_reference(n, abi) : by_value(n, abi),
                               .incx = fortran ? by_reference(incx, abi) : by_value(incx, abi),
                               .x = rdx_word_pointer(x),
                               .y = rdx_word_pointer(y)};
    if (kind >= BLAS_DOT)
        a.incy = fortran ? by_reference(incy, abi) : by_value(incy, abi);
    return blas_reduce(site, kind, type, a);
}

/* A float comes back in the low half of the register that a double would fill, so one function that returns a
 * double can serve both conventions. */
BLAS_INLINE double real_result(float value, unsigned abi)
{
    double in_register = 0;
    memcpy(&in_register, &value, sizeof value);
    return abi & RDX_ABI_DOUBLE_RESULT ? value : in_register;
}

BLAS_INLINE float plus_offset(union blas_result dot, float offset)
{
    return (float)(dot.f64[0] + offset);
}

/* Adds the +0 that the reference starts from, and stores the number at `to` unless that is 0. */
#define COMPLEX_RESULT(part, member)                                                                         \
    BLAS_INLINE part _Complex complex_##part(union blas_result result, rdx_word to)                          \
    {                                                                                                        \
        const part _Complex value = __builtin_complex(result.member[0] + 0, result.member[1] + 0);           \
        if (to)                                                                                              \
            memcpy(rdx_word_pointer(to), &value, sizeof value);                                              \
        return value;                                                                                        \
    }
COMPLEX_RESULT(float, f32)
COMPLEX_RESULT(double, f64)

/* Defines a function that returns `value`, which may use `site` and `abi`. `fixed` is the ABI that the name
 * implies, or 0. */
#define EXPORT_WITH(type, name, fixed, value, parameters, arguments)                                         \
    REDUX_API type name parameters;                                                                          \
    type name parameters                                                                                     \
    {                                                                                                        \
        static struct rdx_blas_symbol symbol = {.routine = {#name, NULL, NULL}};                             \
        struct blas_site site = {&symbol, __builtin_return_address(0), NULL};                                \
        const unsigned abi = (fixed) ? (fixed) : rdx_abi(&symbol, site.caller);                              \
        if (abi & RDX_ABI_FOREIGN)                                                                           \
            return ((type(*) parameters)rdx_abi_original(&symbol, site.caller))arguments;                    \
        const type result = value;                                                                           \
        return site.original ? ((type(*) parameters)site.original)arguments : result;                        \
    }
#define EXPORT(type, name, fixed, value) EXPORT_WITH(type, name, fixed, value, (RDX_WORDS), (RDX_PASS_WORDS))

#define FORTRAN(kind, element) answer(&site, abi, true, BLAS_##kind, REDUX_##element, a0, a1, a2, a3, a4)
#define CBLAS(kind, element) answer(&site, abi, false, BLAS_##kind, REDUX_##element, a0, a1, a2, a3, a4)

/* NumPy's and SciPy's wheels rename their OpenBLAS with a prefix, a suffix or both. */
#define SPELLINGS(define, fortran, c, ...)                                                                   \
    define(fortran##_, cblas_##c, 0U, __VA_ARGS__) define(fortran##_64_, cblas_##c##64_,                     \
                                                          RDX_ABI_KNOWN | RDX_ABI_ILP64, __VA_ARGS__)        \
        define(scipy_##fortran##_, scipy_cblas_##c, RDX_ABI_KNOWN, __VA_ARGS__)                              \
            define(scipy_##fortran##_64_, scipy_cblas_##c##64_, RDX_ABI_KNOWN | RDX_ABI_ILP64, __VA_ARGS__)

#define DEFINE_SINGLE(fortran, c, fixed, kind, element)                                                      \
    EXPORT(double, fortran, fixed, real_result(blas_single(FORTRAN(kind, element)), abi))                    \
    EXPORT(float, c, fixed, blas_single(CBLAS(kind, element)))

#define DEFINE_DOUBLE(fortran, c, fixed, kind, element)                                                      \
    EXPORT(double, fortran, fixed, blas_double(FORTRAN(kind, element)))                                      \
    EXPORT(double, c, fixed, blas_double(CBLAS(kind, element)))

#define DEFINE_INDEX(fortran, c, fixed, kind, element)                                                       \
    EXPORT(int64_t, fortran, fixed, FORTRAN(kind, element).position + 1)                                     \
    EXPORT(size_t, c, fixed, index_from_0(CBLAS(kind, element)))

/* The number to add comes second. In C it is a float, which leaves the other arguments' registers alone. */
#define DEFINE_OFFSET(fortran, c, fixed, kind, element)                                                      \
    EXPORT(                                                                                                  \
        double, fortran, fixed,                                                                              \
        real_result(plus_offset(answer(&site, abi, true, BLAS_##kind, REDUX_##element, a0, a2, a3, a4, a5),  \
                                *(const float *)rdx_word_pointer(a1)),                                       \
                    abi))                                                                                    \
    EXPORT_WITH(float, c, fixed, plus_offset(CBLAS(kind, element), offset), (RDX_WORDS, float offset),       \
                (RDX_PASS_WORDS, offset))

/* The C form stores through its last argument, and its caller ignores the value. */
#define DEFINE_COMPLEX(fortran, c, fixed, kind, element, part)                                               \
    EXPORT(                                                                                                  \
        part _Complex, fortran, fixed,                                                                       \
        abi &RDX_ABI_RESULT_POINTER                                                                          \
            ? complex_##part(answer(&site, abi, true, BLAS_##kind, REDUX_##element, a1, a2, a3, a4, a5), a0) \
            : complex_##part(FORTRAN(kind, element), 0))                                                     \
    EXPORT(part _Complex, c, fixed, complex_##part(CBLAS(kind, element), a5))

BLAS_INLINE size_t index_from_0(union blas_result result)
{
    return result.position < 0 ? 0 : (size_t)result.position;
}

#define SINGLE(name, ...) SPELLINGS(DEFINE_SINGLE, name, name, __VA_ARGS__)
#define DOUBLE(name, ...) SPELLINGS(DEFINE_DOUBLE, name, name, __VA_ARGS__)
#define INDEX(name, ...) SPELLINGS(DEFINE_INDEX, name, name, __VA_ARGS__)
#define OFFSET(name, ...) SPELLINGS(DEFINE_OFFSET, name, name, __VA_ARGS__)
#define COMPLEX(name, ...) SPELLINGS(DEFINE_COMPLEX, name, name##_sub, __VA_ARGS__)
#include "blas.def"
