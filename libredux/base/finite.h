/* Whether a number in memory is finite, by its bits. A comparison would hold up the next reading of the
 * floating-point mode, which waits for all arithmetic before it; a short call would notice. */
#ifndef RDX_FINITE_H
#define RDX_FINITE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool rdx_is_finite(const void *number, bool single)
{
    uint32_t narrow;
    uint64_t wide;
    if (single)
        return memcpy(&narrow, number, sizeof narrow), (~narrow & UINT32_C(0x7f800000)) != 0;
    return memcpy(&wide, number, sizeof wide), (~wide & UINT64_C(0x7ff0000000000000)) != 0;
}

#endif
