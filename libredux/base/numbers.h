/* Small arithmetic. */
#ifndef RDX_NUMBERS_H
#define RDX_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#define RDX_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define RDX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RDX_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t rdx_divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

static inline uint64_t rdx_round_up(uint64_t n, uint64_t multiple)
{
    return rdx_divide_up(n, multiple) * multiple;
}

/* The least k with 2^k >= n. */
static inline unsigned rdx_log2_up(uint64_t n)
{
    return n <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(n - 1);
}

/* Addresses are kept as integers, since many are not the host's. */
static inline void *rdx_pointer(uintptr_t address)
{
    return (void *)address;
}

#endif
