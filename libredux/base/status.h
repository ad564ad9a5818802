/* Failures: a status for the program, and a sentence for its user. */
#ifndef RDX_STATUS_H
#define RDX_STATUS_H

#include "redux.h"

#define RDX_PRINTF(at) __attribute__((format(printf, at, at + 1)))

void rdx_set_error(const char *format, ...) RDX_PRINTF(1);

/* Records the cause for redux_last_error(), and yields the status. */
#define rdx_fail(status, ...) (rdx_set_error(__VA_ARGS__), (status))
#define rdx_out_of_memory() rdx_fail(REDUX_ERROR_NO_MEMORY, "out of host memory")

/* What redux_loop_join has asked of this thread. */
struct rdx_membership {
    unsigned threads;
    void (*on_failure)(int status, const char *cause);
};

extern _Thread_local struct rdx_membership rdx_membership;

/* If set, it is called before the error handler. */
extern void (*_Atomic rdx_before_handler)(void);

#endif
