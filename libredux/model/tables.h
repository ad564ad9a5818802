/* The lists of types, operators and maps, as arrays that the library, the tools and the tests walk. */
#ifndef RDX_TABLES_H
#define RDX_TABLES_H

#include "base/numbers.h"
#include "fold.h"
#include "redux.h"

#include <stdbool.h>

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

#endif
