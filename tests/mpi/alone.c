/* Each rank sums a long array by itself: on MPI_COMM_SELF, and without a communicator. */
#include "redux-mpi.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    enum { N = 1 << 21 };
    static double x[N];
    double sum;
    MPI_Init(&argc, &argv);
    if (redux_mpi_allreduce(REDUX_SUM, REDUX_F64, x, N, &sum, NULL, MPI_COMM_SELF) != REDUX_OK) {
        fprintf(stderr, "%s\n", redux_mpi_last_error());
        return 3;
    }
    sum += redux_sum(x, N);
    MPI_Finalize();
    return sum != 0;
}
