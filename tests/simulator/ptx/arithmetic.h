/* PTX's types, and the operations that take and give only registers. */
#ifndef SIMULATOR_ARITHMETIC_H
#define SIMULATOR_ARITHMETIC_H

#include "program.h"

enum type { NO_TYPE, PRED, U8, U16, U32, U64, S8, S16, S32, S64, F16, BF16, F32, F64 };

static inline unsigned type_size(enum type type)
{
    return type >= F32 ? 4U << (type - F32) : type >= F16 ? 2 : type >= U8 ? 1U << (type - U8) % 4 : 1;
}

static inline bool is_signed(enum type type)
{
    return type >= S8 && type <= S64;
}

static inline bool is_real(enum type type)
{
    return type >= F16;
}

/* Works on all 32 lanes, whether or not they are active, so it is defined for every input. The result may
 * be one of the sources. */
typedef void lanes_function(uint64_t *result, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                            const uint64_t *d);

struct operation {
    const char *name;
    enum type type;
    unsigned sources;
    lanes_function *compute;
};

/* The rows of arithmetic.def, with those of one name together. A null name ends them. */
extern const struct operation operations[];

#endif
