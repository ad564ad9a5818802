/* A thread's whole floating-point environment, for code that must run in its caller's: fegetenv and fesetenv
 * take as long as a short loop. */
#ifndef RDX_BASE_FPENV_H
#define RDX_BASE_FPENV_H

#include "fpmode.h"

#include <fenv.h>
#include <stdbool.h>

struct rdx_fpenv {
    uint32_t control; /* rounding, flushing and traps, in the processor's own bits */
    uint32_t flags;   /* the exceptions that have been raised, as in <fenv.h> */
};

/* The exceptions whose traps are the RDX_FPENV_TRAPS bits of `control`. */
enum { RDX_FP_FAULTS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW };

#if defined __x86_64__

/* The low half of `control` is MXCSR, and the high half is the x87's control word. */
enum {
    RDX_FPENV_USUAL = RDX_FPMODE_DEFAULT | 0x37f << 16,
    RDX_FPENV_TRAPS = 0xe80 | 0x1d << 16,
    RDX_FPENV_FLUSHING = 0x8040
};

static inline uint32_t rdx_x87_flags(void)
{
    uint16_t status;
    __asm__ volatile("fnstsw %0" : "=a"(status));
    return status & FE_ALL_EXCEPT;
}

static inline struct rdx_fpenv rdx_fpenv_get(void)
{
    const uint32_t mxcsr = (uint32_t)rdx_fpmode_get();
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (struct rdx_fpenv){(mxcsr & ~(uint32_t)RDX_FPMODE_STICKY_FLAGS) | (uint32_t)x87 << 16,
                              (mxcsr & FE_ALL_EXCEPT) | rdx_x87_flags()};
}

/* A flag that is set in the x87 would trap, so all are kept in MXCSR. */
static inline void rdx_fpenv_write(struct rdx_fpenv env)
{
    const uint16_t x87 = (uint16_t)(env.control >> 16);
    if (rdx_x87_flags())
        __asm__ volatile("fnclex");
    __asm__ volatile("fldcw %0" : : "m"(x87) : "memory");
    rdx_fpmode_set((env.control & 0xffff) | env.flags);
}

#elif defined __aarch64__

enum { RDX_FPENV_USUAL = 0, RDX_FPENV_TRAPS = 0xf00, RDX_FPENV_FLUSHING = 0x1080001 };

static inline struct rdx_fpenv rdx_fpenv_get(void)
{
    uint64_t status;
    __asm__ volatile("mrs %0, fpsr" : "=r"(status));
    return (struct rdx_fpenv){(uint32_t)rdx_fpmode_get(), (uint32_t)status & FE_ALL_EXCEPT};
}

static inline void rdx_fpenv_write(struct rdx_fpenv env)
{
    rdx_fpmode_set(env.control);
    __asm__ volatile("msr fpsr, %0" : : "r"((uint64_t)env.flags) : "memory");
}

#else

/* Traps are seen, but cannot be turned off. */
enum { RDX_FPENV_USUAL = FE_TONEAREST, RDX_FPENV_TRAPS = 1 << 30, RDX_FPENV_FLUSHING = 0 };

static inline struct rdx_fpenv rdx_fpenv_get(void)
{
    return (struct rdx_fpenv){(uint32_t)fegetround() | (fegetexcept() > 0 ? RDX_FPENV_TRAPS : 0),
                              (uint32_t)fetestexcept(FE_ALL_EXCEPT)};
}

static inline void rdx_fpenv_write(struct rdx_fpenv env)
{
    fesetround((int)(env.control & ~(uint32_t)RDX_FPENV_TRAPS));
    feclearexcept(FE_ALL_EXCEPT & ~(int)env.flags);
    feraiseexcept((int)env.flags & ~fetestexcept(FE_ALL_EXCEPT));
}

#endif

/* Writing is slow, so this does it only for a change. Returns the environment that it found. */
static inline struct rdx_fpenv rdx_fpenv_set(struct rdx_fpenv env)
{
    const struct rdx_fpenv before = rdx_fpenv_get();
    if (before.control != env.control || before.flags != env.flags)
        rdx_fpenv_write(env);
    return before;
}

/* Whether any of these parts of the control differ from those that a program starts with. */
static inline bool rdx_fpenv_differs(struct rdx_fpenv env, uint32_t parts)
{
    return ((env.control ^ RDX_FPENV_USUAL) & parts) != 0;
}

#endif
