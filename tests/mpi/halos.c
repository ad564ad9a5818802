/* Sweeps over a ring of ranks inside a data region, with the halos exchanged in the way that the argument
 * names. It prints what the plain build prints. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 100000, WIDTH = 4, STEPS = 6 };

static int below, above;

static void sweep(double *to, const double *from, int low, int high)
{
#pragma redux
    for (int i = low; i < high; i++)
        to[i] = (from[i - WIDTH] + from[i - 1] + from[i + 1] + from[i + WIDTH]) / 4;
}

static void begin(double *u, MPI_Request *requests)
{
    MPI_Irecv(u, WIDTH, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, requests);
    MPI_Irecv(u + CELLS + WIDTH, WIDTH, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, requests + 1);
    MPI_Isend(u + CELLS, WIDTH, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, requests + 2);
    MPI_Isend(u + WIDTH, WIDTH, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, requests + 3);
}

static void (*volatile begin_unseen)(double *, MPI_Request *) = begin;

/* The loop between the calls reads the halos, and its result is thrown away. */
static void exchange(const char *way, double *u, double *spare, MPI_Datatype strided)
{
    MPI_Request requests[4];
    if (strcmp(way, "strided") == 0) {
        MPI_Sendrecv(u + CELLS, 1, strided, above, 0, u, 1, strided, below, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        return;
    }
    if (strcmp(way, "unseen") == 0)
        begin_unseen(u, requests);
    else
        begin(u, requests);
    sweep(spare, u, WIDTH, CELLS + WIDTH);
    // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow the pointer
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Datatype strided;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Type_vector(2, 1, WIDTH - 1, MPI_DOUBLE, &strided);
    MPI_Type_commit(&strided);
    below = (rank + ranks - 1) % ranks, above = (rank + 1) % ranks;
    double *u = calloc(CELLS + 2 * WIDTH, sizeof *u), *v = calloc(CELLS + 2 * WIDTH, sizeof *v);
    for (int i = 0; i < CELLS; i++)
        u[WIDTH + i] = (i * 7 + rank * 100) % 1000;
// clang-format off
#pragma redux data inout(u[0:CELLS + 2 * WIDTH])
    // clang-format on
    for (int step = 0; step < STEPS; step++) {
        double *const old = u;
        exchange(argv[1], u, v, strided);
        sweep(v, u, WIDTH, CELLS + WIDTH);
        u = v, v = old;
        MPI_Allreduce(MPI_IN_PLACE, u + CELLS / 2, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%a %a %a\n", u[WIDTH], u[CELLS / 2 + 2], u[CELLS + WIDTH - 1]);
    }
    free(u), free(v);
    return MPI_Finalize();
}
