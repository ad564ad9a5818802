/* The comm clause of annotated loops. The ranks' values meet as a tree of adjacent pairs, as in tree.h, but
 * they may have any size, and the rewritten file merges them itself between steps. */
#include "config.h"

#include "base/keep_errno.h"
#include "linkage.h"
#include "redux/loop.h"
#include "tree.h"

#include <stdint.h>
#include <stdio.h>

enum { TAG = 2, PIECE = 1 << 30 };

/* The loop that this thread is running. */
static _Thread_local struct {
    struct rdx_team team;
    unsigned exchanges_left;
} current;

/* Calls the error handler, for a failure that the other ranks need not be told of. */
static void require(redux_status status, const char *where)
{
    if (status == REDUX_OK)
        return;
    char message[2 * RDX_MPI_CAUSE_SIZE];
    snprintf(message, sizeof message, "comm: %s", redux_mpi_last_error());
    redux_loop_join(0, NULL);
    redux_loop_fail(where, (int)status, message);
}

static redux_status merge_nothing(void *first, const void *second, void *context)
{
    (void)first, (void)second, (void)context;
    return REDUX_OK;
}

/* Each exchange opens with this, so a rank that fails anywhere knows where to meet the others. */
static redux_status call_roll(uint64_t bytes, int status, const char *cause)
{
    char nothing;
    return rdx_exchange(&current.team, &(struct rdx_exchange){
                                           .value = &nothing,
                                           .merge = merge_nothing,
                                           .purpose = (int64_t)bytes,
                                           .discord = "the ranks differ in the loop or in a section's size",
                                           .status = (redux_status)status,
                                           .cause = cause});
}

static void tell_others(int status, const char *cause)
{
    call_roll(0, status, cause);
}

int redux_comm_begin(const char *where, int comm, unsigned exchanges)
{
    RDX_KEEP_ERRNO;
    require(rdx_mpi_check_linkage(), where);
    require(rdx_team_get(MPI_Comm_f2c(comm), &current.team), where);
    current.exchanges_left = exchanges;
    redux_loop_join(current.team.threads, tell_others);
    return current.team.rank;
}

enum move { SEND, RECEIVE, BROADCAST };

static redux_status move(const struct rdx_team *team, enum move how, char *bytes, uint64_t size, int peer)
{
    int result = MPI_SUCCESS;
    for (uint64_t done = 0; done < size && result == MPI_SUCCESS; done += PIECE) {
        const int count = size - done < PIECE ? (int)(size - done) : PIECE;
        result = how == SEND ? MPI_Send(bytes + done, count, MPI_BYTE, peer, TAG, team->comm)
                 : how == RECEIVE
                     ? MPI_Recv(bytes + done, count, MPI_BYTE, peer, TAG, team->comm, MPI_STATUS_IGNORE)
                     : MPI_Bcast(bytes + done, count, MPI_BYTE, peer, team->comm);
    }
    return rdx_mpi_check(result);
}

int redux_comm_step(const char *where, void *mine, void *theirs, redux_u64 bytes, redux_i64 *gap)
{
    RDX_KEEP_ERRNO;
    const struct rdx_team team = current.team;
    if (*gap == 0) {
        require(call_roll(bytes, REDUX_OK, NULL), where);
        if (--current.exchanges_left == 0)
            redux_loop_join(0, NULL);
        *gap = 1;
    }
    for (; *gap < team.size; *gap *= 2) {
        if (team.rank & *gap) {
            require(move(&team, SEND, mine, bytes, (int)(team.rank - *gap)), where);
            break;
        }
        if (team.rank + *gap < team.size) {
            require(move(&team, RECEIVE, theirs, bytes, (int)(team.rank + *gap)), where);
            *gap *= 2;
            return 1;
        }
    }
    require(move(&team, BROADCAST, mine, bytes, 0), where);
    return 0;
}
