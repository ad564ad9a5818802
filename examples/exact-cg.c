/* Conjugate gradients whose every iterate has the same bits on any number of ranks, on the CPU or the GPU.
 *
 * The matrix is tridiagonal, and each rank owns a run of its rows. Everything but the dot products is
 * computed row by row, so making those exact is all that it takes:
 *
 *   REDUX_CC=mpicc redux-cc -O2 exact-cg.c -o exact-cg -lm
 *   mpirun -np 1 exact-cg >one;  mpirun -np 4 exact-cg >four;  cmp one four
 *
 * With REDUX_DEVICE=gpu, the annotated loops run on the GPU. The vectors stay there, and only their ends
 * move. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 5000, MAX_ITERATIONS = 500 };

static int rank, ranks, first, rows;
static double x[ROWS], r[ROWS], q[ROWS], padded[ROWS + 2], *const p = padded + 1;

static double dot(const double *a, const double *b)
{
    double result = 0;
#pragma redux sum(result) exact comm(MPI_COMM_WORLD)
    for (int i = 0; i < rows; i++)
        result += a[i] * b[i];
    return result;
}

static double right_hand_side(int row)
{
    return row % 7 - 3.3;
}

/* q = A p, after fetching the neighbours' nearest elements. */
static void multiply(void)
{
    const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
              above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(&p[0], 1, MPI_DOUBLE, below, 0, &p[rows], 1, MPI_DOUBLE, above, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(&p[rows - 1], 1, MPI_DOUBLE, above, 0, &p[-1], 1, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
#pragma redux
    for (int i = 0; i < rows; i++)
        q[i] = (2.1 + (first + i) % 11 * 0.1) * p[i] - p[i - 1] - p[i + 1];
}

static void solve(void)
{
    for (int i = 0; i < rows; i++)
        p[i] = r[i] = right_hand_side(first + i);
    double squares = dot(r, r);
    for (int iteration = 1; iteration <= MAX_ITERATIONS && squares > 1e-20; iteration++) {
        multiply();
        const double step = squares / dot(p, q), before = squares;
        squares = 0;
#pragma redux sum(squares) exact comm(MPI_COMM_WORLD)
        for (int i = 0; i < rows; i++) {
            x[i] += step * p[i];
            r[i] -= step * q[i];
            squares += r[i] * r[i];
        }
#pragma redux
        for (int i = 0; i < rows; i++)
            p[i] = r[i] + squares / before * p[i];
        if (rank == 0)
            printf("%3d  step %-22a residual^2 %a\n", iteration, step, squares);
    }
}

static double true_residual(void)
{
    for (int i = 0; i < rows; i++)
        p[i] = x[i];
    multiply();
    for (int i = 0; i < rows; i++)
        q[i] -= right_hand_side(first + i);
    return sqrt(dot(q, q));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    first = ROWS * rank / ranks;
    rows = ROWS * (rank + 1) / ranks - first;
#pragma redux data
    solve();
    const double residual = true_residual();
    if (rank == 0)
        printf("|Ax - b| = %.17g\n", residual);
    MPI_Finalize();
    return !(residual < 1e-9);
}
