/* Results must not depend on the caller's rounding mode, flush-to-zero setting or unmasked exceptions, so
 * floating-point work sits between rdx_fpmode_enter and rdx_fpmode_leave. */
#ifndef RDX_BASE_FPMODE_H
#define RDX_BASE_FPMODE_H

#include <stdint.h>

#if defined __x86_64__ || defined __aarch64__

typedef uint64_t rdx_fpmode;

#ifdef __x86_64__
enum { RDX_FPMODE_DEFAULT = 0x1f80, RDX_FPMODE_STICKY_FLAGS = 0x3f };

static inline rdx_fpmode rdx_fpmode_get(void)
{
    uint32_t mxcsr;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr;
}

static inline void rdx_fpmode_set(rdx_fpmode mode)
{
    const uint32_t mxcsr = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}
#else
enum { RDX_FPMODE_DEFAULT = 0, RDX_FPMODE_STICKY_FLAGS = 0 };

static inline rdx_fpmode rdx_fpmode_get(void)
{
    rdx_fpmode fpcr;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
}

static inline void rdx_fpmode_set(rdx_fpmode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#endif

/* Writing the register is slow, so the usual mode is left alone. */
static inline rdx_fpmode rdx_fpmode_enter(void)
{
    const rdx_fpmode mode = rdx_fpmode_get();
    if ((mode | RDX_FPMODE_STICKY_FLAGS) != (RDX_FPMODE_DEFAULT | RDX_FPMODE_STICKY_FLAGS))
        rdx_fpmode_set(RDX_FPMODE_DEFAULT);
    return mode;
}

static inline void rdx_fpmode_leave(rdx_fpmode mode)
{
    if ((mode | RDX_FPMODE_STICKY_FLAGS) != (RDX_FPMODE_DEFAULT | RDX_FPMODE_STICKY_FLAGS))
        rdx_fpmode_set(mode);
}

#else
#include <fenv.h>

typedef fenv_t rdx_fpmode;

static inline rdx_fpmode rdx_fpmode_enter(void)
{
    fenv_t mode;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    return mode;
}

static inline void rdx_fpmode_leave(rdx_fpmode mode)
{
    fesetenv(&mode);
}
#endif

#endif
