/* The clock, and short busy waits. */
#ifndef RDX_CLOCK_H
#define RDX_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

static inline uint64_t rdx_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Starts as zero. */
struct rdx_spin {
    unsigned turns;
    uint64_t began;
};

/* Takes one turn of a busy wait. Returns false once the wait has lasted about patience_ns. */
static inline bool rdx_spin(struct rdx_spin *spin, uint64_t patience_ns)
{
#if defined __x86_64__ || defined __i386__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
    if (++spin->turns % 64 != 0)
        return true;
    const uint64_t now = rdx_now_ns();
    if (spin->began == 0)
        spin->began = now;
    return now - spin->began < patience_ns;
}

#endif
