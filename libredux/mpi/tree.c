#include "config.h"

#include "tree.h"

#include <stdio.h>
#include <string.h>

struct message {
    int64_t status, purpose;
    union {
        uint64_t value[RDX_MPI_MAX_VALUE / sizeof(uint64_t)];
        char cause[RDX_MPI_CAUSE_SIZE];
    };
};

static void set_failure(struct message *message, redux_status status, int rank, const char *cause)
{
    message->status = status;
    snprintf(message->cause, sizeof message->cause, "rank %d: %s", rank, cause);
}

/* `second` stands for the ranks from `rank` on. */
static void absorb(const struct rdx_exchange *exchange, struct message *first, const struct message *second,
                   int rank)
{
    redux_status status;
    if (first->status != REDUX_OK)
        return;
    if (second->status != REDUX_OK)
        *first = *second;
    else if (first->purpose != second->purpose)
        set_failure(first, REDUX_ERROR_ARGUMENT, rank,
                    exchange->discord ? exchange->discord
                                      : "the ranks differ in the function called or its root");
    else if ((status = exchange->merge(first->value, second->value, exchange->context)) != REDUX_OK)
        set_failure(first, status, rank, redux_last_error());
}

static int gather(const struct rdx_team *team, const struct rdx_exchange *exchange, struct message *mine)
{
    for (int64_t distance = 1; distance < team->size; distance *= 2) {
        struct message theirs;
        if (team->rank & distance)
            return MPI_Send(mine, sizeof *mine, MPI_BYTE, team->rank - (int)distance, 0, team->comm);
        if (team->rank + distance >= team->size)
            continue;
        const int peer = team->rank + (int)distance;
        const int result = MPI_Recv(&theirs, sizeof theirs, MPI_BYTE, peer, 0, team->comm, MPI_STATUS_IGNORE);
        if (result != MPI_SUCCESS)
            return result;
        absorb(exchange, mine, &theirs, peer);
    }
    return MPI_SUCCESS;
}

redux_status rdx_exchange(const struct rdx_team *team, const struct rdx_exchange *exchange)
{
    struct message message = {.purpose = exchange->purpose};
    if (exchange->status == REDUX_OK)
        memcpy(message.value, exchange->value, exchange->size);
    else
        set_failure(&message, exchange->status, team->rank,
                    exchange->cause ? exchange->cause : redux_last_error());
    int result = gather(team, exchange, &message);
    result = result ? result : MPI_Bcast(&message, sizeof message, MPI_BYTE, 0, team->comm);
    if (result != MPI_SUCCESS)
        return rdx_mpi_check(result);
    if (message.status != REDUX_OK)
        return rdx_mpi_fail((redux_status)message.status, message.cause);
    memcpy(exchange->value, message.value, exchange->size);
    return REDUX_OK;
}
