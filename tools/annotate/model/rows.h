/* On the CPU, several rows of a heavy loop may go side by side. An inner loop that is the same in all of them
 * then runs once, and each stretch of code in or between such loops runs for one row after another. So the
 * rows fill vectors and do not wait for each other's additions, while each keeps its order. */
#ifndef ANNOTATE_ROWS_H
#define ANNOTATE_ROWS_H

#include "memory.h"

typedef LIST(const struct symbol *) variable_list;

struct side_by_side {
    int rows;                           /* 0 if they do not */
    bool has_strides;                   /* some load is far from the next row's, so vectors would not pay */
    bool has_cells;                     /* an inner loop adds to an element in memory */
    LIST(const struct header *) common; /* the loops that run once for all of them */
    variable_list variables;            /* those that last from one stretch to another */
};

/* Those of a block, or the one statement that it is. */
static inline node_list statements_of(const struct node *body)
{
    node_list only = {0};
    PUSH(only, (struct node *)body);
    return body->kind == NODE_BLOCK ? body->children : only;
}

#endif
