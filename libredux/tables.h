/* The lists of types, operators and maps, as arrays that the library, the tools and the tests walk. */
#ifndef RDX_TABLES_H
#define RDX_TABLES_H

#include "fold.h"
#include "redux.h"

#include <stdbool.h>

#define RDX_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define RDX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RDX_MAX(a, b) ((a) > (b) ? (a) : (b))

enum { RDX_TYPES = REDUX_C64 + 1, RDX_OPS = REDUX_MEANVAR + 1, RDX_MAPS = REDUX_MAP_ABS_PARTS + 1 };

enum rdx_kind { RDX_SIGNED, RDX_UNSIGNED, RDX_REAL, RDX_COMPLEX };

struct rdx_type_info {
    const char *name;
    unsigned size;
    enum rdx_kind kind;
    redux_type work, part;
    const char *ptx;
};

struct rdx_op_info {
    const char *name;
    enum rdx_fold_kind fold;
    unsigned values;
    bool has_identity;
};

struct rdx_map_info {
    const char *name;
    unsigned arrays;
    bool magnitude;
};

/* The flags that bear on a result, in the order that names have them. */
struct rdx_flag_info {
    const char *name;
    unsigned bit;
};
enum { RDX_FLAGS = 6 };

extern const struct rdx_flag_info rdx_flags[RDX_FLAGS];
extern const struct rdx_type_info rdx_types[RDX_TYPES];
extern const struct rdx_op_info rdx_ops[RDX_OPS];
extern const struct rdx_map_info rdx_maps[RDX_MAPS];

static inline bool rdx_is_integer(redux_type type)
{
    return rdx_types[type].kind <= RDX_UNSIGNED;
}

static inline unsigned rdx_parts(redux_type type)
{
    return rdx_types[type].kind == RDX_COMPLEX ? 2 : 1;
}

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

#endif
