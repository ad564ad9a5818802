/* Within a data region, MPI reaches beyond a call's own buffers: a broadcast that has not ended fills the
 * elements that a loop leaves alone; and, with OWN_OPERATOR, the program's operator reads an array. */
#include <mpi.h>
#include <stdlib.h>

enum { N = 200000 };
static double x[N];

#ifdef OWN_OPERATOR
static void add_last(void *in, void *out, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    *(double *)out += *(double *)in + x[N - 2];
}
#endif

int main(int argc, char **argv)
{
    int rank;
    double total = 1, want = 2;
    MPI_Datatype odd;
    MPI_Request request;
    MPI_Op sum = MPI_SUM;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(N / 2, 1, 2, MPI_DOUBLE, &odd);
    MPI_Type_commit(&odd);
#ifdef OWN_OPERATOR
    MPI_Op_create(add_last, 1, &sum);
    want += 5;
#endif
    for (int i = 1; i < N; i += 2)
        x[i] = rank == 0 ? 7 : 0;
#pragma redux data inout(x)
    {
        MPI_Ibcast(x + 1, 1, odd, 0, MPI_COMM_WORLD, &request);
#pragma redux
        for (int i = 0; i < N; i += 2)
            x[i] += 5;
        MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, sum, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
    return total == want && x[N - 3] == 7 && x[N - 2] == 5 && x[1] == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
