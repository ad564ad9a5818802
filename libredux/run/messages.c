/* MPI's transfers within a region. One that does not block may fill its buffer at any time until it is waited
 * for, so the buffer is touched again then. */
#include "config.h"

#include "base/program.h"
#include "messages.h"
#include "redux/loop.h"
#include "region.h"

enum { MOST_OPEN = 128 };

static _Thread_local struct {
    unsigned count;
    struct transfer {
        redux_u64 request;
        struct redux_window filled;
    } at[MOST_OPEN];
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

void redux_region_start_transfer(redux_u64 request, struct redux_window filled)
{
    if (redux_region_current() && open.count < MOST_OPEN)
        open.at[open.count++] = (struct transfer){request, filled};
}

/* Transfers that ended at once may share one request. */
void redux_region_end_transfer(redux_u64 request)
{
    struct transfer *found = NULL;
    for (struct transfer *one = open.at; one < open.at + open.count; one++)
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
