/* What a reduction does with its terms. */
#ifndef ANNOTATE_OPERATORS_H
#define ANNOTATE_OPERATORS_H

#include <stdbool.h>

enum operation {
#define REDUX_OP(id, ...) OP_##id,
#include "libredux/model/ops.def"
    OP_LAST, /* no clause: a temporary's value after the loop */
    OP_MERGE /* by the program's own function */
};

/* ops.def explains these. */
struct operator_info {
    const char *name, *fold, *symbols;
    enum { FAMILY_ARITHMETIC, FAMILY_EXTREME, FAMILY_LOGICAL, FAMILY_BITWISE, FAMILY_OTHER } family;
    bool is_ranked;
};

extern const struct operator_info operators[OP_MERGE + 1];

#endif
