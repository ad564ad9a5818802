/* The part of the floating-point environment that the library's arithmetic uses. On x86 that leaves out the
 * x87, whose state would take a short call too long to read. */
#ifndef RDX_PRELOAD_FPSTATE_H
#define RDX_PRELOAD_FPSTATE_H

#include "base/fpenv.h"

#if defined __x86_64__

enum { RDX_FPSTATE_USUAL = RDX_FPMODE_DEFAULT, RDX_FPSTATE_DENORMAL = 2, RDX_FPSTATE_MASK_SHIFT = 7 };

static inline struct rdx_fpenv rdx_fpstate_get(void)
{
    const uint32_t mxcsr = (uint32_t)rdx_fpmode_get();
    return (struct rdx_fpenv){mxcsr & ~(uint32_t)RDX_FPMODE_STICKY_FLAGS, mxcsr & RDX_FPMODE_STICKY_FLAGS};
}

static inline void rdx_fpstate_write(struct rdx_fpenv state)
{
    rdx_fpmode_set(state.control | state.flags);
}

/* The flags whose exceptions trap. */
static inline uint32_t rdx_fpstate_trapped(uint32_t control)
{
    return ~control >> RDX_FPSTATE_MASK_SHIFT & RDX_FPMODE_STICKY_FLAGS;
}

static inline uint32_t rdx_fpstate_without_traps(uint32_t control)
{
    return control | RDX_FPMODE_STICKY_FLAGS << RDX_FPSTATE_MASK_SHIFT;
}

#else

enum { RDX_FPSTATE_USUAL = RDX_FPENV_USUAL, RDX_FPSTATE_DENORMAL = 0 };
#ifdef __aarch64__
enum { RDX_FPSTATE_ENABLE_SHIFT = 8, RDX_FPSTATE_TRAPPABLE = FE_ALL_EXCEPT };
#else
enum { RDX_FPSTATE_ENABLE_SHIFT = 0, RDX_FPSTATE_TRAPPABLE = 0 };
#endif

static inline struct rdx_fpenv rdx_fpstate_get(void)
{
    return rdx_fpenv_get();
}

static inline void rdx_fpstate_write(struct rdx_fpenv state)
{
    rdx_fpenv_write(state);
}

static inline uint32_t rdx_fpstate_trapped(uint32_t control)
{
    return control >> RDX_FPSTATE_ENABLE_SHIFT & RDX_FPSTATE_TRAPPABLE;
}

static inline uint32_t rdx_fpstate_without_traps(uint32_t control)
{
    return control & ~((uint32_t)RDX_FPSTATE_TRAPPABLE << RDX_FPSTATE_ENABLE_SHIFT);
}

#endif

/* Writing is slow, so this does it only for a change. */
static inline void rdx_fpstate_set(struct rdx_fpenv state)
{
    const struct rdx_fpenv now = rdx_fpstate_get();
    if (now.control != state.control || now.flags != state.flags)
        rdx_fpstate_write(state);
}

#endif
