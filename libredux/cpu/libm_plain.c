/* What a program's plain code gets for exp and its kin, once one of its loops calls them: see
 * redux/libm/plain.h. */
#include "config.h"

#include "base/fpmode.h"

#define REDUX_WRITTEN_FOR REDUX_LOOP_VERSION
#include "redux/libm.h"

#include <fenv.h>
#include <stdbool.h>

/* In a static link the usual names would lead back here. glibc has a second name for each function. */
#ifdef __GLIBC__
#define LIBRARY_NAME(name, bits, suffix) __asm__(#name "f" #bits)
#else
#define LIBRARY_NAME(name, bits, suffix) __asm__(#name #suffix)
#endif

static inline bool rounds_to_nearest(void)
{
#ifdef __x86_64__
    return !(rdx_fpmode_get() & 0x6000); /* fegetround would ask the x87 */
#else
    return fegetround() == FE_TONEAREST;
#endif
}

#define ARGUMENTS(...) __VA_ARGS__
#define PLAIN(name, suffix, bits, type, returns, parameters, arguments)                                      \
    extern type library_##name##suffix parameters LIBRARY_NAME(name, bits, suffix);                          \
    REDUX_LIBM_API type redux_libm_plain_##name##suffix parameters;                                          \
    type redux_libm_plain_##name##suffix parameters                                                          \
    {                                                                                                        \
        unsigned error[4] = {0, REDUX_LIBM_SCALAR};                                                          \
        returns rounds_to_nearest() ? redux_call_##name##suffix(error, ARGUMENTS arguments)                  \
                                    : library_##name##suffix arguments;                                      \
    }

#define BOTH(name, signature)                                                                                \
    WITH(PLAIN, name, , 64, REDUX_SIGNATURE_##signature(double))                                             \
    WITH(PLAIN, name, f, 32, REDUX_SIGNATURE_##signature(float))
#define WITH(macro, ...) macro(__VA_ARGS__)
#define LISTED(name, count, traits) BOTH(name, count)
REDUX_LIBM_FUNCTIONS(LISTED)
REDUX_LIBM_DERIVED(BOTH)
