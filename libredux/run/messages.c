/* MPI's transfers within a region. One that does not block may fill its buffer at any time until it is waited
 * for, so the buffer is touched again then. */
#include "config.h"

#include "base/keep_errno.h"
#include "base/program.h"
#include "messages.h"
#include "redux/loop.h"
#include "region.h"

#include <stdlib.h>

enum { MOST_OPEN = 512 };

static _Thread_local struct {
    unsigned count;
    struct transfer {
        redux_u64 request;
        struct redux_window filled;
    } * at; /* on the heap, since thread-local memory comes out of small stacks */
} open;

void rdx_messages_forget(void)
{
    open.count = 0;
}

static void hand_everything_over(const char *call)
{
    struct redux_region *const region = redux_region_suspend(call, false);
    redux_region_resume(&region);
}

void redux_region_communicate(void)
{
    if (rdx_any_resident() && rdx_program_has(RDX_MPI_REACHES_FURTHER))
        hand_everything_over("MPI, which has windows or calls the program back");
}

static void free_transfers(void *unused)
{
    (void)unused;
    free(open.at);
    open.at = NULL;
    open.count = 0;
}

static bool has_room(void)
{
    RDX_KEEP_ERRNO;
    if (!open.at && (open.at = malloc(MOST_OPEN * sizeof *open.at)))
        rdx_at_thread_exit(free_transfers);
    return open.at && open.count < MOST_OPEN;
}

void redux_region_start_transfer(redux_u64 request, struct redux_window filled)
{
    if (redux_region_current() && has_room())
        open.at[open.count++] = (struct transfer){request, filled};
}

/* Transfers that ended at once may share one request. */
void redux_region_end_transfer(redux_u64 request)
{
    struct transfer *found = NULL;
    for (struct transfer *one = open.at; one && one < open.at + open.count; one++)
        if (one->request == request) {
            found = one;
            redux_region_touch(rdx_pointer(one->filled.redux_start),
                               one->filled.redux_end - one->filled.redux_start, true, NULL);
        }
    if (found)
        *found = open.at[--open.count];
    else
        hand_everything_over("the end of a transfer that unseen code began");
}
