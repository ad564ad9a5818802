#include "config.h"

#include "tables.h"

const struct rdx_type_info rdx_types[] = {
#define REDUX_TYPE(id, name, size, kind, work, part, ptx)                                                    \
    [REDUX_##id] = {name, size, RDX_##kind, REDUX_##work, REDUX_##part, ptx},
#include "types.def"
};

const struct rdx_op_info rdx_ops[] = {
#define REDUX_OP(id, name, fold, values, identity, ...)                                                      \
    [REDUX_##id] = {name, RDX_FOLD_##fold, values, identity},
#include "ops.def"
};

const struct rdx_map_info rdx_maps[] = {
#define REDUX_MAP(id, name, arrays, magnitude) [REDUX_MAP_##id] = {name, arrays, magnitude},
#include "maps.def"
};

const struct rdx_flag_info rdx_flags[] = {{"wide", REDUX_WIDE},     {"skip-nan", REDUX_SKIP_NAN},
                                          {"exact", REDUX_EXACT},   {"mean", REDUX_MEAN},
                                          {"sample", REDUX_SAMPLE}, {"sqrt", REDUX_SQRT}};

/* A public enumerator without its row would leave a hole in a table. */
enum {
#define REDUX_TYPE(id, ...) TYPE_ROW_##id,
#include "types.def"
    TYPE_ROWS
};
enum {
#define REDUX_OP(id, ...) OP_ROW_##id,
#include "ops.def"
    OP_ROWS
};
enum {
#define REDUX_MAP(id, ...) MAP_ROW_##id,
#include "maps.def"
    MAP_ROWS
};
_Static_assert((int)TYPE_ROWS == RDX_TYPES && (int)OP_ROWS == RDX_OPS && (int)MAP_ROWS == RDX_MAPS,
               "the .def lists and redux.h disagree");

size_t redux_type_size(redux_type type)
{
    return (unsigned)type < RDX_TYPES ? rdx_types[type].size : 0;
}

const char *redux_version(void)
{
    return PACKAGE_VERSION;
}
