/* What the library keeps for each communicator, and its failures. */
#ifndef RDX_MPI_TEAM_H
#define RDX_MPI_TEAM_H

#include "redux-mpi.h"

enum { RDX_MPI_CAUSE_SIZE = 240 };

struct rdx_team {
    MPI_Comm comm; /* a duplicate, so that the library's messages never meet the program's */
    int rank, size;
    unsigned threads; /* this rank's share of its machine's CPUs; 0 for no limit */
};

/* Collective the first time for each communicator. */
redux_status rdx_team_get(MPI_Comm comm, struct rdx_team *team);

/* Records the cause for redux_mpi_last_error(), and returns the status. */
redux_status rdx_mpi_fail(redux_status status, const char *cause);
/* Turns the result of an MPI call into a status. */
redux_status rdx_mpi_check(int result);

#endif
