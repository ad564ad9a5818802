/* The functions that redux/libm/list.h declares. */
#include "config.h"

#include "libm.h"

#include <errno.h>
#include <float.h>

#define ENTRY(type, name, count)                                                                             \
    type redux_libm_##name(REDUX_PARAMETERS_##count(type))                                                   \
    {                                                                                                        \
        return (RDX_ISA_PICK(rdx_libm_kernels)->name)(REDUX_ARGUMENTS_##count);                              \
    }
#define ENTRIES(name, count, traits) ENTRY(double, name, count) ENTRY(float, name##f, count)
REDUX_LIBM_FUNCTIONS(ENTRIES)

/* A division is much quicker than feraiseexcept, and on x86 sets the flag where vectors do. */
void rdx_raise(unsigned error)
{
    volatile double above = error == REDUX_HAS_DOMAIN ? 0 : error == REDUX_UNDERFLOWS ? DBL_MIN : DBL_MAX;
    volatile double below = error == REDUX_OVERFLOWS ? DBL_MIN : error == REDUX_UNDERFLOWS ? DBL_MAX : 0;
    above = above / below;
}

void redux_libm_fail(unsigned error)
{
    rdx_raise(error);
    errno = error == REDUX_HAS_DOMAIN ? EDOM : ERANGE;
}
