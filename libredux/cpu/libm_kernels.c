/* Each function of redux/libm.h, with a branch to its rare cases. */
#include "config.h"

#include "libm.h"

/* Where the build has other sets, this one is for a processor that has no fma. */
#if defined HAVE_X86_SIMD && !defined __FMA__
#include "soft_fma.h"
#define redux_fma rdx_soft_fma
#define redux_fmaf rdx_soft_fmaf
#endif

#define REDUX_WRITTEN_FOR REDUX_LOOP_VERSION
#include "redux/libm.h"

#include <math.h>

/* Scaling a result below the normal range may happen to lose no more bits, and so raise nothing. */
#define KERNEL(type, name, suffix, count)                                                                    \
    static __attribute__((noinline)) type rare_##name##suffix(REDUX_PARAMETERS_##count(type))                \
    {                                                                                                        \
        const type result = redux_m_##name##suffix(REDUX_ARGUMENTS_##count, 1);                              \
        if (fpclassify(result) == FP_SUBNORMAL)                                                              \
            rdx_raise(REDUX_UNDERFLOWS);                                                                     \
        return result;                                                                                       \
    }                                                                                                        \
    static type own_##name##suffix(REDUX_PARAMETERS_##count(type))                                           \
    {                                                                                                        \
        return __builtin_expect(redux_m_##name##_is_usual##suffix(REDUX_ARGUMENTS_##count), 1)               \
                   ? redux_m_##name##suffix(REDUX_ARGUMENTS_##count, 0)                                      \
                   : rare_##name##suffix(REDUX_ARGUMENTS_##count);                                           \
    }
#define KERNELS(name, count, traits) KERNEL(double, name, , count) KERNEL(float, name, f, count)
REDUX_LIBM_FUNCTIONS(KERNELS)

#define MEMBERS(name, count, traits) own_##name, own_##name##f,
const struct rdx_libm_kernels RDX_ISA_NAME(rdx_libm_kernels) = {REDUX_LIBM_FUNCTIONS(MEMBERS)};
