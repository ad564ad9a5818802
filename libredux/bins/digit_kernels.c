/* The kernels of digits.h. Compiled for each instruction set. */
#include "config.h"

#include "digits.h"

#define SPLIT(name, type)                                                                                    \
    static uint64_t name(const void *terms, size_t count, struct rdx_splitter by,                            \
                         struct rdx_cell *restrict digits)                                                   \
    {                                                                                                        \
        uint64_t misfit = 0;                                                                                 \
        for (size_t i = 0; i < count; i++)                                                                   \
            misfit |= rdx_split_term(by, ((const type *)terms)[i], &digits[i].low, &digits[i].high);         \
        return misfit;                                                                                       \
    }
SPLIT(split_doubles, double)
SPLIT(split_singles, float)

typedef uint64_t pair __attribute__((vector_size(16), may_alias));

static bool add(struct rdx_cell *cells, const uint32_t *index, const struct rdx_cell *digits, size_t count)
{
    pair full = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        pair *cell = (pair *)&cells[index[i]];
        const pair sum = (*cell + *(const pair *)&digits[i]) | (pair){RDX_CELL_PLUS_ZERO};
        *cell = sum;
        full |= sum + (UINT64_C(1) << 62);
    }
    return (full[0] | full[1]) >> 63;
}

const struct rdx_digit_kernels RDX_ISA_NAME(rdx_digit_kernels) = {{split_doubles, split_singles}, add};
