/* C prototypes whose parameters are numbers, or pointers to numbers. */
#ifndef REDUX_TOOL_RUN_PROTOTYPE_H
#define REDUX_TOOL_RUN_PROTOTYPE_H

#include "model/tables.h"
#include "preload/replacement.h"

/* Beyond the values of redux_type. */
enum { TYPE_VOID = RDX_TYPES, TYPE_LONG_DOUBLE };

struct declaration {
    char name[RDX_SYMBOL_SIZE]; /* may be empty */
    unsigned type;
    bool pointer, brackets, constant;
};

struct prototype {
    struct declaration function, parameters[RDX_MAX_PARAMETERS];
    unsigned count;
};

redux_status parse_prototype(const char *text, struct prototype *prototype);

/* Whether the first `length` characters of `word` are in the list, which has a space after each entry. */
bool is_one_of(const char *word, size_t length, const char *list);

#endif
