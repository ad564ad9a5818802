/* `redux run --replace` needs no compiler: it copies a blank shim (replace.c), gives one of its entry points
 * the routine's name, and fills in this description of the routine. */
#ifndef RDX_PRELOAD_REPLACEMENT_H
#define RDX_PRELOAD_REPLACEMENT_H

#include "redux.h"
#include "report.h"

/* Marks the description in the file. */
#define RDX_REPLACEMENT_MARK "redux replacement 1"
/* The blank shim's exported names: an entry for each way of returning, and one that makes room for a name. */
#define RDX_ENTRY_PREFIX "redux_entry_"
#define RDX_ROOM_PREFIX "redux_room_"

enum { RDX_MAX_PARAMETERS = 6 };

enum rdx_role {
    RDX_ROLE_X,
    RDX_ROLE_Y,
    RDX_ROLE_COUNT,
    RDX_ROLE_STRIDE,
    RDX_ROLE_Y_STRIDE,
    RDX_ROLE_RESULT,
    RDX_ROLES
};

struct rdx_parameter {
    int index; /* in the prototype; -1 if no parameter has the role */
    redux_type type;
    bool by_reference;
};

struct rdx_replacement {
    char mark[sizeof RDX_REPLACEMENT_MARK];
    char name[RDX_SYMBOL_SIZE];
    redux_op op;
    redux_map map;
    unsigned flags;
    redux_type reduced; /* the type that the library gives */
    int index_base;
    struct rdx_parameter roles[RDX_ROLES];
};

#endif
