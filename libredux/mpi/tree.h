/* The one exchange behind every collective: the ranks' values are merged as a tree of adjacent pairs,
 * whatever algorithms MPI prefers, and the total goes to all of them. A failure travels in place of a value,
 * so a rank that fails still takes part and nobody waits for it. */
#ifndef RDX_MPI_TREE_H
#define RDX_MPI_TREE_H

#include "team.h"

enum { RDX_MPI_MAX_VALUE = sizeof(redux_partial) };

struct rdx_exchange {
    void *value; /* this rank's, and on success the total */
    size_t size; /* at most RDX_MPI_MAX_VALUE */
    /* first = first op second, where the first comes from the lower ranks; both are aligned to 8. A failure
     * leaves its cause in redux_last_error(). */
    redux_status (*merge)(void *first, const void *second, void *context);
    void *context;
    int64_t purpose;     /* any number that all ranks must agree on */
    const char *discord; /* the cause if they do not; NULL for one that suits the collectives */
    /* How this rank's own work went; the cause is NULL if redux_last_error() has it. */
    redux_status status;
    const char *cause;
};

/* Returns the same status on every rank, unless MPI itself fails. */
redux_status rdx_exchange(const struct rdx_team *team, const struct rdx_exchange *exchange);

#endif
