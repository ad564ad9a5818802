/* The collectives against redux_reduce on the whole array, which every rank also holds. Exits with 0 if all
 * holds on this rank. Any argument puts the shares of odd ranks on the GPU. */
#include "gpu.h"
#include "redux-mpi.h"
#include "reference.h"
#include "tap.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3001, WIDEST = 16 };

static int rank, ranks;
static bool use_gpu, failed;
static size_t first, count;
static _Alignas(WIDEST) char x[N * WIDEST], y[N * WIDEST];

static void expect(bool holds, const char *what)
{
    if (!holds)
        fprintf(stderr, "rank %d of %d: %s; last error: %s\n", rank, ranks, what, redux_mpi_last_error());
    failed |= !holds;
}

/* Uneven shares, of which about a third are empty. */
static void share_out(uint64_t seed)
{
    first = count = 0;
    for (int r = 0; r <= rank; r++) {
        first += count;
        count = r + 1 == ranks ? N - first : tap_random(&seed) % 3 ? tap_random(&seed) % (N - first + 1) : 0;
    }
}

static redux_status allreduce(const struct reduction *r, void *result)
{
    const size_t size = redux_type_size(r->type);
    redux_options options = REDUX_OPTIONS_INIT;
    char *device = use_gpu && rank % 2 ? gpu_copy(x + first * size, count * size) : NULL;
    options.flags = r->flags;
    options.map = r->map;
    options.y = y + first * size;
    options.block = 64;
    const redux_status status = redux_mpi_allreduce(r->op, r->type, device ? device : x + first * size, count,
                                                    result, &options, MPI_COMM_WORLD);
    gpu_free(device);
    return status;
}

static bool all_ranks_have(const char *result)
{
    char at_root[WIDEST];
    memcpy(at_root, result, WIDEST);
    MPI_Bcast(at_root, WIDEST, MPI_BYTE, 0, MPI_COMM_WORLD);
    return memcmp(at_root, result, WIDEST) == 0;
}

static void try_reduction(const struct reduction *r, enum flavour flavour, uint64_t seed)
{
    const ptrdiff_t step = (ptrdiff_t)redux_type_size(r->type);
    redux_options options = REDUX_OPTIONS_INIT;
    char got[WIDEST] = {0}, whole[WIDEST] = {0}, name[80];
    options.flags = r->flags;
    options.map = r->map;
    options.y = y;
    reference_fill(r, flavour, &seed, x, step, N);
    reference_fill(r, flavour, &seed, y, step, N);
    share_out(seed);
    const redux_status status = redux_reduce(r->op, r->type, x, N, whole, &options);
    snprintf(name, sizeof name, "op %d type %d map %d flags %u flavour %d", r->op, r->type, r->map, r->flags,
             flavour);
    expect(allreduce(r, got) == status, name);
    expect(all_ranks_have(got), name);
    if (status == REDUX_OK && (r->flags & REDUX_EXACT || ranks == 1))
        expect(reference_same(r, got, whole), name);
    else if (status == REDUX_OK)
        expect(reference_accepts(r, (struct input){x, y, step, N}, got, false), name);
}

static void every_operator(void)
{
    static const enum flavour flavours[] = {DATA_ORDINARY, DATA_TIES, DATA_NAN};
    uint64_t seed = 0;
    for (redux_op op = REDUX_SUM; op <= REDUX_MEANVAR; op++)
        for (redux_type type = REDUX_I8; type <= REDUX_C64; type++)
            for (unsigned f = 0; f < 3 && (!use_gpu || type == REDUX_F64); f++)
                try_reduction(&(struct reduction){op, type, REDUX_MAP_NONE, f == 2 ? REDUX_SKIP_NAN : 0},
                              flavours[f], seed++);
    try_reduction(&(struct reduction){REDUX_SUM, REDUX_F32, REDUX_MAP_DOT, REDUX_SKIP_NAN | REDUX_MEAN},
                  DATA_NAN, seed);
}

static void exact_sums(void)
{
    uint64_t seed = 0;
    for (redux_type type = REDUX_F32; type <= (use_gpu ? REDUX_F64 : REDUX_C64); type++) {
        for (unsigned flavour = 0; flavour < DATA_FLAVOURS; flavour++) {
            try_reduction(&(struct reduction){REDUX_SUM, type, REDUX_MAP_NONE, REDUX_EXACT}, flavour, seed++);
            try_reduction(&(struct reduction){REDUX_SUM, type, REDUX_MAP_CONJ_DOT,
                                              REDUX_EXACT | REDUX_SKIP_NAN | REDUX_MEAN},
                          flavour, seed++);
        }
    }
}

/* Each rank's own result would be infinite or zero. */
static void beyond_range(void)
{
    const double pair[2] = {rank % 2 ? 0x1p-600 : 0x1p600, rank % 2 ? 0x1p-600 : 0x1p600};
    const double huge[2] = {rank % 2 ? -1e308 : 1e308, rank % 2 ? -1e308 : 1e308};
    const size_t n = rank < ranks / 2 * 2 ? 2 : 0;
    redux_exact *sum = NULL;
    double value = 0;
    expect(redux_mpi_allreduce(REDUX_PROD, REDUX_F64, pair, n, &value, NULL, MPI_COMM_WORLD) == REDUX_OK &&
               value == 1,
           "a product keeps its exponent");
    redux_options options = REDUX_OPTIONS_INIT;
    double moments[2] = {0};
    errno = EILSEQ;
    expect(redux_mpi_allreduce(REDUX_SUM, REDUX_F64, huge, n, &value, NULL, MPI_COMM_WORLD) == REDUX_OK &&
               value == 0 && errno == EILSEQ,
           "shares that overflow can cancel");
    options.flags = REDUX_SQRT;
    for (int side = 0; side < 2 && ranks > 1; side++) {
        const double size = side ? 0x1p-700 : 0x1p700, own = rank % 2 ? size : -size;
        expect(redux_mpi_allreduce(REDUX_MEANVAR, REDUX_F64, &own, n / 2, moments, &options,
                                   MPI_COMM_WORLD) == REDUX_OK &&
                   fabs(moments[1] / size - 1) < 1e-15,
               "a deviation stays in range when the ranks meet");
    }
    redux_require(redux_exact_create(&sum), "creating");
    redux_require(redux_exact_add(sum, REDUX_F64, huge, n, NULL), "adding");
    redux_require(redux_exact_add(sum, REDUX_F64, (double[]){0x1p-1074}, 1, NULL), "adding");
    expect(redux_mpi_exact_allreduce(sum, MPI_COMM_WORLD) == REDUX_OK &&
               redux_exact_round(sum, REDUX_F64, 0, &value) == REDUX_OK && value == ranks * 0x1p-1074,
           "accumulators merge");
    redux_exact_destroy(sum);
}

/* The program's own message must not be disturbed, and a communicator may come and go. */
static void roots_and_communicators(void)
{
    MPI_Comm half;
    MPI_Request request;
    int64_t total = -1, mail = 0;
    MPI_Irecv(&mail, 1, MPI_INT64_T, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    expect(redux_mpi_reduce(REDUX_SUM, REDUX_I32, &rank, 1, rank == 0 && ranks > 1 ? NULL : &total, NULL,
                            ranks - 1, MPI_COMM_WORLD) == REDUX_OK &&
               total == (rank + 1 == ranks ? ranks * (ranks - 1) / 2 : -1),
           "only the root gets a result");
    MPI_Send(&(int64_t){42}, 1, MPI_INT64_T, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect(mail == 42, "the program's message arrives");
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    expect(redux_mpi_allreduce(REDUX_ARGMIN, REDUX_I32, &rank, 1, &total, NULL, half) == REDUX_OK &&
               total == (ranks - 1 - rank % 2) / 2,
           "positions follow the communicator's order");
    MPI_Comm_free(&half);
}

static void failures(void)
{
    const bool culprit = rank == ranks / 2;
    double value = 7;
    char cause[64];
    snprintf(cause, sizeof cause, "rank %d: x is NULL", ranks / 2);
    expect(redux_mpi_allreduce(REDUX_SUM, REDUX_F64, culprit ? NULL : x, 1, &value, NULL, MPI_COMM_WORLD) ==
                   REDUX_ERROR_ARGUMENT &&
               strstr(redux_mpi_last_error(), cause),
           "one rank's failure is everyone's");
    expect(redux_mpi_reduce(REDUX_BITOR, culprit ? REDUX_F64 : REDUX_U64, x, 1, &value, NULL, 0,
                            MPI_COMM_WORLD) == REDUX_ERROR_UNSUPPORTED,
           "also with a root");
    expect(redux_mpi_allreduce(REDUX_SUM, REDUX_F64, x, 1, culprit ? NULL : &value, NULL, MPI_COMM_WORLD) &&
               redux_mpi_reduce(REDUX_SUM, REDUX_F64, x, 1, &value, NULL, ranks, MPI_COMM_WORLD) &&
               redux_mpi_exact_allreduce(NULL, MPI_COMM_WORLD) &&
               redux_mpi_allreduce(REDUX_SUM, REDUX_F64, x, 1, &value, NULL, MPI_COMM_NULL),
           "bad arguments are refused");
    expect(ranks == 1 || (redux_mpi_allreduce(culprit ? REDUX_MAX : REDUX_MIN, REDUX_F64, x, 1, &value, NULL,
                                              MPI_COMM_WORLD) == REDUX_ERROR_ARGUMENT &&
                          redux_mpi_reduce(REDUX_SUM, REDUX_F64, x, 1, &value, NULL, culprit,
                                           MPI_COMM_WORLD) == REDUX_ERROR_ARGUMENT),
           "ranks that disagree are refused");
    expect(redux_mpi_allreduce(REDUX_ARGMAX, REDUX_F64, NULL, 0, &value, NULL, MPI_COMM_WORLD) ==
               REDUX_ERROR_EMPTY,
           "no terms on any rank");
    expect(value == 7, "failures write nothing");
}

static void empty_exact_sum(void)
{
    redux_options options = REDUX_OPTIONS_INIT;
    double sum = 7;
    options.flags = REDUX_EXACT | REDUX_SKIP_NAN;
    options.map = REDUX_MAP_SQUARE;
    expect(redux_mpi_allreduce(REDUX_SUM, REDUX_F64, NULL, 0, &sum, &options, MPI_COMM_WORLD) == REDUX_OK &&
               sum == 0,
           "an exact sum with no terms on any rank is zero");
}

int main(int argc, char **argv)
{
    const bool refused_early =
        redux_mpi_allreduce(REDUX_SUM, REDUX_F64, x, 1, y, NULL, MPI_COMM_WORLD) == REDUX_ERROR_ARGUMENT;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    expect(refused_early, "a call before MPI_Init is refused");
    use_gpu = argc > 1;
    expect(!use_gpu || rank % 2 == 0 || gpu_start(), "the GPU starts");
    failures();
    every_operator();
    exact_sums();
    empty_exact_sum();
    beyond_range();
    roots_and_communicators();
    MPI_Finalize();
    return failed;
}
