/* What a program's plain code gets for exp and its kin, once one of its loops calls them: see
 * redux/libm/plain.h. */
#include "config.h"

#include "base/dynamic.h"
#include "base/fpmode.h"
#include "base/keep_errno.h"

#define REDUX_WRITTEN_FOR REDUX_LOOP_VERSION
#include "redux/libm.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdbool.h>
#include <stdio.h>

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

#define HEAD(name, suffix, bits, result, parameters)                                                         \
    extern result library_##name##suffix parameters LIBRARY_NAME(name, bits, suffix);                        \
    REDUX_LIBM_API result redux_libm_plain_##name##suffix parameters;                                        \
    result redux_libm_plain_##name##suffix parameters

#define CALL(name, ...)                                                                                      \
    (rounds_to_nearest() ? redux_call_##name((unsigned[4]){0, REDUX_LIBM_SCALAR}, __VA_ARGS__)               \
                         : library_##name(__VA_ARGS__))

#define WITH_RESULT(name, suffix, bits, type, signature)                                                     \
    HEAD(name, suffix, bits, type, (REDUX_PARAMETERS_##signature(type)))                                     \
    {                                                                                                        \
        return CALL(name##suffix, REDUX_ARGUMENTS_##signature);                                              \
    }
#define PLAIN_1 WITH_RESULT
#define PLAIN_2 WITH_RESULT
#define PLAIN_COMPLEX WITH_RESULT
#define PLAIN_PAIR(name, suffix, bits, type, signature)                                                      \
    HEAD(name, suffix, bits, void, (REDUX_PARAMETERS_##signature(type)))                                     \
    {                                                                                                        \
        CALL(name##suffix, REDUX_ARGUMENTS_##signature);                                                     \
    }

#define BOTH(name, signature)                                                                                \
    PLAIN_##signature(name, , 64, double, signature) PLAIN_##signature(name, f, 32, float, signature)
#define LISTED(name, count, traits) BOTH(name, count)
REDUX_LIBM_FUNCTIONS(LISTED)
REDUX_LIBM_DERIVED(BOTH)

/* A function of that name is the C library's if it is in the same file as one that only that has, or is a
 * sanitizer's wrapper for it. */
void redux_libm_redirect(const char *name, void (*stand_in)(void))
{
    RDX_KEEP_ERRNO;
    Dl_info found, library;
    char wrapper[64];
    const void *const function = dlsym(RTLD_DEFAULT, name);
    snprintf(wrapper, sizeof wrapper, "__interceptor_%s", name);
    if (dladdr(function, &found) && dladdr(dlsym(RTLD_DEFAULT, "fesetenv"), &library) &&
        (found.dli_fbase == library.dli_fbase || function == dlsym(RTLD_DEFAULT, wrapper)))
        rdx_redirect_import(name, stand_in);
    (void)dlerror();
}
