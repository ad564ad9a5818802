/* The public collectives. */
#include "config.h"

#include "base/keep_errno.h"
#include "tree.h"

#include <stdbool.h>

/* Purposes of an exchange, other than a reduction to the root with that number. */
enum { TO_ALL = -1, ACCUMULATORS = -2 };

static redux_status merge_partials(void *first, const void *second, void *context)
{
    (void)context;
    return redux_partial_merge(first, second);
}

/* Options of another size go through as they are, for the library to judge. */
static redux_status reduce_share(const struct rdx_team *team, redux_op op, redux_type type, const void *x,
                                 size_t n, redux_partial *partial, const redux_options *options)
{
    redux_options own = REDUX_OPTIONS_INIT;
    if (options && options->size != sizeof own)
        return redux_partial_reduce(op, type, x, n, partial, options);
    own = options ? *options : own;
    own.threads = own.threads ? own.threads : team->threads;
    return redux_partial_reduce(op, type, x, n, partial, &own);
}

static redux_status reduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                           const redux_options *options, const int *root, MPI_Comm comm)
{
    RDX_KEEP_ERRNO;
    struct rdx_team team;
    redux_partial partial;
    redux_status status = rdx_team_get(comm, &team);
    if (status != REDUX_OK)
        return status;
    const bool wanted = !root || *root == team.rank;
    struct rdx_exchange exchange = {.value = &partial,
                                    .size = sizeof partial,
                                    .merge = merge_partials,
                                    .purpose = root ? *root : TO_ALL,
                                    .status = REDUX_ERROR_ARGUMENT};
    if (root && (*root < 0 || *root >= team.size))
        exchange.cause = "root is not a rank of the communicator";
    else if (wanted && !result)
        exchange.cause = "result is NULL";
    else
        exchange.status = reduce_share(&team, op, type, x, n, &partial, options);
    if ((status = rdx_exchange(&team, &exchange)) != REDUX_OK || !wanted)
        return status;
    status = redux_partial_finish(&partial, result, options);
    return status == REDUX_OK ? status : rdx_mpi_fail(status, redux_last_error());
}

redux_status redux_mpi_allreduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                                 const redux_options *options, MPI_Comm comm)
{
    return reduce(op, type, x, n, result, options, NULL, comm);
}

redux_status redux_mpi_reduce(redux_op op, redux_type type, const void *x, size_t n, void *result,
                              const redux_options *options, int root, MPI_Comm comm)
{
    return reduce(op, type, x, n, result, options, &root, comm);
}

static redux_status merge_saved(void *first, const void *second, void *context)
{
    redux_exact **scratch = context;
    redux_status status = redux_exact_load(scratch[0], first, REDUX_EXACT_SAVED_SIZE);
    status = status ? status : redux_exact_load(scratch[1], second, REDUX_EXACT_SAVED_SIZE);
    status = status ? status : redux_exact_merge(scratch[0], scratch[1]);
    return status ? status : redux_exact_save(scratch[0], first, REDUX_EXACT_SAVED_SIZE);
}

redux_status redux_mpi_exact_allreduce(redux_exact *sum, MPI_Comm comm)
{
    RDX_KEEP_ERRNO;
    struct rdx_team team;
    unsigned char saved[REDUX_EXACT_SAVED_SIZE];
    redux_exact *scratch[2] = {NULL, NULL};
    redux_status status = rdx_team_get(comm, &team);
    if (status != REDUX_OK)
        return status;
    status = redux_exact_save(sum, saved, sizeof saved);
    status = status ? status : redux_exact_create(&scratch[0]);
    status = status ? status : redux_exact_create(&scratch[1]);
    status = rdx_exchange(&team, &(struct rdx_exchange){.value = saved,
                                                        .size = sizeof saved,
                                                        .merge = merge_saved,
                                                        .context = scratch,
                                                        .purpose = ACCUMULATORS,
                                                        .status = status});
    redux_exact_destroy(scratch[0]);
    redux_exact_destroy(scratch[1]);
    return status ? status : redux_exact_load(sum, saved, sizeof saved);
}
