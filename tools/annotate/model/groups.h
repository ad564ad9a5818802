/* On a GPU, a group of lanes may take one row of a heavy loop, and share out the trips of its inner loops.
 * What a trip passes on to the next is carried. The statements that use it are replayed by one lane after
 * another, each for its own trips. */
#ifndef ANNOTATE_GROUPS_H
#define ANNOTATE_GROUPS_H

#include "memory.h"

/* An inner `for` whose trips can be counted when it starts. */
struct counted {
    const struct header *header;
    const struct atom *counter; /* may be null */
    int first_access, end_access;
};

/* A part of a replayed statement that depends on nothing carried. */
struct operand_of_trip {
    const struct node *node;
    int number; /* equal ones share it */
    bool is_first;
};

struct replay {
    const struct node *statement;
    bool is_always_reached;
    LIST(struct operand_of_trip *) operands;
};

struct shared_loop {
    const struct header *header;
    LIST(struct replay *) replays;
    LIST(node_list *) cells;               /* elements in memory that it carries, each as its references */
    LIST(const struct symbol *) variables; /* that it carries */
    bool carries_state;                    /* it changes accumulators of the annotated loop */
    bool indexes_carried; /* by a subscript that may be out of range, but for a lane whose turn it is */
    bool goes_across;     /* neighbouring rows load neighbouring elements, and neighbouring trips do not */
    bool stores;          /* apart from the cells */
    int batch;            /* trips that a lane takes between replays */
};

#endif
