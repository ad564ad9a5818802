/* redux over an MPI communicator. Link with `pkg-config --libs redux-mpi`.
 *
 * Each function is collective over an intracommunicator. Each rank reduces its own share where that data is,
 * and only host memory goes through MPI, in messages of one fixed size. If any rank fails before the shares
 * are merged, every rank returns the lowest such rank's status, and no output is written. */
#ifndef REDUX_MPI_H
#define REDUX_MPI_H

#include "redux.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As redux_reduce without REDUX_ASYNC, on the ranks' elements laid end to end in rank order: positions count
 * from rank 0's first element, and a share may be empty. All ranks give the same operator, type, map and
 * flags, and get the same bits. */
REDUX_API redux_status redux_mpi_allreduce(redux_op op, redux_type type, const void *x, size_t n,
                                           void *result, const redux_options *options, MPI_Comm comm);

/* The same, but only `root` uses `result` and gets it, or else REDUX_ERROR_EMPTY. */
REDUX_API redux_status redux_mpi_reduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                                        const redux_options *options, int root, MPI_Comm comm);

/* Replaces each rank's accumulator with the merger of all of them. */
REDUX_API redux_status redux_mpi_exact_allreduce(redux_exact *sum, MPI_Comm comm);

/* The cause of this thread's most recent failure in these functions, with the rank that it came from. */
REDUX_API const char *redux_mpi_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
